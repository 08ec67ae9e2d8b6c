// One model's answer: the translation, its alternatives and its heat map, kept in step with the draft.
import { Alternatives } from "./alternatives.js";
import { Correction } from "./correction.js";
import { copy, element, fill, percent } from "./dom.js";
import { draft } from "./draft.js";
import { HeatMap } from "./heatmap.js";
import { withKeyCure } from "./key.js";
import { notify } from "./notices.js";
import { drawOutput } from "./output.js";
import { Picker } from "./picker.js";
import { moved, samePlace } from "./places.js";
import { mark } from "./source.js";
import { Task } from "./task.js";
import { attention, cut, length, replaceWord } from "./text.js";
import { NOTHING, Translator } from "./translate.js";

const LOW_CONFIDENCE = 0.5;

export class Panel {
  #result = NOTHING; // drawing gives each sentence its shown `view`, its `picked` spans and its `nodes`
  #version = null; // of the draft that #result is for
  #current; // the sentence of the alternatives
  #steered = new Set(); // each #opened that waits for its word to go in; its sentence may outlive #result
  #picker;
  #opened; // the sentence and the index of the picker's word
  #translator;
  #task = new Task((trouble) => {
    this.node.ariaBusy = this.#task.busy;
    notify(this, withKeyCure(trouble));
  });

  #actions = {
    point: (sentence, index) => this.#point(sentence, index),
    rest: () => this.#rest(),
    enter: (sentence) => sentence !== this.#current && this.#select(sentence),
    open: (node, sentence, index) => this.#open(node, sentence, index),
    step: (by) => {
      const { sentences } = this.#result;
      this.#select(sentences.at((sentences.indexOf(this.#current) + by) % sentences.length));
    },
    adopt: (sentence, view) => view.text !== sentence.view.text && this.#choose(sentence, view, []),
  };
  #output = element("div", { class: "prose output" });
  #spoken = element("div", { class: "unseen", role: "status" });
  #note = element("p", { class: "note" });
  #confidence = element("span", { class: "note confidence", title: "How close to a good translation the model expects to be" });
  #undo = element("button", { class: "button", onclick: () => this.#takeBack() }, "Undo");
  #copy = element("button", { class: "button", onclick: () => copy(this.#output, this.#copy) });
  #correct = element("button", { class: "button", onclick: () => this.#correction.open(this.#current.view) }, "Correct");
  #correction; // only where the server takes corrections
  #map;
  #others;

  constructor(model, settings) {
    this.model = model;
    this.#translator = new Translator(model, settings);
    this.#map = new HeatMap(model, this.#actions);
    this.#others = new Alternatives(model, this.#actions);
    this.#output.lang = model.target.code;
    const name = settings.models.length > 1 && element("bdi", { class: "note" }, model.name);
    const title = element("h2", {}, `${model.target.name} `, name, " ", this.#confidence);
    const save = (source, target) => this.#saveCorrection(source, target);
    if (settings.suggestions) this.#correction = new Correction(model.target.code, save, () => this.#correct.focus());
    const bar = element("div", { class: "bar" }, title, this.#undo, this.#correct, this.#copy);
    const card = element("section", { class: "card translation" }, bar, this.#output, this.#correction?.node, this.#note, this.#spoken);
    this.node = element("div", { class: "panel" }, card, this.#map.node, this.#others.node);
    this.#draw();
  }

  /** Move the sentences with an edit, so that a choice made before the next reply finds its own. */
  follow(edit) {
    const steered = [...this.#steered].map(({ sentence }) => sentence);
    for (const sentence of new Set([...this.#result.sentences, ...steered])) sentence.place = moved(sentence.place, edit);
  }

  /** Catch up with the draft. One request is in flight at a time, so typing builds no queue. */
  update() {
    if (this.node.hidden) this.#task.cancel();
    else if (!this.#task.busy || this.#task.hangs) this.#task.run((watch) => this.#catchUp(watch));
  }

  async #catchUp({ signal, heard }) {
    this.node.ariaBusy = true;
    while (this.#version !== draft.version && !signal.aborted) {
      const { version } = draft;
      const wanted = () => version === draft.version && !signal.aborted;
      try {
        const result = await this.#translator.translateDraft(signal);
        if (wanted()) this.#show(result, version);
      } catch (error) {
        if (!wanted()) continue;
        this.#show(NOTHING, null); // an old translation beside new text would mislead
        throw error;
      }
      heard();
    }
  }

  /** An open picker goes over to the new translation, if its sentence is still there. */
  #show(result, version) {
    const opened = this.#picker?.isOpen && result.sentences.find(({ place }) => samePlace(place, this.#opened.sentence.place));
    if (!opened) this.#picker?.close();
    const at = this.#result.sentences.indexOf(this.#current);
    const same = result.sentences.find(({ place }) => place.start === this.#current?.place.start);
    [this.#result, this.#version] = [result, version];
    this.#current = same ?? result.sentences[at] ?? result.sentences[0];
    this.#draw();
    if (!opened) return;
    this.#opened.sentence = opened;
    this.#picker.moveTo(opened.nodes[this.#opened.index]);
  }

  #lastChoice(sentences) {
    return draft.lastChoice(this.model.name, sentences.map(({ place }) => place));
  }

  #draw() {
    const { text, sentences, explored } = this.#result;
    for (const sentence of sentences) {
      const { view = sentence.views[0], picked = [] } = this.#lastChoice([sentence]) ?? {};
      Object.assign(sentence, { view, picked, nodes: [] });
    }
    drawOutput(this.#output, this.#result, this.#actions);
    this.#drawConfidence(explored ? sentences : []);
    this.#undo.hidden = !this.#lastChoice(sentences);
    this.#correct.hidden = !(this.#correction && explored && sentences.length);
    this.#copy.hidden = !text;
    this.#copy.textContent = "Copy";
    this.#spoken.textContent = this.#output.textContent;
    fill(this.#note, this.#output.querySelector(".word") && [
      this.#current.view.heads ? "Point at a word to see its source; select it to change it. " : "Select a word to change it. ",
      this.#output.querySelector(".doubtful") && [element("span", { class: "doubtful" }, "Dotted"), ": in doubt."],
    ]);
    this.#select(explored ? this.#current : undefined);
  }

  #drawConfidence(sentences) {
    const total = (value) => sentences.reduce((sum, { view }) => sum + length(view.source) * value(view), 0);
    const confidence = total((view) => view.confidence) / total(() => 1);
    fill(this.#confidence, sentences.length > 0 && `${percent(confidence)} confidence`);
    this.#confidence.classList.toggle("low", confidence < LOW_CONFIDENCE);
  }

  #select(sentence) {
    this.#current = sentence;
    this.#map.show(sentence, this.#result.sentences);
    this.#others.show(sentence, this.#result.sentences);
  }

  /** The alternatives do not follow the pointer, which crosses other sentences on its way to them. */
  #point(sentence, index) {
    if (sentence.view.heads && sentence !== this.#map.sentence) this.#map.show(sentence, this.#result.sentences);
    this.#highlight(sentence, index);
  }

  /** The pointer has left: fall back on the word that is open or has the focus. */
  #rest() {
    const node = this.#output.querySelector("[aria-expanded='true'], :focus");
    const sentence = this.#result.sentences.find(({ nodes }) => nodes.includes(node));
    this.#highlight(sentence, sentence?.nodes.indexOf(node));
  }

  #highlight(sentence, index) {
    this.#output.querySelector(".pointed")?.classList.remove("pointed");
    this.#map.point(sentence, index);
    if (!sentence?.view.heads || this.#version !== draft.version) return mark();
    sentence.nodes[index]?.classList.add("pointed");
    const weights = attention(sentence.view, this.#map.head)[index];
    const most = Math.max(...weights);
    const offset = length(draft.text.slice(0, sentence.place.start));
    return mark(sentence.view.sourceWords.slice(0, -1).map(({ start, end }, at) =>
      ({ start: offset + start, end: offset + end, weight: weights[at] / most })));
  }

  #open(node, sentence, index) {
    const { source, text, targetWords } = sentence.view;
    const { start } = targetWords[index];
    const before = cut(text, 0, start);
    const earlier = sentence.picked.filter(({ end }) => end <= start);
    this.#picker?.close();
    const opened = { sentence, index };
    this.#opened = opened;
    this.#picker = new Picker(node, {
      suggest: (signal) => this.#translator.nextWords(source, before, signal),
      pick: async (word, signal) => {
        const prefix = replaceWord(before, node.textContent, word);
        this.#steered.add(opened);
        const view = await this.#translator.continueFrom(source, prefix, signal);
        this.#steered.delete(opened);
        this.#choose(opened.sentence, view, [...earlier, { start: length(prefix) - length(word), end: length(prefix) }]);
        if (document.activeElement === document.body) opened.sentence.nodes[index]?.focus();
      },
    });
  }

  #choose({ place, views }, view, picked) {
    this.#picker?.close();
    draft.choose({ model: this.model.name, place, view, picked, replaces: views[0].text });
    this.#draw();
  }

  /** The sentence's earlier choices give way to the correction, and the text is translated again. */
  async #saveCorrection(source, target) {
    await this.#translator.saveCorrection(source, target);
    const corrected = this.#result.sentences.filter(({ view }) => view.source === source);
    for (let choice; (choice = this.#lastChoice(corrected)); ) draft.undo(choice);
    this.#version = null;
    this.update();
  }

  #takeBack() {
    this.#picker?.close();
    const { sentences } = this.#result;
    const choice = this.#lastChoice(sentences);
    this.#current = sentences.find((sentence) => this.#lastChoice([sentence]) === choice);
    draft.undo(choice);
    this.#draw();
    if (this.#undo.hidden) this.#copy.focus();
  }
}
