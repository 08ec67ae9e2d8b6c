// Text with words in it. The server counts code points, where JavaScript counts halves of emoji.

export const cut = (text, start, end) => [...text].slice(start, end).join("");
export const length = (text) => [...text].length;

export const position = (sentence, all) => (all.length > 1 ? `Sentence ${all.indexOf(sentence) + 1} of ${all.length}` : "");

/** `text` in parts, with `draw(part, span, index)` in place of each span. */
export function weave(text, spans, draw) {
  const characters = [...text];
  const parts = [];
  let at = 0;
  spans.forEach((span, index) => {
    const before = characters.slice(at, span.start).join("");
    parts.push(before, draw(characters.slice(span.start, span.end).join(""), span, index));
    at = span.end;
  });
  return [...parts, characters.slice(at).join("")];
}

const CLINGS = /^[.,;:!?%…)\]}»”'’،؛؟。，、！？]/u;
const OPENS = /[\s(\[{«“¿¡'’-]$/u;
const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** `before`, then `word` in place of `old`. A mark in place of a word takes no space, and the reverse. */
export function replaceWord(before, old, word) {
  if (CLINGS.test(word) === CLINGS.test(old)) return before + word;
  if (CLINGS.test(word)) return before.trimEnd() + word;
  return !before || OPENS.test(before) || UNSPACED.test(word) ? before + word : `${before} ${word}`;
}

/** [target word][source word], of one head or, for null, averaged. */
export function attention({ heads }, head) {
  if (head !== null) return heads[head];
  return heads[0].map((row, target) =>
    row.map((_, source) => heads.reduce((sum, each) => sum + each[target][source], 0) / heads.length));
}
