// Runs an ONNX graph, a node at a time.

import { IntegerMatrix } from "./integers.js";
import { OPERATORS } from "./operators.js";
import { row, zeros } from "./tensors.js";

/** @import { Graph, Tensor } from "./wire.js" */

export class Session {
  /** @param {Graph} graph */
  constructor({ nodes, constants, inputs, outputs }) {
    this.inputs = inputs;
    this.outputs = outputs;
    /** Each value by its name: the constants, and the results of the last run. */
    this.values = /** @type {Map<string, any>} */ (new Map());
    for (const [name, { shape, data }] of constants) {
      this.values.set(
        name,
        data instanceof Int8Array ? new IntegerMatrix({ shape, data }) : { shape, data },
      );
    }
    this.nodes = nodes.map((node) => {
      const operator =
        node.kind === "Scan" ? scan(new Session(node.how.body)) : OPERATORS[node.kind];
      if (!operator) throw new Error(`There is no ${node.kind} operator.`);
      return { ...node, operator };
    });
  }

  /** @param {Tensor[]} given in the order of `inputs` @returns {Tensor[]} in that of `outputs` */
  run(given) {
    const { values } = this;
    this.inputs.forEach((name, n) => values.set(name, given[n]));
    for (const { operator, inputs, outputs, how } of this.nodes) {
      const result = operator(
        inputs.map((name) => values.get(name)),
        how,
      );
      outputs.forEach((name, n) => values.set(name, Array.isArray(result) ? result[n] : result));
    }
    return this.outputs.map((name) => values.get(name));
  }

  /** @param {Record<string, Tensor>} offered @returns {Record<string, Tensor>} */
  runNamed(offered) {
    const results = this.run(this.inputs.map((name) => offered[name]));
    return Object.fromEntries(this.outputs.map((name, n) => [name, results[n]]));
  }
}

/** @param {Session} body @returns {import("./operators.js").Operator} */
const scan = (body) => (inputs, how) => {
  const carried = inputs.length - how.num_scan_inputs;
  const scanned = inputs.slice(carried);
  const [length] = scanned[0].shape;
  let state = inputs.slice(0, carried);
  const outputs = state.map(({ shape }) => zeros([length, ...shape]));
  for (let step = 0; step < length; step++) {
    /** @param {number} backwards */
    const at = (backwards) => (backwards ? length - 1 - step : step);
    const here = scanned.map((x, n) => row(x, at(how.scan_input_directions[n])));
    const results = body.run([...state, ...here]);
    state = results.slice(0, carried);
    outputs.forEach((y, n) =>
      row(y, at(how.scan_output_directions[n])).data.set(results[carried + n].data),
    );
  }
  return [...state, ...outputs];
};
