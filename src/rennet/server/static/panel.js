// One model's answer: the translation, its alternatives and its heat map, kept in step.
import { Alternatives } from "./alternatives.js";
import { address, call } from "./api.js";
import { element, fill, percent } from "./dom.js";
import { HeatMap } from "./heatmap.js";
import { drawOutput } from "./output.js";
import { closePicker, openPicker } from "./picker.js";
import { mark, source } from "./source.js";
import { attention, cut, length, replaceWord } from "./text.js";

const NOTHING = { translatedText: "", sentences: [] };
const LOW_CONFIDENCE = 0.5;

export class Panel {
  #result = NOTHING; // each sentence also has its shown `view`, its `picked` spans and its `nodes`
  #translated = ""; // the text that #result is for
  #current; // the sentence of the alternatives and the heat map
  #history = [];
  #busy = false;

  #actions = {
    point: (sentence, index) => this.#point(sentence, index),
    rest: () => this.#rest(),
    enter: (sentence) => sentence !== this.#current && this.#select(sentence),
    open: (...place) => this.#reporting(() => this.#open(...place)),
    step: (by) => {
      const { sentences } = this.#result;
      this.#select(sentences.at((sentences.indexOf(this.#current) + by) % sentences.length));
    },
    adopt: (sentence, view) => this.#change(sentence, view, []),
  };
  #output = element("div", { class: "prose output", dir: "auto" });
  #spoken = element("div", { class: "unseen", role: "status" });
  #note = element("p", { class: "note" });
  #error = element("p", { class: "error", role: "alert" });
  #confidence = element("span", { class: "note confidence", title: "How close to a good translation the model expects to be" });
  #undo = element("button", { class: "button", onclick: () => this.#takeBack() }, "Undo");
  #copy = element("button", { class: "button", onclick: () => this.#copyText() });
  #map = new HeatMap(this.#actions);
  #others = new Alternatives(this.#actions);

  constructor(model, { models, exploreCharLimit }) {
    this.model = model;
    this.limit = exploreCharLimit;
    this.#output.lang = model.target.code;
    const name = models.length > 1 && element("bdi", { class: "note" }, model.name);
    const title = element("h2", {}, `${model.target.name} `, name, " ", this.#confidence);
    const bar = element("div", { class: "bar" }, title, this.#undo, this.#copy);
    const card = element("section", { class: "card translation" }, bar, this.#output, this.#error, this.#note, this.#spoken);
    this.node = element("div", { class: "panel" }, card, this.#map.node, this.#others.node);
    this.#draw();
  }

  /** Catch up with the text area. One request is in flight at a time, so typing builds no queue. */
  async update() {
    if (this.#busy || this.node.hidden) return;
    this.node.ariaBusy = this.#busy = true;
    while (source.value !== this.#translated) {
      const text = source.value;
      const done = await this.#reporting(async () => this.#show(text, await this.#fetch(text)));
      if (done) continue;
      this.#show(null, NOTHING); // an old translation beside new text would mislead
      if (source.value === text) break;
    }
    this.node.ariaBusy = this.#busy = false;
  }

  async #fetch(q) {
    if (!q.trim()) return NOTHING;
    if (length(q) <= this.limit) return call("explore", { q, model: this.model.name });
    return { ...(await call("translate", { q, ...address(this.model) })), sentences: [] };
  }

  #show(text, result) {
    // Typing further does not undo what was chosen in the sentences that stay as they were.
    const changed = new Set(this.#history.map(({ sentence }) => sentence));
    const place = this.#result.sentences.indexOf(this.#current);
    result.sentences = result.sentences.map((fresh) => {
      const old = this.#result.sentences.find((each) => changed.has(each) && each.view.source === fresh.views[0].source);
      changed.delete(old);
      return Object.assign(old ?? { view: fresh.views[0], picked: [] }, fresh);
    });
    this.#history = this.#history.filter(({ sentence }) => result.sentences.includes(sentence));
    [this.#translated, this.#result] = [text, result];
    this.#current = result.sentences[place] ?? result.sentences[0];
    this.#draw();
  }

  #draw() {
    closePicker();
    drawOutput(this.#output, this.#result, this.#actions);
    const { sentences } = this.#result;
    const total = (value) => sentences.reduce((sum, { view }) => sum + length(view.source) * value(view), 0);
    const confidence = total((view) => view.confidence) / total(() => 1);
    fill(this.#confidence, sentences.length > 0 && `${percent(confidence)} confidence`);
    this.#confidence.classList.toggle("low", confidence < LOW_CONFIDENCE);
    this.#undo.hidden = !this.#history.length;
    this.#copy.hidden = !this.#result.translatedText;
    this.#copy.textContent = "Copy";
    this.#spoken.textContent = this.#output.textContent;
    fill(this.#note, this.#output.querySelector(".word") && [
      this.#current.view.heads ? "Point at a word to see its source; select it to change it. " : "Select a word to change it. ",
      this.#output.querySelector(".doubtful") && [element("span", { class: "doubtful" }, "Dotted"), ": in doubt."],
    ]);
    this.#select(this.#current);
  }

  #select(sentence) {
    this.#current = sentence;
    this.#map.show(sentence);
    this.#others.show(sentence, this.#result.sentences);
  }

  #point(sentence, index) {
    this.#unpoint();
    if (!sentence.view.heads || source.value !== this.#translated) return;
    sentence.nodes[index]?.classList.add("pointed");
    this.#map.point(sentence, index);
    const weights = attention(sentence.view, this.#map.head)[index];
    const most = Math.max(...weights);
    const offset = sentence.sourceStart;
    mark(sentence.view.sourceWords.slice(0, -1).map(({ start, end }, at) =>
      ({ start: offset + start, end: offset + end, weight: weights[at] / most })));
  }

  #unpoint() {
    this.#output.querySelector(".pointed")?.classList.remove("pointed");
    this.#map.point();
    mark();
  }

  /** The pointer has left: fall back on the word that is open or has the focus. */
  #rest() {
    this.#unpoint();
    const node = this.#output.querySelector("[aria-expanded='true'], :focus");
    const sentence = this.#result.sentences.find(({ nodes }) => nodes.includes(node));
    if (sentence) this.#point(sentence, sentence.nodes.indexOf(node));
  }

  async #open(node, sentence, index) {
    const { source: q, text, targetWords } = sentence.view;
    const { start } = targetWords[index];
    const before = cut(text, 0, start);
    const fields = { q, model: this.model.name };
    const choices = await call("explore/next_words", { ...fields, prefix: before });
    if (!node.isConnected) return;
    openPicker(node, choices, (word) => this.#reporting(async () => {
      const prefix = replaceWord(before, node.textContent, word);
      const view = await call("explore/continue", { ...fields, prefix });
      if (!this.#result.sentences.includes(sentence)) return;
      const span = { start: length(prefix) - length(word), end: length(prefix) };
      this.#change(sentence, view, [...sentence.picked.filter(({ end }) => end <= start), span]);
      if (document.activeElement === document.body) sentence.nodes[index]?.focus();
    }));
  }

  #change(sentence, view, picked) {
    this.#history.push({ sentence, view: sentence.view, picked: sentence.picked });
    Object.assign(sentence, { view, picked });
    this.#draw();
  }

  #takeBack() {
    const { sentence, ...earlier } = this.#history.pop();
    this.#current = Object.assign(sentence, earlier);
    this.#draw();
    if (this.#undo.hidden) this.#copy.focus();
  }

  async #copyText() {
    try {
      await navigator.clipboard.writeText(this.#output.textContent);
      this.#copy.textContent = "Copied";
    } catch { // browsers keep the clipboard from pages on plain HTTP, except on loopback
      getSelection().selectAllChildren(this.#output);
      this.#copy.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
  }

  /** Run `work`, show its error if it has one, and say whether it succeeded. */
  async #reporting(work) {
    try {
      await work();
      this.#error.textContent = "";
      return true;
    } catch (error) {
      this.#error.textContent = error.message;
      return false;
    }
  }
}
