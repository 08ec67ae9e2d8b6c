// The text area, and the marks that show in it where a word looked.
import { directionOf } from "./direction.js";
import { byId, element, fill, weigh } from "./dom.js";
import { weave } from "./text.js";

export const source = byId("source");
const backdrop = byId("backdrop");

/** Lay the text out as its language asks. Unless it runs from the right, each line goes its own way. */
export function layOut(language = source.lang) {
  source.lang = backdrop.lang = language;
  source.dir = backdrop.dir = directionOf(source.value, language) === "rtl" ? "rtl" : "auto";
  mark();
}

/** Tint spans of the text, each by its weight. */
export function mark(spans = []) {
  const parts = weave(source.value, spans, (word, { weight }) => weigh(element("mark", {}, word), weight));
  fill(backdrop, parts, "\n"); // so that a last, empty line has a height
}
