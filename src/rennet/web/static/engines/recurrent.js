// ONNX's GRU and LSTM operators, for one sentence without padding.

import { row, zeros } from "./tensors.js";

/**
 * @import { Tensor } from "./wire.js"
 * @typedef {(x: Float32Array, r: Float32Array, h: Float32Array, c: Float32Array) => void} Cell
 * From the gates' sums for the input and for the state, it updates h and c.
 */

/** @param {number} x */
export const sigmoid = (x) => 1 / (1 + Math.exp(-x));

/** @type {Cell} */
export function gru(x, r, h) {
  for (let n = 0, size = h.length; n < size; n++) {
    const [update, reset] = [sigmoid(x[n] + r[n]), sigmoid(x[size + n] + r[size + n])];
    h[n] = update * h[n] + (1 - update) * Math.tanh(x[2 * size + n] + reset * r[2 * size + n]);
  }
}

/** @type {Cell} */
export function lstm(x, r, h, c) {
  for (let n = 0; n < h.length; n++) {
    const [i, o, f, g] = [0, 1, 2, 3].map(
      (gate) => x[gate * h.length + n] + r[gate * h.length + n],
    );
    c[n] = sigmoid(f) * c[n] + sigmoid(i) * Math.tanh(g);
    h[n] = sigmoid(o) * Math.tanh(c[n]);
  }
}

/** @param {Tensor} weight @param {Float32Array} x @param {Float32Array} bias */
function affine({ data }, x, bias) {
  return bias.map((total, output) => {
    for (let n = 0; n < x.length; n++) total += data[output * x.length + n] * x[n];
    return total;
  });
}

/**
 * The outputs [S, directions, 1, H], and the last h and c. A second direction reads backwards.
 * @param {Cell} cell @param {Tensor[]} inputs
 */
export function recur(cell, [x, input, recurrent, biases]) {
  const [[length], [directions, gates, size]] = [x.shape, recurrent.shape];
  const outputs = zeros([length, directions, 1, size]);
  const [hs, cs] = [zeros([directions, 1, size]), zeros([directions, 1, size])];
  for (let direction = 0; direction < directions; direction++) {
    const [w, u, bias, h, c] = [input, recurrent, biases, hs, cs].map((each) =>
      row(each, direction),
    );
    for (let step = 0; step < length; step++) {
      const at = direction ? length - 1 - step : step;
      const ofInput = affine(w, row(x, at).data, bias.data.subarray(0, gates));
      cell(ofInput, affine(u, h.data, bias.data.subarray(gates)), h.data, c.data);
      row(row(outputs, at), direction).data.set(h.data);
    }
  }
  return [outputs, hs, cs];
}
