// Checking the model's own copying: the names, numbers and dates that an output must have.

import {
  after,
  before,
  count,
  digits,
  isAlpha,
  isDigit,
  isLower,
  isTitle,
  isUpper,
  split,
} from "../python/builtins.js";
import { numbers, patterns } from "../python/constants.js";
import { escape } from "../python/pattern.js";
import { Span } from "./annotation.js";
import { wordsOf } from "./lexicon.js";
import { anyCase, timesIn } from "./numbers.js";
import { plain } from "./writing.js";

/**
 * @import { Match } from "../python/pattern.js"
 * @typedef {{ span: Span, forms: string[] }} Copy Each form must be in the output, or without any the text.
 */

const { _CANDIDATE, _DIGITS, _OPENS, _AFTER_CAPITAL, _ADDRESSED, _LOWER_WORD } =
  patterns("text.copies");
const { _SPELT_OUT, _HOURS, _CONTEXT } = numbers("text.copies");
const { NUMBER, TITLE } = patterns("text.writing");

export class Copies {
  /**
   * @param {Conventions} conventions @param {import("./casing.js").Truecaser} truecaser
   * @param {import("./numbers.js").NumberFormats} formats
   */
  constructor(conventions, truecaser, formats) {
    this.conventions = conventions;
    this.truecaser = truecaser;
    this.formats = formats;
    this.translated = new Set(split(conventions.translated_names.toLowerCase()));
  }

  /** What the corpus would copy.
   * @param {import("./annotation.js").Segment} segment @param {string} output @param {boolean} names */
  find({ source, spans }, output, names) {
    const moments = outside(
      this.conventions.copies_numbers ? this.formats.moments(source) : [],
      spans,
    );
    const copies = _CANDIDATE
      .finditer(source)
      .filter((match) => this.isCopied(match, source, output, names));
    const taken = [...spans, ...moments.map((each) => each.span)];
    return [
      ...moments,
      ...outside(
        [...copies.map((match) => this.copy(match)), ...this.untranslatable(source, output)],
        taken,
      ),
    ];
  }

  /** A word that is like none in the corpus stays, where the model makes one up for it.
   * @param {string} source @param {string} output @returns {Copy[]} */
  untranslatable(source, output) {
    const [{ lexicon }, own] = [this.truecaser, wordsOf(source)];
    const isMadeUp = (/** @type {string} */ word) =>
      !own.includes(word) && isAlpha(word) && lexicon.isNew(word, 1);
    if (!lexicon.data.borrows || !wordsOf(output).some(isMadeUp)) return [];
    return _LOWER_WORD
      .finditer(source)
      .filter(({ text }) => lexicon.isNew(text, 0) && !output.includes(text))
      .map(({ start, text }) => ({
        span: new Span(start, text, "word"),
        forms: [String.raw`(?<!\p{L})${anyCase(text)}(?!\p{L})`],
      }));
  }

  /** @param {Match} match @param {string} source @param {string} output @param {boolean} names */
  isCopied(match, source, output, names) {
    const { copies_names, copies_numbers } = this.conventions;
    if (match.group("name")) return names && copies_names && this.isName(match, source, output);
    if (match.group("label")) return copies_names && !this.truecaser.spelling(match.text);
    return copies_numbers && (match.group("unit") || standsAsItIs(match, source, output));
  }

  /** A unit that the corpus has may be spelt out: km as kilometres. @param {Match} match @returns {Copy} */
  copy(match) {
    const [span, unit] = [new Span(match.start, match.text, "word"), match.group("unit")];
    if (!unit) return { span, forms: [] };
    const figure = [...digits(match.group("number"))].join("[\\s.,’]?");
    const spelt = this.truecaser.isOrdinary(unit)
      ? `|${[...unit].map((each) => `${anyCase(each)}\\p{L}*`).join("")}`
      : "";
    return {
      span,
      forms: [String.raw`(?<!\d)${figure}[\s\-]?(?:${escape(unit)}${spelt})(?!\p{LC})`],
    };
  }

  /** @param {Match} match @param {string} source @param {string} output */
  isName({ text, start }, source, output) {
    const name = plain(text);
    if (TITLE.fullmatch(name) || this.conventions.abbreviations.includes(name)) return false;
    const context = source.slice(Math.max(0, start - _CONTEXT), start);
    const [last, opens] = [_AFTER_CAPITAL.search(context), _OPENS.search(context)];
    if (last && (TITLE.fullmatch(last.group("word")) || last.group("dot"))) return true;
    if (this.translated.has(name.toLowerCase())) return false;
    const spelling = this.truecaser.spelling(name);
    if (isLower(spelling)) {
      if (this.conventions.source_titles) return false;
      const lost = this.truecaser.lexicon.faults([spelling], wordsOf(output)).dropped;
      return isTitle(name) && (last || _ADDRESSED.match(source, start) || (lost && !opens));
    }
    if (spelling && spelling !== name) return false;
    const { lexicon } = this.truecaser;
    if (lexicon.hasWords && lexicon.isNew(name.toLowerCase(), 0)) return true;
    return !opens || output.includes(name) || !isLower(name.slice(after(name).length));
  }
}

/** @param {Copy[]} copies @param {Span[]} spans */
const outside = (copies, spans) =>
  copies.filter(
    ({ span }) => !spans.some(({ start, end }) => start < span.end && end > span.start),
  );

/** 3 and 30e may become words, and 19 another hour of the day.
 * @param {Match} number @param {string} source @param {string} output */
function standsAsItIs({ text, start, end }, source, output) {
  if ([before(source, start), after(source, end)].some((each) => isLower(each) || isUpper(each)))
    return false;
  if (!/^[0-9]{1,2}$/.test(text)) return true;
  const hour = String(+text - 12);
  const isHour =
    +text <= _HOURS &&
    _DIGITS.findall(output).includes(hour) &&
    !_DIGITS.findall(source).includes(hour);
  return +text > _SPELT_OUT && !isHour;
}

/** Whether the output has more numbers than the source, whose own it was meant to copy.
 * @param {string} output @param {Copy[]} copies @param {string} source */
export const invents = (output, copies, source) =>
  copies.some(({ span }) => _DIGITS.search(span.source) && !isUpper(after(span.source))) &&
  NUMBER.findall(output).length > NUMBER.findall(source).length;

/** Whether the output has each as often as the source. @param {string} output @param {Copy[]} copies */
export function intact(output, copies) {
  const forms = copies.flatMap((copy) => copy.forms);
  if (forms.some((form) => timesIn(form, output) !== count(forms, form))) return false;
  const wanted = copies.filter((copy) => !copy.forms.length).map((copy) => key(copy.span.text));
  const found = _CANDIDATE
    .finditer(output)
    .filter((match) => !(forms.length && match.group("unit")));
  const written = found.map((match) => key(match.text));
  return wanted.every((each) => count(written, each) === count(wanted, each));
}

/** A number may change its separators. @param {string} text */
const key = (text) =>
  isAlpha(after(text)) ? plain(text) : (isDigit(after(text)) ? "" : "-") + digits(text);
