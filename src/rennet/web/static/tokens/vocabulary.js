// Text to numbered pieces and back: subwords, whole words, or symbols.

import { pairwise, size, split } from "../python/builtins.js";
import { numbers, patterns, strings } from "../python/constants.js";

const { UNKNOWN } = numbers("tokens.reserved");
const { SPACE_SIGN, LITERAL_SPACE_SIGN } = strings("tokens.reserved");
const { _WORD } = patterns("tokens.vocabulary");
const encoder = new TextEncoder();

/** @param {VocabularyData} data */
export const openVocabulary = (data) =>
  data.cut === "subwords"
    ? new Subwords(data)
    : data.cut === "words"
      ? new Words(data)
      : new Symbols(data);

/** @typedef {ReturnType<typeof openVocabulary>} Vocabulary */

class Listed {
  /** @param {VocabularyData} data */
  constructor({ units, cut }) {
    this.units = units;
    this.cut = cut;
    this.numbers = new Map(units.map((unit, number) => [unit, number]));
  }

  /** @param {string} unit */
  number(unit) {
    return this.numbers.get(unit) ?? UNKNOWN;
  }

  /** Whether it is one subword. @param {string} word */
  hasWord(word) {
    return this.cut === "subwords" && this.numbers.has(SPACE_SIGN + word);
  }
}

/** SentencePiece's BPE, in which an earlier piece is an earlier merge. */
class Subwords extends Listed {
  firstByte = this.number("<0x00>");

  /** @param {string} text */
  encode(text) {
    const words = text ? text.replaceAll(SPACE_SIGN, LITERAL_SPACE_SIGN).split(" ") : [];
    return words
      .flatMap((word) => this.merged([SPACE_SIGN, ...word]))
      .flatMap(
        (unit) =>
          this.numbers.get(unit) ??
          Array.from(encoder.encode(unit), (byte) => this.firstByte + byte),
      );
  }

  /** @param {string[]} units */
  merged(units) {
    for (;;) {
      const ranks = pairwise(units).map(([one, next]) => this.numbers.get(one + next) ?? Infinity);
      const first = Math.min(...ranks);
      if (first === Infinity) return units;
      units.splice(ranks.indexOf(first), 2, this.units[first]);
    }
  }

  /** What each piece adds to the text. A character in bytes shows at its last. @param {number[]} pieces */
  surfaces(pieces) {
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    return pieces.map((piece) => {
      const byte = piece - this.firstByte;
      const text = piece > UNKNOWN ? this.units[piece].replaceAll(SPACE_SIGN, " ") : "";
      const bytes = byte >= 0 && byte < 256 ? Uint8Array.of(byte) : encoder.encode(text);
      const shown = decoder.decode(bytes, { stream: true });
      return shown.replaceAll("\ufffd", "").replaceAll(LITERAL_SPACE_SIGN, SPACE_SIGN);
    });
  }

  /** The part of the text that each of its pieces covers. @param {string} text */
  spell(text) {
    return this.surfaces(this.encode(text));
  }
}

class Words extends Listed {
  /** @param {string} text */
  encode(text) {
    return this.spell(text).map((unit) => this.number(unit));
  }

  /** @param {number[]} pieces */
  surfaces(pieces) {
    return pieces.map((piece) => (piece === UNKNOWN ? " " : "") + this.units[piece]);
  }

  /** @param {string} text */
  spell(text) {
    return _WORD.findall(` ${text}`);
  }
}

class Symbols extends Listed {
  /** @param {string} text */
  encode(text) {
    return this.symbolsOf(text).map((unit) => this.number(unit));
  }

  /** @param {number[]} pieces */
  surfaces(pieces) {
    return this.shown(pieces.map((piece) => (piece > UNKNOWN ? this.units[piece] : "")));
  }

  /** @param {string} text */
  spell(text) {
    return this.shown(this.symbolsOf(text));
  }

  /** @param {string} text */
  symbolsOf(text) {
    if (this.cut === "spaces") return split(text).map((symbol) => ` ${symbol}`);
    return [...(this.cut === "letters" ? text.normalize("NFD") : text)];
  }

  /** @param {string[]} symbols */
  shown(symbols) {
    const row = this.cut === "letters" ? composed(symbols) : symbols;
    return row.map((symbol, n) => (n || this.cut === "spaces" ? symbol : ` ${symbol}`));
  }
}

/** The last letter of each character shows all of it, and those before nothing. @param {string[]} letters */
function composed(letters) {
  /** @type {string[]} */
  const shown = [];
  for (const letter of letters) {
    const last = shown.at(-1);
    const whole = last === undefined || !letter ? "" : (last + letter).normalize("NFC");
    if (whole && (/\p{Mn}/u.test(letter) || size(whole) <= size(last ?? "")))
      shown.splice(-1, 1, "", whole);
    else shown.push(letter);
  }
  return shown;
}
