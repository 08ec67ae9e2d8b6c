// Making tensors, and moving their entries about.

/** @import { Tensor } from "./wire.js" */

/** @param {number[]} shape */
export const volume = (shape) => shape.reduce((total, each) => total * each, 1);

/** @param {number[]} shape @returns {Tensor} */
export const zeros = (shape) => ({ shape, data: new Float32Array(volume(shape)) });

/** @param {number[]} values @returns {Tensor} */
export const tensor = (values, shape = [values.length]) => ({
  shape,
  data: Float32Array.from(values),
});

/** A view of one place along the first axis. @param {Tensor} x @param {number} index */
export function row({ shape: [, ...shape], data }, index) {
  const size = volume(shape);
  return { shape, data: data.subarray(index * size, (index + 1) * size) };
}

/** @param {Tensor} x @param {Tensor} indices @returns {Tensor} */
export function gather(x, indices) {
  const y = zeros([...indices.shape, ...x.shape.slice(1)]);
  const size = volume(x.shape.slice(1));
  indices.data.forEach((index, at) => y.data.set(row(x, index).data, at * size));
  return y;
}

/** @param {number[]} shape */
const strides = (shape) => shape.map((_, axis) => volume(shape.slice(axis + 1)));

/**
 * The tensor of this shape in which a step along each axis is so many entries of `data`.
 * @param {Float32Array} data @param {number[]} shape @param {number[]} steps @returns {Tensor}
 */
function strided(data, shape, steps) {
  const y = zeros(shape);
  const [out, last] = [y.data, shape.length - 1];
  let at = 0;
  /** @param {number} axis @param {number} from */
  function walk(axis, from) {
    const [length, step] = [shape[axis], steps[axis]];
    if (axis === last) for (let n = 0; n < length; n++) out[at++] = data[from + n * step];
    else for (let n = 0; n < length; n++) walk(axis + 1, from + n * step);
  }
  walk(0, 0);
  return y;
}

/** @param {Tensor} x @param {number[]} order */
export function transpose({ shape, data }, order = shape.map((_, axis) => axis).reverse()) {
  const steps = strides(shape);
  return strided(
    data,
    order.map((axis) => shape[axis]),
    order.map((axis) => steps[axis]),
  );
}

/** @param {number[]} shape @param {number} rank */
const padded = (shape, rank) => [...Array(rank - shape.length).fill(1), ...shape];

/** The shape that NumPy would broadcast two to. @param {number[]} one @param {number[]} other */
export function commonShape(one, other) {
  const rank = Math.max(one.length, other.length);
  return padded(other, rank).map((size, axis) => Math.max(size, padded(one, rank)[axis]));
}

/** The entries of x, repeated to fill a shape. @param {Tensor} x @param {number[]} shape */
export function broadcast(x, shape) {
  if (x.data.length === volume(shape)) return x.data;
  if (x.data.length === 1) return zeros(shape).data.fill(x.data[0]);
  const own = padded(x.shape, shape.length);
  return strided(
    x.data,
    shape,
    strides(own).map((step, axis) => (own[axis] > 1 ? step : 0)),
  ).data;
}

/** The length of the last axis. @param {Tensor} x */
export const width = (x) => x.shape[x.shape.length - 1];

/**
 * Fills each vector along the last axis of a new tensor, from the one at the same place in x.
 * @param {Tensor} x @param {number} size of the new vectors
 * @param {(from: Float32Array, to: Float32Array, index: number) => void} fill
 */
export function mapVectors(x, size, fill) {
  const [y, own] = [zeros([...x.shape.slice(0, -1), size]), width(x)];
  for (let n = 0; n * own < x.data.length; n++) {
    fill(x.data.subarray(n * own, (n + 1) * own), y.data.subarray(n * size, (n + 1) * size), n);
  }
  return y;
}

/** Along the last axis. @param {Tensor[]} parts */
export function concat(parts) {
  const total = parts.reduce((size, part) => size + width(part), 0);
  return mapVectors(parts[0], total, (_, to, n) => {
    let at = 0;
    for (const part of parts) {
      to.set(part.data.subarray(n * width(part), (n + 1) * width(part)), at);
      at += width(part);
    }
  });
}
