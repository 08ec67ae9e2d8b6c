// Reads the ONNX messages that `engines/onnx/wire.py` writes.

/**
 * @typedef {{ shape: number[], data: Float32Array }} Tensor Integers are held as floats too.
 * @typedef {{ shape: number[], data: Int8Array }} ByteTensor
 * @typedef {{ kind: string, inputs: string[], outputs: string[], how: Record<string, any> }} Node
 * @typedef {object} Graph
 * @property {Node[]} nodes
 * @property {Map<string, Tensor | ByteTensor>} constants
 * @property {string[]} inputs
 * @property {string[]} outputs
 * @typedef {(field: number) => any[]} Message Gives the values of a field: numbers, or bytes.
 */

const [FLOAT, UINT8, INT8] = [1, 2, 3];
const decoder = new TextDecoder();

/** @param {Uint8Array} bytes */
export const readModel = (bytes) => graph(message(bytes)(7)[0]);

/** @param {Uint8Array} bytes @returns {Graph} */
function graph(bytes) {
  const field = message(bytes);
  /** @param {number} number */
  const names = (number) => field(number).map((info) => texts(message(info), 1)[0]);
  const constants = new Map(
    field(5)
      .map(message)
      .map((each) => [texts(each, 8)[0], tensor(each)]),
  );
  return {
    nodes: field(1).map(message).map(node),
    constants,
    inputs: names(11),
    outputs: names(12),
  };
}

/** @param {Message} field @returns {Node} */
function node(field) {
  const attributes = field(5).map(message);
  const how = Object.fromEntries(attributes.map((each) => [texts(each, 1)[0], attribute(each)]));
  return { kind: texts(field, 4)[0], inputs: texts(field, 1), outputs: texts(field, 2), how };
}

/** A graph, an integer, a string, or a list of integers. @param {Message} field */
const attribute = (field) =>
  field(6).length ? graph(field(6)[0]) : (field(3)[0] ?? texts(field, 4)[0] ?? field(8));

/** @param {Message} field @returns {Tensor | ByteTensor} */
function tensor(field) {
  const [shape, [kind], [bytes]] = [field(1), field(2), field(9)];
  const { buffer } = bytes.slice();
  if (kind === INT8) return { shape, data: new Int8Array(buffer) };
  if (kind === FLOAT) return { shape, data: new Float32Array(buffer) };
  return {
    shape,
    data: Float32Array.from(kind === UINT8 ? bytes : new BigInt64Array(buffer), Number),
  };
}

/** @param {Message} field @param {number} number */
const texts = (field, number) => field(number).map((bytes) => decoder.decode(bytes));

/** @param {Uint8Array} bytes @returns {Message} */
function message(bytes) {
  /** @type {any[][]} */
  const fields = [];
  let at = 0;
  /** Only the low 32 bits count, which gives a negative number its sign. */
  function varint() {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      if (shift < 32) value |= (bytes[at] & 127) << shift;
      if (!(bytes[at++] & 128)) return value;
    }
  }
  // No field starts with a zero, so those that fill up a file end its message.
  while (bytes[at]) {
    const [key, value] = [varint(), varint()];
    (fields[key >> 3] ??= []).push(key & 7 ? bytes.subarray(at, (at += value)) : value);
  }
  return (number) => fields[number] ?? [];
}
