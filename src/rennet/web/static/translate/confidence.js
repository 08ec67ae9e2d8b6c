// How good a translation is likely to be.

import { isAlpha, size, sum } from "../python/builtins.js";
import { numbers, patterns, tables } from "../python/constants.js";
import { capitalised } from "../text/casing.js";
import { wordsOf } from "../text/lexicon.js";

/**
 * @import { ModelOutput } from "../text/annotation.js"
 * @import { Lexicon } from "../text/lexicon.js"
 */

const { PRIOR } = tables("translate.confidence");
const { _DROPPED, _INVENTED, _SUSPECT, _SURE } = numbers("translate.confidence");
const { _ONE_WORD, _ENDING, _DIGIT } = patterns("translate.confidence");

/** @param {Lexicon} lexicon @param {string} source @param {string} output */
export function faultCost(lexicon, source, output) {
  const { dropped, invented } = lexicon.faults(wordsOf(source), wordsOf(output));
  return _DROPPED * dropped + _INVENTED * invented;
}

/** @param {ModelOutput} written */
export const meanProbability = ({ logProbs }) => sum(logProbs.map(Math.exp)) / logProbs.length;

/** @param {ModelOutput} written @param {Lexicon} lexicon */
function features(written, lexicon) {
  const [source, output] = [wordsOf(written.source), wordsOf(written.text)];
  const { dropped, invented } = lexicon.faults(source, output);
  return [
    1,
    meanProbability(written),
    lexicon.rarity(source),
    dropped / Math.max(source.length, 1),
    invented / Math.max(output.length, 1),
    Math.min(Math.log((size(written.text) + 5) / (size(written.source) + 5)), 0),
  ];
}

/** The chrF to expect, from 0 to 1.
 * @param {Conventions} conventions @param {Lexicon} lexicon @param {ModelOutput} written */
export function confidence(conventions, lexicon, written) {
  const weights = conventions.confidence.length === PRIOR.length ? conventions.confidence : PRIOR;
  const expected =
    1 / (1 + Math.exp(-sum(features(written, lexicon).map((value, n) => value * weights[n]))));
  const unsourced = _DIGIT.search(written.text) && !_DIGIT.search(written.source);
  const padded = !lexicon.hasWords && isAlpha(written.source) && written.text.split(" ").length > 2;
  const { number } = lexicon.faults(wordsOf(written.source), wordsOf(written.text));
  const suspect =
    number || (unsourced && conventions.copies_numbers) || (padded && conventions.stop);
  return suspect ? Math.min(expected, _SUSPECT) : expected;
}

/** The lexicon's translation and its chance, for a source of one word whose output is worse.
 * @param {Lexicon} lexicon @param {Conventions} conventions @param {ModelOutput} written */
export function loneWordAnswer(lexicon, conventions, written) {
  const match = _ONE_WORD.fullmatch(written.source);
  const entry = match && lexicon.lookUp(match.group(1));
  if (!match || !entry?.translation) return null;
  const [words, listed] = [wordsOf(written.text), wordsOf(entry.translation)];
  const adds =
    words.length > listed.length || lexicon.faults([match.group(1).toLowerCase()], words).invented;
  const [least, whole] = [Math.min(...written.logProbs), sum(written.logProbs)].map(Math.exp);
  if (words.join(" ") === listed.join(" ") || (adds ? least > _SURE : whole > entry.chance))
    return null;
  const isSentence = match.group(1) !== entry.spelling && conventions.target_case === "usual";
  const ending = match.group(2) && (_ENDING.search(written.text)?.text || match.group(2).trim());
  return {
    text: (isSentence ? capitalised(entry.translation) : entry.translation) + ending,
    chance: entry.chance,
  };
}
