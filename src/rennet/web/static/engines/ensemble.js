// The engine. A single network is an ensemble of one, and the attention is the first member's.

import { range } from "../python/builtins.js";
import { Session } from "./graph.js";
import { gather, row, tensor, zeros } from "./tensors.js";
import { readModel } from "./wire.js";

/**
 * @import { Tensor } from "./wire.js"
 * @typedef {Record<string, Tensor>[]} State For each member, its memory and its `state`.
 * @typedef {object} Distribution What follows one hypothesis.
 * @property {Float32Array} probabilities
 * @property {number[] | null} attention over the source, with the heads averaged
 */

export class Ensemble {
  /** @param {Uint8Array[][]} members the start and step graphs of each @param {number} pieces */
  constructor(members, pieces) {
    this.members = members.map((graphs) => graphs.map((bytes) => new Session(readModel(bytes))));
    this.pieces = pieces;
  }

  /** @param {number[]} source @returns {State} */
  start(source) {
    return this.members.map(([start]) =>
      start.runNamed({ source: tensor(source, [1, source.length]) }),
    );
  }

  /**
   * Each hypothesis goes on from row `parents[n]` of the state, with the piece `previous[n]`.
   * @param {State} state @param {number[]} parents @param {number[]} previous @param {number} position
   * @returns {[State, Distribution[]]}
   */
  step(state, parents, previous, position) {
    const rows = {
      previous: tensor(previous),
      sentence: zeros([previous.length]),
      position: tensor([position]),
    };
    const found = this.members.map(([, step], n) =>
      step.runNamed({ ...state[n], ...rows, state: gather(state[n].state, tensor(parents)) }),
    );
    const { attention } = found[0];
    const distributions = previous.map((_, n) => ({
      probabilities: mean(found.map((each) => row(each.probabilities, n))).subarray(0, this.pieces),
      attention: attention
        ? [...mean(range(attention.shape[1]).map((head) => row(row(attention, n), head)))]
        : null,
    }));
    return [state.map((own, n) => ({ ...own, state: found[n].next_state })), distributions];
  }
}

/** @param {Tensor[]} vectors */
function mean([{ data: first }, ...others]) {
  if (!others.length) return first;
  const total = first.slice();
  for (const { data } of others) for (let n = 0; n < total.length; n++) total[n] += data[n];
  return total.map((each) => each / (others.length + 1));
}
