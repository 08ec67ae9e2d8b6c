// The translation, its warning, and the source of the word that was tapped.

import { numbers } from "../python/constants.js";
import { byId, make } from "./elements.js";

const { _DOUBT } = numbers("translate.confidence");
const PAUSE = 800; // milliseconds without a change, after which a screen reader is told
let speaking = 0;

/** @param {Draft | null} draft */
export function showDraft(draft) {
  const output = byId("output");
  output.replaceChildren(...(draft?.parts ?? []).map(partOf));
  const first = output.querySelector("[role=button]");
  first?.setAttribute("tabindex", "0");
  byId("hint").hidden = !first;
  byId("origin").replaceChildren();
  byId("copy").toggleAttribute("disabled", !draft?.text.trim());
  byId("copy").textContent = "Copy";
  const note = (byId("warning").textContent = draft ? warning(draft) : "");
  clearTimeout(speaking);
  const spoken = make("span", { lang: output.lang }, draft?.text ?? "");
  speaking = setTimeout(() => byId("spoken").replaceChildren(spoken, " ", note), PAUSE);
}

/** A weak model is seldom doubtful by its own standard, so low confidence has a warning too. @param {Draft} draft */
function warning({ strange, doubtful, confidence }) {
  if (strange)
    return "The underlined part seems to be in another language, so it was left as it is.";
  if (doubtful) return "The underlined part may well be wrong. Try short, simple sentences.";
  return confidence < _DOUBT ? "This is only a rough guess." : "";
}

/** @param {Part} part */
function partOf({ text, source = "", links = [], doubtful }) {
  const pieces = links.flatMap(({ word, source: place }, n) => [
    text.slice(links[n - 1]?.word[1], word[0]),
    wordOf(text.slice(...word), source, place),
  ]);
  return make(
    "span",
    doubtful ? { class: "doubtful" } : {},
    ...pieces,
    text.slice(links.at(-1)?.word[1]),
  );
}

/** The arrow keys go from word to word. @param {string} label @param {string} source @param {Stretch} place */
function wordOf(label, source, [start, end]) {
  const word = make("span", { role: "button", tabindex: "-1" }, label);
  word.onclick = word.onfocus = () => {
    byId("output").querySelector("[aria-current]")?.removeAttribute("aria-current");
    word.setAttribute("aria-current", "true");
    const mark = make("mark", {}, source.slice(start, end));
    const around = [source.slice(0, start), source.slice(end)].map((text) =>
      make("span", { "aria-hidden": "true" }, text),
    );
    byId("origin").replaceChildren(around[0], mark, around[1]);
  };
  word.onkeydown = ({ key }) => {
    const words = /** @type {HTMLElement[]} */ ([
      ...byId("output").querySelectorAll("[role=button]"),
    ]);
    const step =
      ({ ArrowRight: 1, ArrowLeft: -1 }[key] ?? 0) * (byId("output").dir === "rtl" ? -1 : 1);
    words[words.indexOf(word) + step]?.focus();
  };
  return word;
}

/** A page on plain http has no clipboard, but can still copy its selection. */
export async function copyOutput() {
  const output = byId("output");
  let copied = true;
  try {
    await navigator.clipboard.writeText(output.textContent ?? "");
  } catch {
    getSelection()?.selectAllChildren(output);
    copied = document.execCommand("copy");
  }
  if (copied) byId("copy").textContent = "Copied";
}
