// Facts about writing that several steps of text handling share.

import { split } from "../python/builtins.js";
import { patterns } from "../python/constants.js";

const { _BREAK, _WIDE } = patterns("text.writing");

/** @param {string} text */
export const oneLine = (text) => _BREAK.sub(text, () => " ");

/** Whether a character belongs to writing that puts spaces between words. @param {string} character */
export const spaced = (character) => !_WIDE.match(character);

/** One spelling, whatever the accents' encoding, apostrophes and spacing. @param {string} text */
export const plain = (text) => split(text.normalize("NFC").replaceAll("’", "'")).join(" ");
