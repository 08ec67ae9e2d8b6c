// Protected spans: the parts of a line that must come through as they are.

import { after, size } from "../python/builtins.js";
import { patterns, strings, tables } from "../python/constants.js";
import { Pattern } from "../python/pattern.js";
import { Span } from "./annotation.js";
import { Structure } from "./structure.js";

/** @import { Match } from "../python/pattern.js" */

const { CODE, _HINT, _ITEM, _KEY, _GLUE, _TAG_NAME } = patterns("text.spans");
const { _USUAL_ENDINGS } = tables("text.spans");
const { _PLAIN } = tables("text.lookalikes");
const { RESERVED } = strings("tokens.reserved");

export class SpanFinder {
  /** @param {TextData} model @param {import("./casing.js").Truecaser} truecaser */
  constructor({ conventions, unseen }, truecaser) {
    this.truecaser = truecaser;
    this.ordinary = new Set([
      ...conventions.ordinary,
      ...conventions.abbreviations.map((word) => `${word}.`),
    ]);
    this.structure = new Structure(conventions, truecaser);
    this.known = new Set(
      [..." ", ...conventions.characters].filter((each) => !RESERVED.includes(each)),
    );
    this.unseen = new Pattern(unseen);
  }

  /** With the plain spelling for a character that only looks like it, except in code. @param {string} text */
  withoutLookalikes(text) {
    const odd = Object.keys(_PLAIN).filter((each) => text.includes(each) && !this.known.has(each));
    if (!odd.length) return text;
    const code = CODE.finditer(text);
    return text.replace(new RegExp(odd.join("|"), "g"), (each, at) =>
      code.some(({ start, end }) => start <= at && at < end) ? each : _PLAIN[each],
    );
  }

  /** In order. `everyMark` adds the marks that the model knows. @param {string} line */
  find(line, everyMark = false) {
    const mayHoldCode = _HINT.search(line) || _ITEM.match(line) || _KEY.search(line);
    if (!mayHoldCode && [...line].every((each) => this.known.has(each))) return [];
    const code = CODE.finditer(line)
      .filter((match) => this.isCode(match))
      .map(spanOf);
    const spans = this.structure.addTo(line, code, everyMark);
    const found = spans.flatMap((span, n) => [
      ...this.unseen.finditer(line, spans[n - 1]?.end, span.start).map(spanOf),
      span,
    ]);
    return joined(line, [...found, ...this.unseen.finditer(line, spans.at(-1)?.end).map(spanOf)]);
  }

  /** `config.yaml` is, but not `i.e` or `sleeps.he`. @param {Match} match */
  isCode(match) {
    if (match.group("dotted")) {
      const parts = match.group("dotted").split(".");
      const last = parts[parts.length - 1];
      const isProse = parts.every((part) => size(part) === 1 || this.truecaser.spelling(part));
      const isShort = size(parts[0]) === 1 && size(last) < 3;
      if ((isProse || isShort) && !_USUAL_ENDINGS.includes(last)) return false;
    }
    return !this.ordinary.has(match.text) && !this.ordinary.has(after(match.text));
  }
}

/** @param {Match} match */
const spanOf = (match) => new Span(match.start, match.text, match.kind ?? "word");

/** Neighbours such as a row of emoji travel as one. @param {string} line @param {Span[]} found */
function joined(line, found) {
  /** @type {Span[]} */
  const spans = [];
  for (const span of found) {
    /** @param {Span | undefined} earlier */
    const joins = (earlier) =>
      earlier?.kind === span.kind && _GLUE.fullmatch(line.slice(earlier.end, span.start));
    if (span.kind === "word" && spans.at(-1)?.kind === "symbol" && joins(spans.at(-2))) spans.pop();
    const first = ["word", "symbol"].includes(span.kind) && joins(spans.at(-1)) && spans.pop();
    spans.push(first ? new Span(first.start, line.slice(first.start, span.end), span.kind) : span);
  }
  return spans;
}

/** The closing tag of each opening tag that has one, inner pairs first. @param {Span[]} spans */
export function tagPairs(spans) {
  /** @type {Map<Span, Span>} */
  const found = new Map();
  /** @type {Span[]} */
  const waiting = [];
  for (const span of spans) {
    if (span.kind === "opening") waiting.push(span);
    const at =
      span.kind === "closing"
        ? waiting.findLastIndex((each) => tagName(each) === tagName(span))
        : -1;
    if (at >= 0) found.set(waiting.splice(at, 1)[0], span);
  }
  return found;
}

/** @param {Span} span */
const tagName = (span) => span.mark || _TAG_NAME.search(span.source)?.text.toLowerCase();

/** `output`, but with the tags in the order of `source` if a pair has moved into or out of another.
 * @param {Span[]} source @param {Span[]} output */
export function inOrder(source, output) {
  const partners = tagPairs(source);
  const [was, is] = [nesting(source, partners), nesting(output, partners)];
  if ([...was].every(([span, outer]) => is.get(span) === outer)) return output;
  const tags = was.keys();
  return output.map((span) => (span.isTag && tags.next().value) || span);
}

/** For each tag, the pair that is open before it. @param {Span[]} spans @param {Map<Span, Span>} partners */
function nesting(spans, partners) {
  /** @type {Map<Span, Span | undefined>} */
  const places = new Map();
  /** @type {Span[]} */
  const opened = [];
  for (const span of spans.filter((each) => each.isTag)) {
    places.set(span, opened.at(-1));
    if (partners.has(span)) opened.push(span);
    else if ([...partners.values()].includes(span)) opened.pop();
  }
  return places;
}
