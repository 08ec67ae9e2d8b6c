// Numbers and dates as each language writes them. The export carries what CLDR says of the two.

import { digits, isDigit, split } from "../python/builtins.js";
import { patterns } from "../python/constants.js";
import { Pattern, escape } from "../python/pattern.js";
import { Span } from "./annotation.js";

/**
 * @import { Match } from "../python/pattern.js"
 * @typedef {object} Moment A date or a time of day in a source.
 * @property {Span} span whose text is as the target language writes it
 * @property {string[]} forms patterns, each of which a sound translation has once
 * @property {string} remains a pattern for what a model has made of it, sound or not
 */

const { _SEPARATED, _DIGIT, _NAMING, _COUNTING, _TIME } = patterns("text.numbers");

/** @param {string} form @param {string} text */
export const timesIn = (form, text) => text.match(new RegExp(form, "gu"))?.length ?? 0;

/** A pattern for a text in any case. @param {string} text */
export const anyCase = (text) =>
  [...text]
    .map((each) => `(?:${escape(each.toLowerCase())}|${escape(each.toUpperCase())})`)
    .join("");

export class NumberFormats {
  /** @param {Locales | null} locales */
  constructor(locales) {
    this.locales = locales && { ...locales, date: new Pattern(locales.date) };
  }

  /** With the source's numbers, dates and times as the target language writes them.
   * @param {string} output @param {string} source */
  localised(output, source) {
    if (!_DIGIT.search(output)) return output;
    const moments = this.moments(source);
    for (const { span, forms, remains } of moments.length <= 2 ? moments : []) {
      const repeats = moments.length === 1 && timesIn(forms[0], output) > 1;
      if (repeats || !forms.every((form) => timesIn(form, output))) {
        output = output.replace(new RegExp(remains, "u"), () => span.text);
      }
    }
    if (!this.locales) return output;
    const { separators } = this.locales;
    const found = new Map(
      _SEPARATED
        .finditer(source)
        .map((each) => [digits(each.text), converted(each, source, separators)]),
    );
    return _SEPARATED.sub(output, ({ text }) => found.get(digits(text)) ?? text);
  }

  /** The times such as 20h45, and the dates that spell out their month. @param {string} text */
  moments(text) {
    if (!_DIGIT.search(text)) return [];
    const { locales } = this;
    const dates = locales?.date.finditer(text).flatMap((match) => date(match, locales)) ?? [];
    return [...dates, ..._TIME.finditer(text).map(time)];
  }
}

/** One that is not in the source language's form stays as it is.
 * @param {Match} number @param {string} source @param {Locales["separators"]} separators */
function converted({ text, start, end }, source, [own, other]) {
  const [whole, ...fractions] = text.split(own.point);
  const [grouped, value] = [!isDigit(whole), digits(whole).replace(/^0+(?=.)/, "")];
  /** @param {Separators} language */
  function written(language) {
    const rest = [...value];
    const reversed = [...language.grouped]
      .reverse()
      .map((each) => (!rest.length ? "" : each === "1" ? rest.pop() : each));
    return grouped ? reversed.reverse().join("") : value;
  }
  const isName =
    own.point === "." &&
    fractions.length &&
    _NAMING.search(source.slice(Math.max(start - 30, 0), start));
  const stays =
    split(whole).join(" ") !== split(written(own)).join(" ") ||
    (fractions.length && !isDigit(fractions.join("."))) ||
    (isName && !grouped && !_COUNTING.match(source, end));
  return stays ? text : [written(other), ...fractions].join(other.point);
}

/** None for a day that no year, or not this one, has.
 * @param {Match} match @param {Omit<Locales, "date">} locales @returns {Moment[]} */
function date(match, { source_months, target_months, days }) {
  const [month, day, year] = [
    source_months[match.group("month").toLowerCase()],
    +match.group("day"),
    match.group("year"),
  ];
  if (new Date(Number(year || 2000), month - 1, day).getDate() !== day) return [];
  const text = days[`${month}-${day}`][year ? 1 : 0].replace("{year}", year);
  const names = Object.keys(target_months).filter((name) => target_months[name] === month);
  const numbers = [day, year].filter(Boolean).map((number) => `(?<!\\d)0?${number}(?!\\d)`);
  const parts = [`(?<!\\p{LC})(?:${names.map(anyCase).join("|")})`, ...numbers];
  const [part, between] = [
    `(?:${parts.join("|")})`,
    String.raw`\p{L}{0,2}[.,]?\s?(?:\p{L}{1,3}\s)?`,
  ];
  const run = String.raw`${part}(?:${between}${part})+(?:(?<=\d)\p{Ll}{2}(?![\p{L}\d]))?`;
  return [
    { span: new Span(match.start, match.text, "word", text), forms: [...parts, run], remains: run },
  ];
}

/** 20h45 may become 20:45 or 8:45 p.m. @param {Match} match @returns {Moment} */
function time(match) {
  const [hour, minutes] = [match.group("hour"), match.group("minutes")];
  const either = `(?<!\\d)0?(?:${+hour}|${+hour % 12 || 12})`;
  const rest = String.raw`(?:(?:[:.]|\s?h\s?)${minutes}${minutes === "00" ? "|" : ""})(?!\d)`;
  return {
    span: new Span(match.start, match.text, "word", `${hour}:${minutes}`),
    forms: [String.raw`(?<!\d)0?${+hour}${rest}|${either}${rest}\s?[aApP]\.?\s?[mM]`],
    remains: String.raw`${either}\D{1,3}${minutes}(?!\d)`,
  };
}
