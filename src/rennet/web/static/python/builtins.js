// Python's string methods and built-in functions, where JavaScript has none that does the same.
// A place in a text counts UTF-16 units, but a character is always a whole code point.

/** @param {RegExp} expression @returns {(text: string) => boolean} */
const test = (expression) => (text) => expression.test(text);

export const isAlpha = test(/^\p{L}+$/u);
export const isAlnum = test(/^[\p{L}\p{N}]+$/u);
export const isDigit = test(/^\p{Nd}+$/u);
export const isPrintable = test(/^(?:[^\p{C}\p{Z}]| )*$/u);
export const isLower = test(/^(?![^]*[\p{Uppercase}\p{Lt}])[^]*\p{Lowercase}/u);
export const isUpper = test(/^(?![^]*[\p{Lowercase}\p{Lt}])[^]*\p{Uppercase}/u);
export const isTitle = test(
  /^\P{Cased}*(?:[\p{Uppercase}\p{Lt}]\p{Lowercase}*(?:\P{Cased}+|$))+$/u,
);

/** The character that ends at a place, if any. @param {string} text */
export const before = (text, at = text.length) =>
  [...text.slice(Math.max(at - 2, 0), at)].pop() ?? "";

/** The character that starts at a place, if any. @param {string} text */
export const after = (text, at = 0) => [...text.slice(at, at + 2)][0] ?? "";

/** In characters. @param {string} text */
export const size = (text) => [...text].length;

/** @param {string} text @returns {string[]} */
export const split = (text) => text.match(/\S+/gu) ?? [];

/** @param {string} text */
export const digits = (text) => text.replace(/\P{Nd}/gu, "");

/** @param {ArrayLike<number | boolean>} values */
export const sum = (values) => Array.from(values, Number).reduce((total, each) => total + each, 0);

/** The place of the first of the highest. @param {number[]} values */
export const argmax = (values) => values.indexOf(Math.max(...values));

/** The sums of the first none, one, two and so on. @param {number[]} values */
export function accumulate(values) {
  let total = 0;
  return [0, ...values.map((each) => (total += each))];
}

/** @param {number} count */
export const range = (count) => Array.from({ length: count }, (_, index) => index);

/** @template T @param {T[]} items @returns {[T, T][]} */
export const pairwise = (items) => items.slice(1).map((item, index) => [items[index], item]);

/** @template T @param {T[]} items @param {T} item */
export const count = (items, item) => items.filter((each) => each === item).length;
