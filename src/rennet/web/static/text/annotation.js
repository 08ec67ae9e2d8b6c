// The segments and protected spans that go through the pipeline.

import { patterns, strings } from "../python/constants.js";

const { HOLE } = strings("tokens.reserved");
const { SIGN } = patterns("text.annotation");

/**
 * @typedef {"plain" | "upper" | "title" | "capitalised" | "uncapitalised"} Style
 * @typedef {{ style: Style, stressed: Stretch[] }} Casing
 * @typedef {{ label: string, start: number, end: number }} Token
 *
 * @typedef {object} ModelInput A segment as the model reads it.
 * @property {string} text
 * @property {string} masked the segment's source, with a hole for each of `spans`
 * @property {Span[]} spans
 * @property {string[]} signs for each of them its slot, or a hole if the model is not told of it
 * @property {Casing} casing
 * @property {string | null} ending what the output must end in, where the model got a full stop
 *
 * @typedef {object} ModelOutput A hypothesis as text.
 * @property {string} source as the model's text preparation left it
 * @property {string} text
 * @property {number[]} logProbs for each target token, and then the end symbol
 * @property {Token[]} sourceTokens
 * @property {Token[]} targetTokens
 * @property {number[][] | null} attention [target token][source token]
 *
 * @typedef {{ text: string, confidence: number, links?: Link[], strange?: boolean }} Output
 */

/** `source` stands in the input from `start` on, and `text` in the output. */
export class Span {
  confidence = 1;

  /** @param {number} start @param {string} source @param {string} kind */
  constructor(start, source, kind, text = source, mark = "") {
    this.start = start;
    this.source = source;
    this.kind = kind;
    this.text = text;
    /** For either of a pair of quotes or brackets, the opening one. */
    this.mark = mark;
  }

  get end() {
    return this.start + this.source.length;
  }

  get wordlike() {
    return ["word", "foreign", "term"].includes(this.kind);
  }

  get isTag() {
    return this.kind === "opening" || this.kind === "closing";
  }

  /** @param {number} distance */
  shifted(distance) {
    return new Span(this.start + distance, this.source, this.kind, this.text, this.mark);
  }
}

/** A sentence or a clause, which is translated on its own. */
export class Segment {
  /** @param {number} start in its text @param {string} source @param {Span[]} spans */
  constructor(start, source, spans) {
    this.start = start;
    this.source = source;
    this.spans = spans;
  }

  get end() {
    return this.start + this.source.length;
  }

  get masked() {
    return mask(this.source, this.spans);
  }

  /** @param {Span[]} spans */
  protect(spans) {
    this.spans = byStart([...this.spans, ...spans]);
  }

  /** The segment for a stretch of the source. @param {number} start @param {number} end */
  part(start, end) {
    const inside = within(this.spans, start, end).map((span) => span.shifted(-start));
    return new Segment(this.start + start, this.source.slice(start, end), inside);
  }
}

/** @template {{ start: number }} T @param {T[]} things */
export const byStart = (things) => things.sort((a, b) => a.start - b.start);

/** @param {Span[]} spans @param {number} start @param {number} end */
export const within = (spans, start, end) =>
  spans.filter((span) => start <= span.start && span.start < end);

/** With each span replaced by its sign. @param {string} text @param {Span[]} spans */
export function mask(text, spans, sign = /** @type {(span: Span) => string} */ (() => HOLE)) {
  const parts = spans.map((span, n) => text.slice(spans[n - 1]?.end, span.start) + sign(span));
  return parts.join("") + text.slice(spans.at(-1)?.end);
}

/** The reverse of `mask`. @param {string} signed @param {string[]} texts */
export function fill(signed, texts) {
  let turn = 0;
  return texts.length ? SIGN.sub(signed, () => texts[turn++]) : signed;
}
