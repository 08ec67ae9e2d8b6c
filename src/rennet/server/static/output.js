// A translation whose words can be pointed at and opened, by mouse, finger or keyboard.
import { directionOf } from "./direction.js";
import { element, fill, percent } from "./dom.js";
import { length, weave } from "./text.js";

const DOUBTFUL = 0.4; // a word that the model gave less than this is underlined

/** `actions` has point(sentence, index), rest(), enter(sentence) and open(node, sentence, index). */
export function drawOutput(output, { text, sentences, explored }, actions) {
  const spans = sentences.map(({ targetStart, views }) => ({ start: targetStart, end: targetStart + length(views[0].text) }));
  const draw = explored ? drawSentence : drawPlainSentence;
  fill(output, weave(text, spans, (_, span, at) => draw(sentences[at], actions)).flat(Infinity).filter(Boolean));
  output.dir = text ? directionOf(output.textContent, output.lang) : "ltr";
  output.querySelector(".word")?.setAttribute("tabindex", 0);
  output.onkeydown = (event) => move(output, event);
}

const drawPlainSentence = ({ view, picked }) => weave(view.text, picked, (word) => element("span", { class: "picked" }, word));

function drawSentence(sentence, { point, rest, enter, open }) {
  const { text, targetWords } = sentence.view;
  return weave(text, targetWords.slice(0, -1), (label, word, index) => {
    const picked = sentence.picked.some(({ start, end }) => start < word.end && word.start < end);
    const kind = picked ? "picked" : word.probability < DOUBTFUL ? "doubtful" : "";
    const node = element("span", {
      class: `word ${kind}`, role: "button", tabindex: -1, "aria-haspopup": "dialog",
      "aria-description": `probability ${percent(word.probability)}`,
      onpointerenter: () => point(sentence, index),
      onpointerleave: rest,
      onfocus: () => {
        node.parentNode.querySelector("[tabindex='0']").tabIndex = -1; // the text is one stop for Tab
        node.tabIndex = 0;
        enter(sentence);
        point(sentence, index);
      },
      onblur: rest,
      onclick: () => getSelection().toString().length <= label.length && open(node, sentence, index),
    }, label);
    sentence.nodes.push(node);
    return node;
  });
}

function move(output, event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const words = [...output.querySelectorAll(".word")];
  const at = words.indexOf(event.target);
  const forward = getComputedStyle(output).direction === "rtl" ? -1 : 1;
  const to = { ArrowRight: at + forward, ArrowLeft: at - forward, Home: 0, End: words.length - 1 }[event.key];
  if (to !== undefined) words[to]?.focus();
  else if (["Enter", " ", "ArrowDown"].includes(event.key)) event.target.click();
  else return;
  event.preventDefault();
}
