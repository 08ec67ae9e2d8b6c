// A source as the model reads it, with the pointers that let it copy a word.

import { after, isTitle, isUpper } from "../python/builtins.js";
import { patterns, strings, tables } from "../python/constants.js";
import { openVocabulary } from "./vocabulary.js";

const { POINTERS } = strings("tokens.reserved");
const { PLAIN_TWINS } = tables("tokens.preparation");
const { NAME_OR_NUMBER } = patterns("tokens.tokenizer");

export class Tokenizer {
  /** @param {TextData} model */
  constructor({ source, target, text }) {
    this.source = openVocabulary(source);
    this.target = openVocabulary(target);
    this.text = text;
  }

  /** @param {string} source @returns {[text: string, copies: Map<string, string>]} */
  sourceText(source) {
    const { preparation, fold, copying } = this.text;
    const text = preparation === "tutorial" ? tutorial(source) : folded(source, fold);
    const copies = new Map();
    if (!copying) return [text, copies];
    const pointed = NAME_OR_NUMBER.sub(text, ({ text: word }) => {
      const isOnePiece = isUpper(after(word)) && this.source.hasWord(word);
      if (isOnePiece || copies.size === POINTERS.length) return word;
      copies.set(POINTERS[copies.size], word);
      return this.truecased(word) + POINTERS[copies.size - 1];
    });
    return [pointed, copies];
  }

  /** A common word before its pointer is read in lower case. @param {string} word */
  truecased(word) {
    const lower = word.toLowerCase();
    const isCommon = lower.length === word.length && this.source.hasWord(lower);
    return this.text.truecasing && isCommon && isTitle(word) ? lower : word;
  }

  /** The target as the model writes it. @param {string} target @param {Map<string, string>} copies */
  targetText(target, copies) {
    const waiting = [...copies];
    return NAME_OR_NUMBER.sub(target, ({ text }) => {
      const at = waiting.findIndex(([, word]) => word === text);
      return at < 0 ? text : waiting.splice(at, 1)[0][0];
    });
  }
}

/** @param {string} text @param {string} characters */
function folded(text, characters) {
  for (const each of characters) text = text.replaceAll(each, PLAIN_TWINS[each] ?? each);
  return text.normalize("NFC").split(" ").filter(Boolean).join(" ");
}

/** @param {string} text */
function tutorial(text) {
  const letters = text
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{Mn}/gu, "");
  return (letters.match(/[a-z]+|[.!?]/g) ?? []).join(" ");
}
