// Quotes, asides and speakers' labels are carried around the model.

import { numbers, patterns, strings, tables } from "../python/constants.js";
import { Span, byStart, mask, within } from "./annotation.js";
import { pairedDashes, pairedMarks } from "./marks.js";

const { _CLAUSE } = numbers("text.structure");
const { _SPEAKER } = patterns("text.structure");
const { _FILLER } = strings("text.structure");
const { _PLAIN_QUOTES } = tables("text.structure");
const { BRACKETS, DASHES, DOUBLE_QUOTES } = strings("text.marks");
const { ENDED, LETTERS } = patterns("text.writing");

export class Structure {
  /** @param {Conventions} conventions @param {import("./casing.js").Truecaser} truecaser */
  constructor(conventions, truecaser) {
    this.conventions = conventions;
    this.truecaser = truecaser;
    this.fewestWords = truecaser.lexicon.hasWords || !conventions.stop ? 0 : _CLAUSE;
  }

  /** `code`, and the spans of the line's structure. An aside takes in those inside it.
   * @param {string} line @param {Span[]} code @param {boolean} everyMark */
  addTo(line, code, everyMark) {
    const outline = mask(line, code, (span) => _FILLER.repeat(span.source.length));
    const speaker = this.speaker(outline);
    const found = [...code, ...speaker];
    let done = speaker[0]?.end ?? 0;
    for (const [start, end] of pairs(outline)) {
      const [mark, text] = [line[start], line.slice(start, end + 1)];
      const isTaught = this.conventions.marks.includes(mark) && (mark === "'" || !everyMark);
      if (start < done || (isTaught && text.length < line.trim().length)) continue;
      const isLong = LETTERS.findall(text).length >= this.fewestWords || ENDED.search(text);
      if ((BRACKETS + DASHES).includes(mark) && isLong && mayStandAlone(within(code, start, end))) {
        found.push(new Span(start, text, "aside"));
        done = end + 1;
      } else found.push(...this.ends(line, start, end));
    }
    let reach = 0;
    return byStart(found).filter((span) => span.start >= reach && (reach = span.end));
  }

  /** A name in capitals before a colon, as in a script. @param {string} outline */
  speaker(outline) {
    const match = this.conventions.copies_names && _SPEAKER.search(outline.slice(0, 80));
    if (!match || LETTERS.findall(match.group(1)).some((word) => this.truecaser.isOrdinary(word)))
      return [];
    return [new Span(match.start, match.text, "symbol")];
  }

  /** The two marks of a pair, each with the space on its inner side.
   * @param {string} line @param {number} start @param {number} end */
  ends(line, start, end) {
    const [inner, mark, quotes] = [
      line.slice(start + 1, end),
      line[start],
      this.conventions.target_quotes,
    ];
    const opening = line.slice(start, end - inner.trimStart().length);
    const closing = line.slice(start + 1 + inner.trimEnd().length, end + 1);
    const isForeign = ![mark + line[end], quotes].every((pair) => _PLAIN_QUOTES.includes(pair));
    const [changes, half] = [
      DOUBLE_QUOTES.includes(mark) && quotes && isForeign,
      quotes.length / 2,
    ];
    return [
      new Span(start, opening, "opening", changes ? quotes.slice(0, half) : opening, mark),
      new Span(
        end + 1 - closing.length,
        closing,
        "closing",
        changes ? quotes.slice(half) : closing,
        mark,
      ),
    ];
  }
}

/** Dashes count only where they cut across no other pair. @param {string} outline */
function pairs(outline) {
  const marks = pairedMarks(outline);
  const dashes = pairedDashes(outline).filter(([start, end]) =>
    marks.every(
      ([first, last]) => (start <= first && first < end) === (start <= last && last < end),
    ),
  );
  return [...marks, ...dashes].sort((a, b) => a[0] - b[0]);
}

/** Not if it holds a break, or half a pair of tags. @param {Span[]} inside */
function mayStandAlone(inside) {
  const kinds = inside
    .filter((span) => span.isTag || span.kind === "break")
    .map((span) => span.kind);
  return /^(openingclosing)*$/.test(kinds.join(""));
}

/** Whether the output has fewer pairs of marks. @param {string} source @param {string} output */
export const lostMarks = (source, output) =>
  pairedMarks(output).length <
  pairedMarks(source).filter(([start]) => source[start] !== "'").length;
