// A segment as the model should read it, which is as its corpus would have it.

import {
  after,
  before,
  isAlnum,
  isAlpha,
  isLower,
  isPrintable,
  split,
} from "../python/builtins.js";
import { patterns, strings } from "../python/constants.js";
import { mask } from "./annotation.js";
import { spaced } from "./writing.js";

/** @import { ModelInput, Span } from "./annotation.js" */

const { _OPEN_ENDING, _LONE_WORD, _TITLED } = patterns("text.preprocessing");
const { ENDED } = patterns("text.writing");
const { HOLE, SLOTS } = strings("tokens.reserved");

export class Preprocessor {
  /** @param {TextData} model @param {import("./casing.js").Truecaser} truecaser */
  constructor({ conventions, sentences, knows_slots }, truecaser) {
    this.conventions = conventions;
    this.sentences = sentences;
    this.slots = knows_slots ? SLOTS : HOLE;
    this.truecaser = truecaser;
  }

  /** With the usual capitals, a full stop, and a slot or nothing for each span.
   * @param {string} source @param {Span[]} spans @returns {ModelInput} */
  run(source, spans) {
    const masked = mask(source, spans);
    const alone = !spans.length && this.loneWord(source);
    if (alone) return alone;
    const [usual, casing] = this.truecaser.remove(masked);
    let turn = 0;
    const signs = spans.map((span) =>
      span.wordlike ? this.slots[turn++ % this.slots.length] : HOLE,
    );
    const slotted = withSlots(usual, spans, signs);
    const [text, ending] = this.stopped(
      this.sentences ? _TITLED.sub(slotted, (each) => this.title(each)) : slotted,
    );
    return { text: split(text).join(" "), masked, spans, signs, casing, ending };
  }

  /** A word that is no sentence goes to the model bare. @param {string} source @returns {ModelInput | null} */
  loneWord(source) {
    const match =
      this.sentences && (this.conventions.stop || isLower(source)) && _LONE_WORD.fullmatch(source);
    const found = match && this.truecaser.removeFromWord(match.group(1));
    if (!match || !found) return null;
    return {
      text: found[0],
      masked: source,
      spans: [],
      signs: [],
      casing: found[1],
      ending: match.group(2),
    };
  }

  /** With a dot only if the corpus gives it one. @param {import("../python/pattern.js").Match} match */
  title(match) {
    const word = match.group(1);
    if (this.conventions.abbreviations.includes(word)) return `${word}.`;
    return this.truecaser.spelling(word) ? word : match.text;
  }

  /** With a full stop if the model needs one, and the ending that it had.
   * @param {string} text @returns {[string, string | null]} */
  stopped(text) {
    const { stop } = this.conventions;
    const unfinished = stop && _OPEN_ENDING.search(text);
    if (unfinished) return [text.slice(0, unfinished.start) + stop, unfinished.group(1)];
    return stop && !ENDED.search(text) ? [text + stop, ""] : [text, null];
  }
}

/** A tag or an invisible character may stand within a word. Any other span parts two.
 * @param {string} masked @param {Span[]} spans @param {string[]} signs */
function withSlots(masked, spans, signs) {
  /** @param {string} neighbour */
  const space = (neighbour) => (isAlpha(neighbour) && spaced(neighbour) ? " " : "");
  return masked.split(HOLE).reduce((text, rest, number) => {
    const [span, sign, left, right] = [
      spans[number - 1],
      signs[number - 1],
      before(text),
      after(rest),
    ];
    if (sign !== HOLE) return text + space(left) + sign + space(right) + rest;
    if (right === "." || right === ",") return text.trimEnd() + rest;
    const glued = span.isTag || !isPrintable(after(span.source));
    return text + (!glued && isAlnum(left) && isAlnum(right) && spaced(left) ? " " : "") + rest;
  });
}
