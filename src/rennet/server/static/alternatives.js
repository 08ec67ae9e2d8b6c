// The translations that the search found for one sentence, and buttons to step between sentences.
import { directionOf } from "./direction.js";
import { element, fill, percent } from "./dom.js";
import { position, weave } from "./text.js";

export class Alternatives {
  #title = element("span", { class: "note" });
  #list = element("div");
  #steps;
  #adopt;
  node;

  constructor(model, { step, adopt }) {
    this.#list.lang = model.target.code;
    this.#adopt = adopt;
    this.#steps = [[-1, "‹", "Previous sentence"], [1, "›", "Next sentence"]].map(([by, sign, label]) =>
      element("button", { class: "button", "aria-label": label, onclick: () => step(by) }, sign));
    this.node = element(
      "section", { class: "card others", hidden: "" },
      element("div", { class: "bar" }, element("h2", {}, "Alternatives"), this.#title, this.#steps),
      this.#list,
    );
  }

  show(sentence, sentences) {
    this.node.hidden = !sentence;
    if (!sentence) return;
    for (const node of [this.#title, ...this.#steps]) node.hidden = sentences.length < 2;
    this.#title.textContent = position(sentence, sentences);
    const focused = [...this.#list.children].indexOf(document.activeElement);
    fill(this.#list, sentence.views.map((view) => this.#draw(sentence, view)));
    this.#list.children[focused]?.focus();
  }

  #draw(sentence, view) {
    const shown = new Set(sentence.view.targetWords.map((word) => word.label));
    const words = weave(view.text, view.targetWords.slice(0, -1), (text, { label }) =>
      (shown.has(label) ? text : element("span", { class: "differs" }, text)));
    const remark = view.targetWords.length ? percent(view.confidence) : "from the memory, or kept as it is";
    return element(
      "button",
      {
        class: "choice", dir: directionOf(view.text, this.#list.lang),
        "aria-current": `${view.text === sentence.view.text}`, onclick: () => this.#adopt(sentence, view),
      },
      element("span", { class: "text" }, words),
      element("span", { class: "note", dir: "ltr", title: "Confidence" }, remark),
    );
  }
}
