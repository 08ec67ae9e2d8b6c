// Which words of an output translate a place in its source, and so where a protected span goes.

import { accumulate, after, argmax, before, isAlnum, range, sum } from "../python/builtins.js";
import { numbers, patterns, strings } from "../python/constants.js";
import { tagPairs } from "./spans.js";
import { moved } from "./words.js";
import { spaced } from "./writing.js";

/**
 * @import { ModelInput, ModelOutput, Span, Token } from "./annotation.js"
 * @typedef {{ boundary: number, rank: number, span: Span, spaces: boolean[] }} Insert
 * At one boundary, pairs close first and open last. `spaces` says if one may go before and after it.
 */

const { _DIAGONAL } = numbers("text.placement");
const { _ENDING } = patterns("text.placement");
const { WORD } = patterns("text.writing");
const { HOLE, SLOTS } = strings("tokens.reserved");

/** @param {string} text @returns {Token[]} */
export const wordsIn = (text) =>
  WORD.finditer(text).map(({ text, start, end }) => ({ label: text, start, end }));

/** @param {Token} token @param {Stretch} stretch */
const touches = (token, [start, end]) => token.start < end && token.end > start;

export class Alignment {
  /** The two texts are edited copies of the hypothesis's.
   * @param {ModelOutput} written @param {string} source @param {string} output */
  constructor(written, source, output) {
    const { attention } = written;
    const words = (this.words = wordsIn(output));
    const read = (this.read = attention
      ? moved(written.sourceTokens, written.source, source)
      : wordsIn(source).filter((word) => word.label !== HOLE));
    const tokens = moved(written.targetTokens, written.text, output);
    /** [word][source token] */
    this.weights = words.map(({ label, start, end }, n) => {
      const slot = [...label].find((each) => SLOTS.includes(each));
      if (slot) return read.map((token) => Number(token.label.includes(slot)));
      const near = diagonal((n + 0.5) / words.length, read.length);
      const rows = attention?.filter((_, at) => touches(tokens[at], [start, end]));
      if (!rows) return near;
      return near.map(
        (each, at) => _DIAGONAL * each + sum(rows.map((row) => row[at] / rows.length)),
      );
    });
    this.last = words.length - Number(Boolean(_ENDING.match(words.at(-1)?.label ?? "")));
  }

  /** The running sum, over the first words, of their weights times each source token's sign.
   * @param {number} count @param {(token: Token) => number} sign */
  gains(count, sign) {
    const signs = this.read.map(sign);
    return accumulate(
      this.weights.slice(0, count).map((row) => sum(row.map((each, n) => each * signs[n]))),
    );
  }

  /** How many words go before something that stands at a place in the source. @param {number} place */
  boundary(place) {
    return argmax(
      this.gains(this.last, ({ start, end }) => Number(end <= place) - Number(start > place)),
    );
  }

  /** The words that translate a stretch of the source. @param {Stretch} place @returns {Stretch} */
  stretch(place) {
    const inside = this.read.map((token) => touches(token, place));
    if (!inside.includes(true) || !this.words.length)
      return [this.boundary(place[0]), this.boundary(place[0])];
    const count = inside.at(-1) ? this.words.length : Math.max(this.last, 1);
    const sums = this.gains(count, (token) => (touches(token, place) ? 1 : -1));
    const stop =
      1 + argmax(range(count).map((n) => sums[n + 1] - Math.min(...sums.slice(0, n + 1))));
    return [argmax(sums.slice(0, stop).map((each) => -each)), stop];
  }

  /** Each gives up words at its edge that are the whole of another. @param {Stretch[]} places */
  stretches(places) {
    const claims = places.map((place) => this.stretch(place));
    return claims.map(([first, stop], n) => {
      claims.forEach(([itsFirst, itsStop], other) => {
        if (places[other][1] > places[n][0] && places[n][1] > places[other][0]) return;
        if (itsFirst === first && itsStop < stop) first = itsStop;
        if (itsStop === stop && first < itsFirst) stop = itsFirst;
      });
      return [first, stop];
    });
  }

  /** The one of these units of the source that a word attends to most.
   * @param {number} word @param {Token[]} units @returns {Token | undefined} */
  sourceOf(word, units) {
    const shares = units.map(({ start, end }) =>
      sum(this.weights[word].filter((_, n) => touches(this.read[n], [start, end]))),
    );
    return units[argmax(shares)];
  }
}

/** @param {number} down the row's place, from 0 to 1 @param {number} columns */
function diagonal(down, columns) {
  const near = range(columns).map((n) =>
    Math.exp(-Math.abs(down - (n + 0.5) / columns) * Math.min(columns, 100) * 2),
  );
  const total = sum(near);
  return near.map((each) => each / total);
}

/**
 * The output with a hole for each of the missing spans, and those in their new order.
 * @param {string} output @param {Span[]} missing @param {ModelInput} given @param {Alignment} alignment
 * @returns {[string, Span[]]}
 */
export function insert(output, missing, given, alignment) {
  const inserts = insertsFor(missing, given, alignment);
  inserts.sort((a, b) => a.boundary - b.boundary || a.rank - b.rank || a.span.start - b.span.start);
  let [text, done] = ["", 0];
  for (const boundary of new Set(inserts.map((each) => each.boundary))) {
    const [start, end] = [
      alignment.words[boundary - 1]?.end ?? 0,
      alignment.words[boundary]?.start ?? output.length,
    ];
    text +=
      output.slice(done, start) +
      filledGap(
        inserts.filter((each) => each.boundary === boundary),
        output,
        [start, end],
      );
    done = end;
  }
  return [text + output.slice(done), inserts.map((each) => each.span)];
}

/** @param {Span[]} missing @param {ModelInput} given @param {Alignment} alignment @returns {Insert[]} */
function insertsFor(missing, { masked, spans }, alignment) {
  const places = range(masked.length).filter((place) => masked[place] === HOLE);
  /** @param {Span} span */
  const hole = (span) => places[spans.indexOf(span)];
  const pairs = [...tagPairs(missing)];
  const stretches = alignment.stretches(
    pairs.map(([opening, closing]) => [hole(opening) + 1, hole(closing)]),
  );
  const paired = stretches.flatMap(([first, last], n) => [
    { boundary: first, rank: Number(first < last), span: pairs[n][0], spaces: [true, false] },
    { boundary: last, rank: -Number(first < last), span: pairs[n][1], spaces: [false, true] },
  ]);
  const lone = missing
    .filter((span) => !pairs.flat().includes(span))
    .map((span) => {
      const least = Number(span.kind === "closing" && alignment.words.length > 0);
      const spaces = spacesAround(span, before(masked, hole(span)), after(masked, hole(span) + 1));
      return { boundary: Math.max(alignment.boundary(hole(span)), least), rank: 0, span, spaces };
    });
  return [...paired, ...lone];
}

/** Given its neighbours in the source. @param {Span} span @param {string} left @param {string} right */
function spacesAround(span, left, right) {
  if (span.isTag) return [span.kind === "opening", span.kind === "closing" || right === " "];
  if (span.wordlike) return [true, true];
  if (!spaced(left) || !spaced(right))
    return [!/^\p{Pe}/u.test(span.source), !/^\p{Ps}/u.test(span.source)];
  return [!left.trim(), !right.trim() || ".,;:!?".includes(right)];
}

/** What takes the place of the gap between two words.
 * @param {Insert[]} inserts @param {string} output @param {Stretch} place */
function filledGap(inserts, output, [start, end]) {
  const [left, gap, right] = [before(output, start), output.slice(start, end), after(output, end)];
  const solid = inserts.some((each) => !each.span.isTag);
  const space = gap || (solid && spaced(left) && spaced(right) ? " " : "");
  let [text, may] = ["", Boolean(gap) || !"([“\"'¿¡".includes(left)];
  for (const { spaces } of inserts)
    [text, may] = [text + (may && spaces[0] ? space : "") + HOLE, spaces[1]];
  const [{ span, spaces }] = inserts;
  const joins = span.kind === "symbol" && "/&+=*".includes(span.text) && !spaces[0];
  return (may && (gap || isAlnum(right))) || (!text.includes(gap) && !joins) ? text + space : text;
}
