// The corpus's own dictionary. That of a model which has none is empty, and finds no fault.

import { after, count, isDigit, split, sum } from "../python/builtins.js";
import { numbers, patterns } from "../python/constants.js";

const { STEM, NUMERAL } = numbers("text.lexicon");
const { LINKED_WORD } = patterns("text.lexicon");

/** @param {string} text */
export const wordsOf = (text) => LINKED_WORD.findall(text.toLowerCase());

/** A word such as "constructor" is in every object, but not in every table.
 * @template T @param {Record<string, T>} table @param {string} key */
const entry = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);

export class Lexicon {
  /** @param {LexiconData} data */
  constructor(data) {
    this.data = data;
    this.hasWords = Object.keys(data.words).length > 0;
  }

  /** @param {string} word */
  lookUp(word) {
    const row = entry(this.data.words, word.toLowerCase());
    return row && { spelling: row[0], seen: row[1], translation: row[2], chance: row[3] };
  }

  /** The dictionary's terms that may be there, by their first word. @param {string} text */
  termsIn(text) {
    return [...new Set(wordsOf(text))].flatMap((word) => entry(this.data.terms, word) ?? []);
  }

  /** From 0 where all are common, to 1 where the corpus has none of them. @param {string[]} words */
  rarity(words) {
    const counts = words
      .filter((word) => !isDigit(after(word)))
      .map((word) => this.lookUp(word)?.seen ?? 0);
    return counts.length && this.hasWords
      ? sum(counts.map((n) => (1 + n) ** -0.5)) / counts.length
      : 0;
  }

  /** Whether no source (0) or no target (1) has it, or a linked word that starts like it.
   * @param {string} word @param {0 | 1} side */
  isNew(word, side) {
    const stems = side ? this.data.target_stems : this.data.source_stems;
    return !entry(stems, [...word].slice(0, STEM).join("")) && (side === 1 || !this.lookUp(word));
  }

  /** How many words have no partner, each by its weight. @param {string[]} source @param {string[]} output */
  faults(source, output) {
    const [read, written] = [source, output].map((side) =>
      side.map((word) => [...word].slice(0, STEM).join("")),
    );
    /** Each stem's weight, and how many words of the other side answer to it.
     * @param {string[]} own @param {string[]} other @param {LexiconData["source_stems"]} stems */
    const answered = (own, other, stems) =>
      [...new Set(own)].map((stem) => {
        const [weight, partners] = entry(stems, stem) ?? [0, ""];
        const answers = [stem, ...split(partners)];
        return {
          weight,
          times: count(own, stem),
          causes: sum(other.map((each) => answers.includes(each))),
        };
      });
    const dropped = answered(read, written, this.data.source_stems).map((s) =>
      s.causes ? 0 : s.weight,
    );
    const invented = answered(written, read, this.data.target_stems).map(
      (stem) => stem.weight * Math.max(stem.times - stem.causes, 0),
    );
    return { dropped: sum(dropped), invented: sum(invented), number: dropped.includes(NUMERAL) };
  }
}
