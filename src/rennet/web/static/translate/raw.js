// A model's own output, with no handling of the text around it: into pieces, search, and back.

import { pairwise, sum } from "../python/builtins.js";
import { numbers, strings } from "../python/constants.js";
import { beamSearch } from "../search/beam.js";
import { spell } from "../text/words.js";

/** @import { ModelOutput } from "../text/annotation.js" */

const { END, UNKNOWN } = numbers("tokens.reserved");
const { POINTERS, SLOTS } = strings("tokens.reserved");
const { EXTRA_PIECES, _SPARE_CHARACTERS, _MAX_OUTPUT_PIECES } = numbers("translate.raw");
const REMEMBERED = 500; // sentences, so that typing has only the changed one searched again

/** In characters, as Python counts them. @param {string} text */
const size = (text) => [...text].length;

export class RawTranslator {
  /** @type {Map<string, ModelOutput>} */
  remembered = new Map();

  /**
   * @param {import("../engines/ensemble.js").Ensemble} engine
   * @param {import("../tokens/tokenizer.js").Tokenizer} tokenizer @param {Search} search
   * @param {(source: string, output: string) => number} cost is taken off an output's score
   */
  constructor(engine, tokenizer, search, cost) {
    this.engine = engine;
    this.tokenizer = tokenizer;
    this.search = search;
    this.cost = cost;
  }

  /** @param {string} source */
  translate(source) {
    if (this.remembered.size > REMEMBERED) this.remembered.clear();
    const found = this.remembered.get(source) ?? this.decode(source);
    this.remembered.set(source, found);
    return found;
  }

  /** With `forced`, the model is made to write just that. @param {string} source @returns {ModelOutput} */
  decode(source, forced = "") {
    const { tokenizer, search } = this;
    const [text, copies] = tokenizer.sourceText(source);
    const pieces = tokenizer.source.encode(text);
    const prefix = forced ? tokenizer.target.encode(tokenizer.targetText(forced, copies)) : [];
    const limit = Math.min(
      Math.ceil(search.length_ratio * pieces.length) + EXTRA_PIECES,
      _MAX_OUTPUT_PIECES,
    );
    /** @param {number[]} ended */
    const spelt = (ended) => spell(tokenizer.target.surfaces(ended.slice(0, -1)), copies);
    const found = beamSearch(
      this.engine,
      {
        source: [...pieces, END],
        limit: text.trim() && !forced ? limit : 0,
        floor:
          search.length_floor * (size(text) - sum([...copies.values()].map(size))) - _SPARE_CHARACTERS,
        width: (piece) => size(tokenizer.target.surfaces([piece])[0]),
        prefix,
        ...signSets(tokenizer.text.copying ? SLOTS + POINTERS : "", text, copies),
        cost: (ended) => this.cost(source, spelt(ended).text),
      },
      search,
    );
    const [read, written] = [spell(tokenizer.source.spell(text)), spelt(found.pieces)];
    const rows = found.attention;
    const unpointed = [...copies].reduce(
      (rest, [pointer, word]) => rest.replace(tokenizer.truecased(word) + pointer, word),
      text,
    );
    return {
      source: unpointed.length === read.text.length ? unpointed : read.text,
      text: written.text,
      logProbs: pairwise([...written.firsts, found.pieces.length]).map((run) =>
        sum(found.logProbs.slice(...run)),
      ),
      sourceTokens: read.tokens,
      targetTokens: written.tokens,
      attention: rows.length ? pool(rows, pairwise(written.firsts), pairwise(read.firsts)) : null,
    };
  }
}

/** Attention between tokens: the columns of each are summed, and its rows averaged.
 * @param {number[][]} weights @param {Stretch[]} target @param {Stretch[]} source */
const pool = (weights, target, source) =>
  target.map(([first, stop]) =>
    source.map(
      (columns) =>
        sum(weights.slice(first, stop).flatMap((row) => row.slice(...columns))) / (stop - first),
    ),
  );

/** The banned, offered and required slots and pointers. A name or a short number need not be copied.
 * @param {string} signs @param {string} text @param {Map<string, string>} copies */
function signSets(signs, text, copies) {
  /** @param {(sign: string) => boolean} test */
  const pieces = (test) => [...signs].flatMap((sign, n) => (test(sign) ? UNKNOWN + 1 + n : []));
  return {
    banned: pieces((sign) => !text.includes(sign)),
    offered: pieces((sign) => text.includes(sign)),
    required: pieces(
      (sign) => text.includes(sign) && (!copies.has(sign) || /^\d../.test(copies.get(sign) ?? "")),
    ),
  };
}
