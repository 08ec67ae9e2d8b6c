// The ONNX operators that `engines/onnx/` uses, in the forms in which it uses them.

import { range, sum } from "../python/builtins.js";
import { gru, lstm, recur, sigmoid } from "./recurrent.js";
import {
  broadcast,
  commonShape,
  concat,
  gather,
  mapVectors,
  tensor,
  transpose,
  volume,
  width,
  zeros,
} from "./tensors.js";

/**
 * @import { Tensor } from "./wire.js"
 * @import { IntegerMatrix } from "./integers.js"
 * @typedef {(inputs: Tensor[], how: Record<string, any>) => Tensor | Tensor[]} Operator
 */

const { fround } = Math;
const EPSILON = 1e-5;

/** @param {(x: number) => number} change @returns {Operator} */
const unary =
  (change) =>
  ([x]) => ({ shape: x.shape, data: x.data.map(change) });

/**
 * Each operator has a loop of its own, which the browser compiles to far faster code than a call.
 * @param {(a: Float32Array, b: Float32Array, y: Float32Array) => void} loop @returns {Operator}
 */
const binary =
  (loop) =>
  ([a, b]) => {
    const y = zeros(commonShape(a.shape, b.shape));
    loop(broadcast(a, y.shape), broadcast(b, y.shape), y.data);
    return y;
  };

/** Along the last axis. @param {(vector: Float32Array) => number} total @returns {Operator} */
const reduction =
  (total) =>
  ([x], { keepdims = 1 }) => {
    const { shape, data } = mapVectors(x, 1, (from, to) => to.fill(total(from)));
    return { shape: keepdims ? shape : shape.slice(0, -1), data };
  };

/** @param {Float32Array} vector */
function highest(vector) {
  let best = -Infinity;
  for (let n = 0; n < vector.length; n++) if (vector[n] > best) best = vector[n];
  return best;
}

/** @type {Operator} */
function reshape([{ shape, data }, wanted]) {
  const sizes = Array.from(wanted.data, (size, axis) => size || shape[axis]);
  return { shape: sizes.map((size) => (size < 0 ? data.length / -volume(sizes) : size)), data };
}

/** @type {Operator} */
function unsqueeze([x, axes]) {
  const shape = [...x.shape];
  for (const axis of axes.data) shape.splice(axis, 0, 1);
  return { shape, data: x.data };
}

/** @type {Operator} */
function split([x], { num_outputs: count }) {
  const size = width(x) / count;
  return range(count).map((part) =>
    mapVectors(x, size, (from, to) => to.set(from.subarray(part * size, (part + 1) * size))),
  );
}

/** The right side is one matrix, or has one for each on the left. @type {Operator} */
function matMul([a, { shape, data }]) {
  const [height, size] = shape.slice(-2);
  const rows = a.shape[a.shape.length - 2];
  return mapVectors(a, size, (from, to, index) => {
    const first = shape.length > 2 ? Math.floor(index / rows) * height * size : 0;
    for (let column = 0; column < size; column++) {
      let total = 0;
      for (let n = 0; n < height; n++) total += from[n] * data[first + n * size + column];
      to[column] = total;
    }
  });
}

/** @type {Operator} */
function logistic([{ shape, data }]) {
  const y = zeros(shape);
  for (let n = 0; n < data.length; n++) y.data[n] = sigmoid(data[n]);
  return y;
}

/** @type {Operator} */
const softmax = ([x]) =>
  mapVectors(x, width(x), (from, to) => {
    const peak = highest(from);
    let total = 0;
    for (let n = 0; n < to.length; n++) total += to[n] = Math.exp(from[n] - peak);
    for (let n = 0; n < to.length; n++) to[n] /= total;
  });

/** @type {Operator} */
const layerNorm = ([x, scale, shift]) =>
  mapVectors(x, width(x), (from, to) => {
    let [mean, variance] = [0, 0];
    for (let n = 0; n < to.length; n++) mean += from[n] / to.length;
    for (let n = 0; n < to.length; n++) variance += (from[n] - mean) ** 2 / to.length;
    const spread = Math.sqrt(variance + EPSILON);
    for (let n = 0; n < to.length; n++) {
      to[n] = ((from[n] - mean) / spread) * scale.data[n] + (shift ? shift.data[n] : 0);
    }
  });

/** The zero point is left out, here and in the product. @type {Operator} */
function quantize([
  { shape, data },
  {
    data: [step],
  },
]) {
  const y = zeros(shape);
  const even = 2 ** 52 + 2 ** 51; // adding this rounds to a whole number, and a half to an even one
  for (let n = 0; n < data.length; n++) {
    y.data[n] = Math.min(Math.max(fround(data[n] / step) + even - even, -128), 127);
  }
  return y;
}

/** @type {Operator} */
function integerProduct([
  x,
  weights,
  {
    data: [step],
  },
  { data: scales },
  ,
  ,
  bias,
]) {
  const matrix = /** @type {IntegerMatrix} */ (/** @type {unknown} */ (weights));
  return mapVectors(x, matrix.outputs, (from, to) => {
    const sums = matrix.times(from);
    for (let n = 0; n < to.length; n++) to[n] = sums[n] * fround(step * scales[n]);
    if (bias) for (let n = 0; n < to.length; n++) to[n] += bias.data[n];
  });
}

/** @type {Record<string, Operator>} */
export const OPERATORS = {
  Abs: unary(Math.abs),
  Cos: unary(Math.cos),
  Sigmoid: logistic,
  Sin: unary(Math.sin),
  Tanh: unary(Math.tanh),
  Add: binary((a, b, y) => {
    for (let n = 0; n < y.length; n++) y[n] = a[n] + b[n];
  }),
  Sub: binary((a, b, y) => {
    for (let n = 0; n < y.length; n++) y[n] = a[n] - b[n];
  }),
  Mul: binary((a, b, y) => {
    for (let n = 0; n < y.length; n++) y[n] = a[n] * b[n];
  }),
  Div: binary((a, b, y) => {
    for (let n = 0; n < y.length; n++) y[n] = a[n] / b[n];
  }),
  Max: binary((a, b, y) => {
    for (let n = 0; n < y.length; n++) y[n] = Math.max(a[n], b[n]);
  }),
  Greater: binary((a, b, y) => {
    for (let n = 0; n < y.length; n++) y[n] = +(a[n] > b[n]);
  }),
  Where: ([{ shape, data }, yes, no]) => ({
    shape,
    data: data.map((is) => (is ? yes : no).data[0]),
  }),
  ReduceMax: reduction(highest),
  ReduceSum: reduction(sum),
  Cast: ([x]) => x,
  Identity: ([x]) => x,
  Shape: ([x], { start, end }) => tensor(x.shape.slice(start, end)),
  ConstantOfShape: ([shape]) => zeros([...shape.data]),
  Range: ([, end]) => tensor(range(end.data[0])),
  Reshape: reshape,
  Flatten: ([
    {
      shape: [rows],
      data,
    },
  ]) => ({ shape: [rows, data.length / rows], data }),
  Squeeze: ([{ shape, data }, axes]) => ({
    shape: shape.filter((_, n) => n !== axes.data[0]),
    data,
  }),
  Unsqueeze: unsqueeze,
  Transpose: ([x], { perm }) => transpose(x, perm),
  Gather: ([x, indices]) => gather(x, indices),
  Concat: concat,
  Split: split,
  MatMul: matMul,
  Softmax: softmax,
  LayerNormalization: layerNorm,
  QuantizeLinear: quantize,
  MatMulIntegerToFloat: integerProduct,
  GRU: (inputs) => recur(gru, inputs),
  LSTM: (inputs) => recur(lstm, inputs),
};
