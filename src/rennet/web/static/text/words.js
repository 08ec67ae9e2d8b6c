// From the model's pieces to the tokens that a reader sees.

import { range } from "../python/builtins.js";
import { strings } from "../python/constants.js";

/** @import { Token } from "./annotation.js" */

const { POINTERS } = strings("tokens.reserved");

/**
 * A piece that shows nothing joins the next one. A pointer becomes its word, or else joins the last.
 * `firsts` has the first piece of each token, and then that of the end symbol.
 * @param {string[]} surfaces @param {Map<string, string>} [copies]
 */
export function spell(surfaces, copies) {
  /** @type {Token[]} */
  const tokens = [];
  const firsts = [0];
  let text = "";
  surfaces.forEach((surface, index) => {
    if (surface && POINTERS.includes(surface)) {
      surface = copies?.get(surface) ?? "";
      if (!surface && tokens.length && firsts[tokens.length] === index) firsts[tokens.length]++;
    }
    text += index ? surface : surface.replace(/^ /, "");
    const label = surface.replace(/^ +/, "");
    if (!label) return;
    tokens.push({ label, start: text.length - label.length, end: text.length });
    firsts.push(index + 1);
  });
  return { text, tokens, firsts };
}

/** The tokens of a text, at their places in an edited one. One that was edited away gets no width.
 * @param {Token[]} tokens @param {string} text @param {string} edited @returns {Token[]} */
export function moved(tokens, text, edited) {
  const kept = commonPlaces(folded(text), folded(edited));
  let passed = 0;
  const places = range(text.length).map((place) => {
    const start = kept.get(place) ?? passed;
    return [start, (passed = start + Number(kept.has(place)))];
  });
  return tokens.map(({ label, start, end }) => ({
    label,
    start: places[start][0],
    end: places[end - 1][1],
  }));
}

/** One entry for each place. @param {string} text */
const folded = (text) =>
  text
    .replaceAll("’", "'")
    .split("")
    .map((each) => each.toLowerCase().normalize("NFD")[0]);

/** For each item of a longest common subsequence, from its place in `a` to that in `b`.
 * @param {string[]} a @param {string[]} b */
function commonPlaces(a, b) {
  /** @type {Map<number, number>} */
  const kept = new Map();
  let [skipped, x, y] = [0, a.length, b.length];
  while (skipped < Math.min(x, y) && a[skipped] === b[skipped]) kept.set(skipped, skipped++);
  while (skipped < Math.min(x, y) && a[x - 1] === b[y - 1]) kept.set(--x, --y);
  const longest = range(y + 1).map(() => new Uint16Array(x + 1));
  for (let row = skipped + 1; row <= y; row++) {
    const [above, here] = [longest[row - 1], longest[row]];
    for (let n = skipped + 1; n <= x; n++) {
      here[n] = a[n - 1] === b[row - 1] ? above[n - 1] + 1 : Math.max(above[n], here[n - 1]);
    }
  }
  while (x > skipped && y > skipped) {
    if (longest[y][x] === longest[y][x - 1]) x--;
    else if (longest[--y][x] === longest[y][x - 1]) kept.set(--x, y);
  }
  return kept;
}
