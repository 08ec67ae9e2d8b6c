// Pruned beam search for the best translation of one sentence.

import { sum } from "../python/builtins.js";
import { numbers } from "../python/constants.js";

const { PAD, END } = numbers("tokens.reserved");
const { _MISSING_COST, _SHORT_COST } = numbers("search.beam");
const { MARGIN } = numbers("search.pruning");
const LEAST = 2 ** -126; // so that a forced piece never has a probability of zero

/**
 * @import { Distribution, Ensemble } from "../engines/ensemble.js"
 * @typedef {object} SearchInput
 * @property {number[]} source with its end symbol
 * @property {number} limit the most pieces before the end symbol
 * @property {number} floor the characters that a whole translation is likely to have
 * @property {(piece: number) => number} width its characters
 * @property {number[]} prefix pieces that every hypothesis starts with
 * @property {number[]} banned slots and pointers that the source lacks
 * @property {number[]} offered those that it has, each of which may be written once
 * @property {number[]} required those of them that a translation should have
 * @property {(pieces: number[]) => number} cost is taken off an ended hypothesis's score
 *
 * @typedef {object} Hypothesis
 * @property {number} total log-probability
 * @property {number[]} pieces
 * @property {number[]} logProbs
 * @property {number[][]} attention a row for each piece; none for a model without attention
 * @property {number} parent its row in the last step
 */

/** @param {Ensemble} engine @param {SearchInput} request @param {Search} search */
export function beamSearch(engine, request, search) {
  /** @param {number} length */
  const lp = (length) => ((5 + length) / 6) ** search.length_penalty;
  /** @param {Hypothesis} ended */
  const score = ({ total, pieces }) =>
    (total - _MISSING_COST * sum(request.required.map((each) => !pieces.includes(each)))) /
    lp(pieces.length);
  const margin = search.coverage_penalty
    ? Infinity
    : MARGIN + _MISSING_COST * request.required.length;
  /** @type {Hypothesis[][]} */
  let [live, ended] = [[{ total: 0, pieces: [], logProbs: [], attention: [], parent: 0 }], []];
  let state = engine.start(request.source);
  for (let position = 0; live.length; position++) {
    const previous = live.map((each) => each.pieces.at(-1) ?? PAD);
    const [next, found] = engine.step(
      state,
      live.map((each) => each.parent),
      previous,
      position,
    );
    const grown = live.flatMap((each, row) =>
      candidates(each, found[row], request, search.beam + 2).map((piece) =>
        extended(each, row, found[row], piece),
      ),
    );
    for (const each of grown.filter(({ pieces }) => request.floor > 0 && pieces[position] === END)) {
      const written = sum(each.pieces.slice(0, -1).map(request.width));
      each.total -= _SHORT_COST * Math.max(request.floor - written, 0);
    }
    grown.sort((a, b) => b.total - a.total);
    const lead = Math.max(grown[0].total, ...ended.map((each) => score(each) * lp(position + 1)));
    const kept = grown
      .filter((each) => !(each.total < lead - margin))
      .slice(0, search.beam - ended.length);
    ended.push(...kept.filter((each) => each.pieces[position] === END));
    [state, live] = [next, kept.filter((each) => each.pieces[position] !== END)];
  }
  const ranked = ended.map((each) => ({
    ...each,
    score:
      score(each) - request.cost(each.pieces) + search.coverage_penalty * coverage(each.attention),
  }));
  return ranked.sort((a, b) => b.score - a.score)[0];
}

/**
 * The allowed pieces among the k likeliest. A row that has none of those looks further down.
 * @param {Hypothesis} hypothesis @param {Distribution} next @param {SearchInput} request @param {number} k
 */
function candidates({ pieces }, { probabilities }, request, k) {
  if (pieces.length < request.prefix.length) return [request.prefix[pieces.length]];
  if (pieces.length >= request.limit) return [END];
  const written = request.offered.filter((each) => pieces.includes(each));
  const barred = [PAD, ...request.banned, ...(pieces.length ? written : [END])];
  /** @param {number} count */
  const allowed = (count) => best(probabilities, count).filter((each) => !barred.includes(each));
  const found = allowed(k);
  return found.length ? found : allowed(k + barred.length).slice(0, k);
}

/** The places of the k highest, in falling order. @param {Float32Array} values @param {number} k */
function best(values, k) {
  /** @type {number[]} */
  const places = [];
  for (let place = 0, least = -1; place < values.length; place++) {
    if (values[place] <= least) continue;
    places.splice(places.findLastIndex((each) => values[each] >= values[place]) + 1, 0, place);
    if (places.length > k) least = values[places.splice(k)[0]];
  }
  return places;
}

/**
 * @param {Hypothesis} hypothesis @param {number} parent @param {Distribution} next @param {number} piece
 * @returns {Hypothesis}
 */
function extended({ total, pieces, logProbs, attention }, parent, next, piece) {
  const logProb = Math.log(Math.max(next.probabilities[piece], LEAST));
  return {
    total: total + logProb,
    pieces: [...pieces, piece],
    logProbs: [...logProbs, logProb],
    attention: next.attention ? [...attention, next.attention] : attention,
    parent,
  };
}

/** The coverage penalty of Wu et al. 2016, before its weight. @param {number[][]} attention */
function coverage(attention) {
  const received = (attention[0] ?? []).map((_, column) =>
    sum(attention.map((row) => row[column])),
  );
  return sum(received.map((each) => Math.log(Math.min(Math.max(each, 1e-10), 1))));
}
