// The directions of an export, each opened from its files when it is first used.

import { Ensemble } from "../engines/ensemble.js";
import { Pipeline } from "./pipeline.js";

export class Translator {
  /** @type {Map<number, Pipeline>} */
  pipelines = new Map();

  /** @param {Direction[]} directions @param {Files} files */
  constructor(directions, files) {
    this.directions = directions;
    this.files = files;
  }

  /** @param {number} direction @param {string} text */
  async translate(direction, text) {
    const pipeline = this.pipelines.get(direction) ?? (await this.open(this.directions[direction]));
    this.pipelines.set(direction, pipeline);
    return pipeline.draft(text);
  }

  /** @param {Direction} direction */
  async open({ text, members }) {
    /** @type {TextData} */
    const model = JSON.parse(new TextDecoder().decode(await inflated(this.files[text])));
    /** @param {string[]} names */
    const graphs = (...names) =>
      Promise.all(names.map((name) => inflated(this.files[name]).then(interleaved)));
    const networks = await Promise.all(members.map(({ start, step }) => graphs(start, step)));
    return new Pipeline(model, new Ensemble(networks, model.target.units.length));
  }
}

/** @param {Uint8Array<ArrayBuffer>} file */
async function inflated(file) {
  const stream = new ReadableStream({
    start(source) {
      source.enqueue(file);
      source.close();
    },
  });
  return new Uint8Array(
    await new Response(stream.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer(),
  );
}

/** The reverse of `_by_planes` in `web/description.py`. @param {Uint8Array} planes */
function interleaved(planes) {
  const count = planes.length / 4;
  const words = new Int32Array(count);
  for (let n = 0; n < count; n++) {
    words[n] =
      planes[n] |
      (planes[count + n] << 8) |
      (planes[2 * count + n] << 16) |
      (planes[3 * count + n] << 24);
  }
  return new Uint8Array(words.buffer);
}
