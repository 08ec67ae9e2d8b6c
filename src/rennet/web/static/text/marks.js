// Marks that come in pairs: quotes, brackets, and dashes around an aside.

import { after, before, isAlnum } from "../python/builtins.js";
import { numbers, patterns, strings, tables } from "../python/constants.js";
import { spaced } from "./writing.js";

const { _CLOSERS } = tables("text.marks");
const { BRACKETS, DASHES, _SET_OFF } = strings("text.marks");
const { _MARK, _DASH } = patterns("text.marks");
const { _DEEPEST } = numbers("text.marks");

/** Where each pair opens and closes, in the order in which they open. @param {string} text */
export function pairedMarks(text) {
  /** @type {Stretch[]} */
  const found = [];
  /** @type {number[]} */
  const waiting = [];
  for (const { start: at, text: mark } of _MARK.finditer(text)) {
    const [left, right] = [before(text, at), after(text, at + 1)];
    const closed = waiting.findLastIndex((start) => _CLOSERS[text[start]].includes(mark));
    if (closed >= 0 && mayClose(text[waiting[closed]], left, right)) {
      found.push([waiting.splice(closed)[0], at]);
    } else if (
      mark in _CLOSERS &&
      !inWord(mark, left) &&
      (_SET_OFF.includes(mark) || right.trim())
    ) {
      if (waiting.length === _DEEPEST) return [];
      waiting.push(at);
    }
  }
  return found
    .filter(([start, end]) => text.slice(start + 1, end).trim())
    .sort((a, b) => a[0] - b[0]);
}

/** @param {string} mark @param {string} neighbour */
const inWord = (mark, neighbour) => isAlnum(neighbour) && spaced(neighbour) && spaced(mark);

/** @param {string} opening @param {string} left @param {string} right */
const mayClose = (opening, left, right) =>
  BRACKETS.includes(opening) ||
  (!inWord(opening, right) && (_SET_OFF.includes(opening) || left.trim()));

/** Those of a sentence that has just two. @param {string} text */
export function pairedDashes(text) {
  /** @type {Stretch[]} */
  const found = [];
  let places = [];
  for (const match of _DASH.finditer(`${text}.`)) {
    if (DASHES.includes(match.text)) places.push(match.start);
    else {
      if (places.length === 2) found.push([places[0], places[1]]);
      places = [];
    }
  }
  return found;
}
