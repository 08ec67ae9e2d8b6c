// Telling junk, and text in another language, from the source language.

import { after, isAlpha, isDigit, size, split, sum } from "../python/builtins.js";
import { numbers, patterns } from "../python/constants.js";
import { spaced } from "../text/writing.js";
import { meanProbability } from "./confidence.js";

const { _UNSPELT, _UNSURE, _SOME_UNKNOWN, _MOST_UNKNOWN, _FEW_WORDS } =
  numbers("translate.strangeness");
const { LINKED_WORD } = patterns("text.lexicon");

export class Strangeness {
  /**
   * @param {Conventions} conventions @param {import("../tokens/tokenizer.js").Tokenizer} tokenizer
   * @param {import("../text/lexicon.js").Lexicon} lexicon
   */
  constructor(conventions, tokenizer, lexicon) {
    const letters = new Set(
      [...conventions.characters].filter(isAlpha).map((each) => each.toLowerCase()),
    );
    this.tokenizer = tokenizer;
    this.lexicon = lexicon;
    this.common = new Set(split(conventions.words.toLowerCase()));
    this.letterCost = Math.log(Math.max(letters.size, 30));
    this.applies = letters.size > 0 && tokenizer.source.cut === "subwords";
  }

  /** Names and numbers belong to no language. @param {import("../text/annotation.js").ModelOutput} written */
  isStrange(written) {
    const words = (this.applies ? LINKED_WORD.findall(written.source) : [])
      .filter((word, n) => !n || word === word.toLowerCase())
      .map((word) => word.toLowerCase())
      .filter((word) => !isDigit(after(word)) && spaced(after(word)));
    const novelties = words.map((word) => (this.common.has(word) ? 0 : this.novelty(word, words.length)));
    const unknown = sum(novelties) / Math.max(words.length, 1);
    if (unknown < _SOME_UNKNOWN || !novelties.includes(1)) return false;
    const text = words.join(" ");
    if (size(text) === 1) return text !== text.toUpperCase();
    const [own, length] = [cost(this.tokenizer.source, text), size(text) + 1];
    const chance = length ** -0.5;
    if (cost(this.tokenizer.target, text) < 0.9 * (1 - chance) * own) return true;
    const isJunk = own > (0.95 + 1.2 * chance) * length * this.letterCost;
    return isJunk && unknown > _MOST_UNKNOWN && meanProbability(written) < _UNSURE;
  }

  /** 1 for a word that the corpus lacks, or that is the target's. @param {string} word @param {number} among */
  novelty(word, among) {
    const { source, target } = this.tokenizer;
    if (among > _FEW_WORDS && target.hasWord(word) && !source.hasWord(word)) return 1;
    const seen = size(word) > 1 ? (this.lexicon.lookUp(word)?.seen ?? 0) : 0;
    return (1 + seen) ** -0.5;
  }
}

/** In nats. @param {import("../tokens/vocabulary.js").Vocabulary} vocabulary @param {string} text */
const cost = (vocabulary, text) =>
  vocabulary.encode(text).length * Math.log(Math.max(vocabulary.units.length - _UNSPELT, 30));
