// Products of 8-bit integers in WebAssembly SIMD, which is where most of the arithmetic is.
// The one small function is assembled here, so there is no binary to build or to ship.

/** @import { ByteTensor } from "./wire.js" */

const BLOCK = 16; // outputs that are summed side by side, in four vectors of four
const PAGE = 65536;

const [I32, V128, FUNCTION, END] = [0x7f, 0x7b, 0x60, 0x0b];
const [LOOP, ADD, LESS, REPEAT_IF] = [[0x03, 0x40], 0x6a, 0x49, [0x0d, 0]];
const [ZEROS, DOT_PAIRS, ADD_LANES] = [
  [0x41, 0, 0xfd, 0x11],
  [0xfd, 0xba, 1],
  [0xfd, 0xae, 1],
];
/** @type {Record<string, (operand: number) => number[]>} */
const { get, set, integer, loadWidened, loadRepeated, store } = {
  get: (local) => [0x20, local],
  set: (local) => [0x21, local],
  integer: (value) => [0x41, value | 128, value >> 7], // from 0 to 127
  loadWidened: (offset) => [0xfd, 0x01, 0, offset], // eight bytes, as 16-bit lanes
  loadRepeated: (offset) => [0xfd, 0x09, 0, offset], // two 16-bit lanes, four times over
  store: (offset) => [0xfd, 0x0b, 0, offset],
};

/** One row's product. The arguments are addresses, and an input has 16 bits. */
function kernel() {
  const [weights, row, rowEnd, sums, sumsEnd, at, pair, total] = [0, 1, 2, 3, 4, 5, 6, 7];
  /** @param {(vector: number) => unknown[]} code */
  const fourTimes = (code) => [0, 1, 2, 3].map(code);
  /** @param {number} local @param {number} bytes */
  const advance = (local, bytes) => [get(local), integer(bytes), ADD, set(local)];
  return [
    [2, 1, I32, 5, V128], // the locals after the five arguments
    LOOP,
    fourTimes((n) => [ZEROS, set(total + n)]),
    [get(row), set(at)],
    LOOP,
    [get(at), loadRepeated(0), set(pair)],
    fourTimes((n) => [
      [get(weights), loadWidened(8 * n), get(pair), DOT_PAIRS],
      [get(total + n), ADD_LANES, set(total + n)],
    ]),
    [advance(weights, 2 * BLOCK), advance(at, 4)],
    [get(at), get(rowEnd), LESS, REPEAT_IF, END],
    fourTimes((n) => [get(sums), get(total + n), store(16 * n)]),
    advance(sums, 4 * BLOCK),
    [get(sums), get(sumsEnd), LESS, REPEAT_IF, END],
    END,
  ];
}

/** @param {unknown[]} parts @returns {number[]} */
const flat = (parts) => parts.flatMap((part) => (Array.isArray(part) ? flat(part) : Number(part)));

/** With its length in front, in two bytes. @param {unknown[]} parts */
function sized(...parts) {
  const { length } = flat(parts);
  return [(length & 127) | 128, length >> 7, parts];
}

function assemble() {
  /** @param {string} text */
  const name = (text) => sized([...new TextEncoder().encode(text)]);
  const sections = [
    [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    [1, sized(1, FUNCTION, 5, I32, I32, I32, I32, I32, 0)], // the function's type
    [3, sized(1, 0)], // the function
    [5, sized(1, 0, 1)], // a memory of one page
    [7, sized(2, name("product"), 0, 0, name("memory"), 2, 0)], // the exports
    [10, sized(1, sized(kernel()))],
  ];
  return new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(flat(sections)))).exports;
}

/** @type {{ product: (...addresses: number[]) => void, memory: WebAssembly.Memory }} */
const { product, memory } = /** @type {any} */ (assemble());
let used = 0;

/** @param {number} bytes */
function allocate(bytes) {
  const start = used;
  used += Math.ceil(bytes / 16) * 16;
  memory.grow(Math.max(Math.ceil((used - memory.buffer.byteLength) / PAGE), 0));
  return start;
}

export class IntegerMatrix {
  /** Lays the weights out in the order in which the kernel reads them. @param {ByteTensor} weights */
  constructor({ shape: [inputs, outputs], data }) {
    this.inputs = inputs;
    this.outputs = outputs;
    const [height, width] = [inputs + (inputs % 2), Math.ceil(outputs / BLOCK) * BLOCK];
    const [weights, row, sums] = [height * width, 2 * height, 4 * width].map(allocate);
    this.addresses = [weights, row, row + 2 * height, sums, sums + 4 * width];
    const packed = new Int8Array(memory.buffer, weights, height * width);
    for (let input = 0; input < inputs; input++) {
      const first = (input >> 1) * 2 * BLOCK + (input & 1);
      for (let output = 0; output < outputs; output++) {
        const within = output % BLOCK;
        packed[(output - within) * height + first + 2 * within] = data[input * outputs + output];
      }
    }
  }

  /** The sums for one row of integers. The next call overwrites them. @param {Float32Array} row */
  times(row) {
    new Int16Array(memory.buffer, this.addresses[1], this.inputs).set(row);
    product(...this.addresses);
    return new Int32Array(memory.buffer, this.addresses[3], this.outputs);
  }
}
