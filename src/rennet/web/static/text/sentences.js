// Splitting a line into sentences, and a sentence longer than any seen into clauses.

import {
  after,
  argmax,
  before,
  isAlpha,
  isDigit,
  isLower,
  isUpper,
  pairwise,
  size,
  split,
} from "../python/builtins.js";
import { numbers, patterns, strings, tables } from "../python/constants.js";
import { Pattern } from "../python/pattern.js";
import { Span, byStart, mask } from "./annotation.js";
import { tagPairs } from "./spans.js";
import { spaced } from "./writing.js";

/** @import { Segment } from "./annotation.js" */

const { _CELL, _QUOTE, _END, _SPEECH, _VALUE, _LABEL, _RUN_ON, _LAST_WORD, _NEXT_WORD } =
  patterns("text.sentences");
const { _CLAUSES, _LAST_RESORTS } = tables("text.sentences");
const { OVERRUN } = numbers("text.sentences");
const { TITLE } = patterns("text.writing");
const { ASIDE, CLOSING_TAG, HOLE } = strings("tokens.reserved");
const [CLAUSES, LAST_RESORTS] = [_CLAUSES, _LAST_RESORTS].map((/** @type {PatternData[]} */ list) =>
  list.map((data) => new Pattern(data)),
);

export class Boundaries {
  /** @param {TextData} model */
  constructor({ conventions, sentence_ends }) {
    this.conventions = conventions;
    this.words = new Set(split(conventions.words));
    this.language = sentence_ends;
  }

  /** The places where one sentence is over and another follows. @param {string} text */
  sentenceEnds(text) {
    const label = this.conventions.stop && _LABEL.match(text);
    const found = label ? [label.end] : [];
    for (const end of _END.finditer(text, found[0])) {
      if (end.end === text.length || !this.isBoundary(text, end)) continue;
      const [, place] = end.span("closers");
      const speech = _SPEECH.search(text.slice(0, place), found.at(-1));
      found.push(...(speech ? [speech.end] : []), place);
    }
    const value = _VALUE.search(text, found.at(-1));
    return value ? [...found, value.end] : found;
  }

  /** @param {string} text @param {import("../python/pattern.js").Match} end */
  isBoundary(text, end) {
    const [stop, closers, next] = [end.group("stop"), end.group("closers"), text[end.end]];
    const glued = _RUN_ON.match(text, end.end);
    const apart =
      end.group("gap") ||
      !spaced(before(stop)) ||
      [CLOSING_TAG, ASIDE].includes(before(closers)) ||
      (glued && this.words.has(glued.text.toLowerCase()));
    if (!(apart || next === ASIDE) || ",;:".includes(next)) return false;
    const following = _NEXT_WORD.match(text, end.end)?.group(1) ?? "";
    const isClosed = [...closers].some((each) => each !== CLOSING_TAG && each !== ASIDE);
    if (isLower(following) && (isClosed || /\.\.|…/.test(stop))) return false;
    const last =
      stop === "." && _LAST_WORD.search(text.slice(Math.max(0, end.start - 30), end.start));
    return (
      !last || !last.group(2) || this.endsAfter(last.group(2), following, Boolean(last.group(1)))
    );
  }

  /** Whether a dot between two words ends a sentence.
   * @param {string} word @param {string} next @param {boolean} dotted */
  endsAfter(word, next, dotted) {
    const opens = isUpper(after(next)) && this.words.has(next.toLowerCase());
    if (this.conventions.abbreviations.includes(isDigit(word) && word.length < 3 ? "0" : word)) {
      return opens && !isUpper(after(word));
    }
    if (size(word) === 1 && isAlpha(word) && (dotted || isUpper(word))) return opens;
    if (TITLE.fullmatch(word)) return false;
    const known = this.words.has(word) || this.words.has(word.toLowerCase());
    if (opens || (known && isUpper(after(next)))) return true;
    if (isLower(next) && (!this.language.before_lower_case || (!known && size(word) <= 4)))
      return false;
    return isDigit(word)
      ? this.language.after_number
      : !this.language.abbreviations.includes(word.toLowerCase());
  }
}

/** Places that cut a stretch into even parts of about `limit` characters at most.
 * @param {string} text @param {Stretch} stretch @param {number} limit */
function* clauseEnds(text, [start, end], limit) {
  while (end - start > limit) {
    const ideal = start + (end - start) / Math.ceil((end - start) / limit);
    const [edge, isFarOver] = [Math.floor(limit / 5), end - start > OVERRUN * limit];
    /** @param {Pattern[]} kinds @param {number} reach */
    const cuts = (kinds, reach) =>
      kinds.map((places) =>
        places.finditer(text, start + edge, Math.min(start + reach, end - edge)),
      );
    const tries = [...cuts(CLAUSES, limit), ...cuts(CLAUSES, Math.floor(OVERRUN * limit))];
    const found = [...tries, ...cuts(isFarOver ? LAST_RESORTS : [], limit)].find(
      (each) => each.length,
    );
    if (!found && !isFarOver) return;
    start = found
      ? found[argmax(found.map((cut) => -Math.abs(cut.end - ideal)))].end
      : start + limit;
    yield start;
  }
}

/**
 * The search runs on an outline of the line, in which each protected span is one character.
 * @param {Segment} line @param {Boundaries | null} boundaries @param {number} limit
 */
export function segmentsOf(line, boundaries, limit) {
  /** From a place in the outline to that in the line. @param {number} place */
  const inLine = (place) =>
    line.spans.reduce((at, span) => (span.start < at ? at + span.source.length - 1 : at), place);
  return _CELL.finditer(mask(line.source, line.spans, outlineSign)).flatMap(({ start, text }) => {
    const sentences = pairwise([0, ...(boundaries?.sentenceEnds(text) ?? []), text.length]);
    const ends = sentences.flatMap((sentence) => [
      ...clauseEnds(text, sentence, limit),
      sentence[1],
    ]);
    return pairwise([0, ...ends]).flatMap(([first, last]) => {
      const segment = line.part(inLine(start + first), inLine(start + last));
      if (boundaries) protectLoneQuote(segment);
      return trimmed(segment);
    });
  });
}

/** @param {Span} span */
function outlineSign(span) {
  if (span.wordlike) return HOLE;
  if (span.mark) return span.source.trim();
  return span.kind === "break" ? "\t" : span.kind === "closing" ? CLOSING_TAG : ASIDE;
}

/** The model would close a quotation whose other end is in another sentence. @param {Segment} segment */
function protectLoneQuote(segment) {
  const quotes = _QUOTE.finditer(
    mask(segment.source, segment.spans, (span) => " ".repeat(span.source.length)),
  );
  if (quotes.length === 1) segment.protect([new Span(quotes[0].start, quotes[0].text, "symbol")]);
}

/** Without the space, symbols and tags at its edges. An aside there is a segment of its own.
 * @param {Segment} segment */
function trimmed(segment) {
  const body = mask(segment.source, segment.spans, (span) =>
    (span.wordlike ? "x" : " ").repeat(span.source.length),
  );
  let [start, end] = [body.length - body.trimStart().length, body.trimEnd().length];
  for (const pair of tagPairs(segment.spans)) {
    if (pair.some((tag) => start < tag.start && tag.start < end)) {
      [start, end] = [Math.min(start, pair[0].start), Math.max(end, pair[1].end)];
    }
  }
  const asides = segment.spans.filter(
    (span) => span.kind === "aside" && (span.start < start || span.start >= end),
  );
  const parts = asides.map((span) => segment.part(span.start, span.end));
  return byStart(start < end ? [segment.part(start, end), ...parts] : parts);
}
