// The model's output as the user should read it, with every span put back.

import {
  accumulate,
  after,
  before,
  count,
  isAlnum,
  isAlpha,
  isLower,
  isUpper,
  pairwise,
  size,
  split,
  sum,
} from "../python/builtins.js";
import { patterns, strings, tables } from "../python/constants.js";
import { escape } from "../python/pattern.js";
import { fill } from "./annotation.js";
import { capitalised } from "./casing.js";
import { Alignment, insert, wordsIn } from "./placement.js";
import { inOrder } from "./spans.js";
import { oneLine, spaced } from "./writing.js";

/**
 * @import { Match } from "../python/pattern.js"
 * @import { ModelInput, ModelOutput, Output, Segment, Span } from "./annotation.js"
 */

const { _SPACED_SIGN, _GLUED, _CLOSED, _STOPPED, _SPACES, _AMOUNT, _PHRASE_LOOP, _LETTER_LOOP } =
  patterns("text.postprocessing");
const { _NARROW } = tables("text.postprocessing");
const { SIGN } = patterns("text.annotation");
const { LETTER } = patterns("text.writing");
const { HOLE, SLOTS } = strings("tokens.reserved");

export class Postprocessor {
  /**
   * @param {TextData} model @param {import("./casing.js").Truecaser} truecaser
   * @param {import("./numbers.js").NumberFormats} formats
   */
  constructor({ conventions, sentences }, truecaser, formats) {
    this.spacedMarks = conventions.spaced_marks;
    this.opensWithCapital = conventions.target_case === "usual";
    this.sentences = sentences;
    this.truecaser = truecaser;
    this.formats = formats;
  }

  /**
   * Cuts loops, then restores the ending, the capitals and the protected spans.
   * @param {Segment} segment @param {ModelInput} given @param {ModelOutput} written
   * @param {number} confidence @returns {Output}
   */
  run(segment, given, written, confidence) {
    const bare = withoutSpareSigns(oneLine(written.text), given.signs).trim();
    const parted = given.signs.length ? _GLUED.sub(bare, () => " ") : bare;
    const whole = this.sentences ? _SPACES.sub(parted, () => " ") : parted;
    const cut = this.sentences ? withoutLoops(whole, given.text) : whole;
    const closed = ended(
      this.formats.localised(cut, segment.source),
      given.ending,
      this.spacedMarks,
    );
    const [signed, spans] = withAllSpans(
      this.truecaser.restore(closed, given.casing.style, given.masked),
      given,
      written,
    );
    const texts = this.texts(spans, signed, segment.source);
    return {
      text: fill(signed, texts),
      confidence: confidence * (whole ? size(cut) / size(whole) : 0) * shareTranslated(segment),
      links: written.attention ? this.links(given, written, signed, spans, texts) : [],
    };
  }

  /** The output of a segment that has no word to translate. @param {Segment} segment @returns {Output} */
  withoutModel(segment) {
    const { source, masked, spans } = segment;
    const text = fill(this.formats.localised(masked, source), this.texts(spans, masked, source));
    return { text, confidence: shareTranslated(segment) };
  }

  /**
   * An amount such as 3,5 °C gets the target's separator, and a term that opens a sentence a capital.
   * @param {Span[]} spans @param {string} signed @param {string} source
   */
  texts(spans, signed, source) {
    const opens =
      this.opensWithCapital && SIGN.match(signed) && isUpper(LETTER.search(source)?.text ?? "");
    return spans.map(({ kind, text, source: own }, n) => {
      if (kind === "word" && text === own && _AMOUNT.fullmatch(text))
        return this.formats.localised(text, source);
      const isTranslated = kind === "term" && text.toLowerCase() !== own.toLowerCase();
      return !n && opens && isTranslated && isLower(text) ? capitalised(text) : text;
    });
  }

  /**
   * The source of each word, as places in the user's texts. In a word list it is a letter.
   * @param {ModelInput} given @param {ModelOutput} written @param {string} signed
   * @param {Span[]} spans @param {string[]} texts @returns {Link[]}
   */
  links(given, written, signed, spans, texts) {
    const source = fill(given.masked, given.signs);
    const alignment = new Alignment(written, source, signed);
    const [inSource, inOutput] = [
      widened(
        source,
        given.spans.map((span) => span.source),
      ),
      widened(signed, texts),
    ];
    /** @param {{ label: string }} word */
    const isWord = ({ label }) => !this.sentences || /\P{P}/u.test(label);
    const units = this.sentences ? wordsIn(source).filter(isWord) : alignment.read;
    return alignment.words.flatMap((word, n) => {
      const span =
        SIGN.fullmatch(word.label) && spans[SIGN.findall(signed.slice(0, word.start)).length];
      const unit = alignment.sourceOf(n, units);
      if (!unit || !isWord(word) || span?.isTag) return [];
      return {
        word: [inOutput[word.start], inOutput[word.end]],
        source: span ? [span.start, span.end] : [inSource[unit.start], inSource[unit.end]],
      };
    });
  }
}

/** Where each place of a text comes to lie once its signs are filled. @param {string} signed @param {string[]} texts */
function widened(signed, texts) {
  let turn = 0;
  return accumulate(signed.split("").map((each) => (SIGN.match(each) ? texts[turn++].length : 1)));
}

/**
 * The text with one sign for each span of the input, and the spans in the order of their signs.
 * @param {string} text @param {ModelInput} given @param {ModelOutput} written @returns {[string, Span[]]}
 */
function withAllSpans(text, given, written) {
  if (!given.signs.length && !given.casing.stressed.length) return [text, []];
  /** @type {Span[]} */
  const carried = [];
  for (const sign of SIGN.findall(text)) {
    carried.push(
      given.spans.filter((span, n) => given.signs[n] === sign && !carried.includes(span))[0],
    );
  }
  const missing = given.spans.filter((span) => !carried.includes(span));
  const alignment = new Alignment(written, fill(given.masked, given.signs), text);
  const [signed, inserted] = insert(
    stressed(text, given.casing.stressed, alignment),
    missing,
    given,
    alignment,
  );
  const spans = inOrder(
    given.spans,
    SIGN.findall(signed).flatMap((sign) => (sign === HOLE ? inserted : carried).splice(0, 1)),
  );
  return [touchingAsInSource(signed, spans, given), spans];
}

/** A span that touches a word in the source does so in the output too.
 * @param {string} text @param {Span[]} spans @param {ModelInput} given */
function touchingAsInSource(text, spans, given) {
  /** @param {string} character */
  const isLetter = (character) => isAlpha(character) && spaced(character);
  const [around, parts] = [given.masked.split(HOLE), SIGN.sub(text, () => HOLE).split(HOLE)];
  spans.forEach((span, n) => {
    if (span.kind !== "word") return;
    const [at, left, right] = [
      given.spans.indexOf(span),
      parts[n].trimEnd(),
      parts[n + 1].trimStart(),
    ];
    if (isLetter(before(around[at])) && isLetter(before(left))) parts[n] = left;
    if (isLetter(after(around[at + 1])) && isLetter(after(right))) parts[n + 1] = right;
  });
  return fill(parts.join(HOLE), SIGN.findall(text));
}

/** Text in an unknown script comes through, but nobody should trust that. @param {Segment} segment */
const shareTranslated = ({ source, spans }) =>
  1 -
  sum(
    spans.map((span) => size(span.source) * (span.kind === "foreign" ? 1 : 1 - span.confidence)),
  ) /
    size(source);

/** Without the slots that the model repeated or made up. @param {string} text @param {string[]} signs */
function withoutSpareSigns(text, signs) {
  const left = signs.filter((sign) => sign !== HOLE);
  return _SPACED_SIGN.sub(text, (match) => {
    const at = left.indexOf(match.group(2));
    if (at < 0) return isAlnum(after(text, match.end)) ? match.group(1) : "";
    left.splice(at, 1);
    return match.text;
  });
}

/** @param {string} text @param {string | null} ending @param {string} spacedMarks */
function ended(text, ending, spacedMarks) {
  if (ending === null) return text;
  const body = text.slice(0, (ending ? _CLOSED : _STOPPED).search(text)?.start);
  const narrow = _NARROW[ending.charCodeAt(0)];
  const mark = narrow && spaced(before(body)) ? String.fromCharCode(narrow) : ending;
  return body + (mark && spacedMarks.includes(mark) && spaced(mark) ? " " : "") + mark;
}

/** With capitals on the words that translate these places.
 * @param {string} text @param {Stretch[]} places @param {Alignment} alignment */
function stressed(text, places, alignment) {
  for (const [first, last] of places.map((place) => alignment.stretch(place))) {
    if (first >= last) continue;
    const [{ start }, { end }] = [alignment.words[first], alignment.words[last - 1]];
    const upper = [...text.slice(start, end)].map((each) =>
      size(each.toUpperCase()) === 1 ? each.toUpperCase() : each,
    );
    text = text.slice(0, start) + upper.join("") + text.slice(end);
  }
  return text;
}

/** Cuts a repeat to one turn, or to as many as the source's longest has.
 * @param {string} output @param {string} source */
export function withoutLoops(output, source) {
  if (!mayLoop(output)) return output;
  /** @param {Match} loop */
  const turns = (loop) => [...loop.text.matchAll(new RegExp(escape(loop.group(1)), "giu"))];
  const repeats = [..._PHRASE_LOOP.finditer(source), ..._LETTER_LOOP.finditer(source)];
  const allowed = Math.max(1, ...repeats.map((loop) => turns(loop).length));
  /** @param {Match} loop */
  function cut(loop) {
    const found = turns(loop);
    if (found.length <= allowed || new RegExp(`[\\p{Nd}${SLOTS}]`, "u").test(loop.group(1)))
      return loop.text;
    return loop.text.slice(0, found[allowed - 1].index + found[allowed - 1][0].length);
  }
  return _LETTER_LOOP.sub(_PHRASE_LOOP.sub(output, cut), cut);
}

/** A loop doubles a word, has one pair of neighbours thrice, or makes one very long word. @param {string} output */
function mayLoop(output) {
  const pairs = pairwise(output.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []);
  const keys = pairs.map(String);
  const repeats =
    new Set(keys).size < keys.length &&
    pairs.some(([a, b], n) => a === b || count(keys, keys[n]) > 2);
  return repeats || split(output).some((word) => size(word) >= 16);
}
