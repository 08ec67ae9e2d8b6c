// The model reads case as its corpus had it, and the output gets the case of the input.

import { after, isLower, isTitle, isUpper, size, split, sum } from "../python/builtins.js";
import { patterns } from "../python/constants.js";

/** @import { Casing, Style } from "./annotation.js" */

const { _FIRST_WORD, _SHOUTED, _PUNCTUATED } = patterns("text.casing");
const { LETTERS, LONG_WORD } = patterns("text.writing");

/** @param {Style} style @param {Stretch[]} stressed @returns {Casing} */
const casing = (style = "plain", stressed = []) => ({ style, stressed });

export class Truecaser {
  /** @param {TextData} model @param {import("./lexicon.js").Lexicon} lexicon */
  constructor({ conventions, title_style }, lexicon) {
    this.readsTitles = conventions.source_titles;
    this.passesCapital = conventions.passes_capital;
    this.titleStyle = title_style;
    this.lexicon = lexicon;
    this.sourceCase = conventions.source_case;
    this.targetCase = conventions.target_case;
    this.spellings = new Map(
      split(conventions.words)
        .reverse()
        .map((word) => [word.toLowerCase(), word]),
    );
    this.names = new Set(split(conventions.target_names.toLowerCase()));
  }

  /** The text as the corpus would write it. @param {string} text @returns {[string, Casing]} */
  remove(text) {
    if (this.sourceCase === "kept") return [text, casing()];
    const [usual, found] = this.usual(text);
    return [usual, this.targetCase === "kept" ? casing() : found];
  }

  /** @param {string} text @returns {[string, Casing]} */
  usual(text) {
    const upper = isUpper(text) && sum([...text].map(isUpper)) > 1;
    if (this.sourceCase === "lower") return [text.toLowerCase(), casing(upper ? "upper" : "plain")];
    if (upper || (!this.readsTitles && this.isTitle(text)))
      return [capitalised(this.respelt(text)), casing(upper ? "upper" : this.titleStyle)];
    const [calm, stressed] = this.unstressed(text);
    const first = _FIRST_WORD.match(text);
    const style = first && isLower(first.group(1)) ? "uncapitalised" : "plain";
    const shouts = first && stressed[0]?.[0] === first.span(1)[0];
    return [shouts || style !== "plain" ? capitalised(calm) : calm, casing(style, stressed)];
  }

  /** Null for a word that may well be a name. @param {string} word @returns {[string, Casing] | null} */
  removeFromWord(word) {
    if (this.sourceCase === "kept") return [word, casing()];
    const usual = this.spelling(word) || (isLower(word) ? word : "");
    if (!usual) return null;
    if (isLower(word) || this.targetCase === "kept") return [usual, casing()];
    return [usual, casing(isUpper(word) && word !== usual ? "upper" : "capitalised")];
  }

  /** @param {string} output @param {Style} style @param {string} source */
  restore(output, style, source) {
    if (style === "upper") return output.toUpperCase();
    if (style === "title")
      return capitalised(LONG_WORD.sub(output, (word) => capitalised(word.text)));
    const lacksCapital =
      this.passesCapital && isUpper(after(source)) && isLower(LETTERS.match(output)?.text ?? "");
    if (style === "capitalised" || (style === "plain" && lacksCapital)) return capitalised(output);
    const first = style === "uncapitalised" && _FIRST_WORD.match(output);
    if (!first) return output;
    const [word, [start, end]] = [first.group(1), first.span(1)];
    const stays =
      !isTitle(word) ||
      this.names.has(word.toLowerCase()) ||
      LETTERS.findall(source).includes(word);
    return stays ? output : output.slice(0, start) + word.toLowerCase() + output.slice(end);
  }

  /** Whether Every Longer Word Has A Capital, and most of those are no names. @param {string} text */
  isTitle(text) {
    const words = LONG_WORD.findall(text);
    const greets = words.length === 2 && _PUNCTUATED.search(text);
    if (words.length < 2 || greets || !words.every(isTitle)) return false;
    return sum(words.slice(1).map((word) => this.isOrdinary(word))) > (words.length - 1) / 2;
  }

  /** How the corpus writes a word inside a sentence, if it has it. @param {string} word */
  spelling(word) {
    return this.spellings.get(word.toLowerCase()) ?? this.lexicon.lookUp(word)?.spelling ?? "";
  }

  /** @param {string} word */
  isOrdinary(word) {
    return isLower(this.spelling(word));
  }

  /** @param {string} text */
  respelt(text) {
    return LETTERS.sub(text, (word) => this.spelling(word.text) || word.text.toLowerCase());
  }

  /** Known words in capitals get their usual spelling. @param {string} text @returns {[string, Stretch[]]} */
  unstressed(text) {
    /** @type {Stretch[]} */
    const stressed = [];
    const calm = _SHOUTED.sub(text, (run) => {
      const words = LETTERS.findall(run.text).filter((word) => size(word) > 2);
      if (words.every((word) => [word, ""].includes(this.spelling(word)))) return run.text;
      stressed.push([run.start, run.end]);
      return this.respelt(run.text);
    });
    return [calm, stressed];
  }
}

/** With a capital on its first word. Georgian has capitals, but not for this. @param {string} text */
export function capitalised(text) {
  const start = _FIRST_WORD.match(text)?.span(1)[0];
  const letter = start === undefined ? "" : after(text, start);
  return /\p{Changes_When_Titlecased}/u.test(letter)
    ? text.replace(letter, letter.toUpperCase())
    : text;
}
