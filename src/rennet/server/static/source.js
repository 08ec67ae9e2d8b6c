// The text area, and the marks that show in it where a word looked.
import { byId, element, fill, weigh } from "./dom.js";
import { weave } from "./text.js";

export const source = byId("source");

/** Tint spans of the text, each by its weight. */
export function mark(spans = []) {
  const parts = weave(source.value, spans, (word, { weight }) => weigh(element("mark", {}, word), weight));
  fill(byId("backdrop"), parts, "\n"); // so that a last, empty line has a height
}
