// A sentence's attention as a table: a row for each word written, a column for each word read.
import { directionOf } from "./direction.js";
import { element, fill, percent, weigh } from "./dom.js";
import { attention, position } from "./text.js";

export class HeatMap {
  sentence = null;
  head = null; // null averages the heads
  #heads = element("div", { class: "chips", role: "group", "aria-label": "Attention head" });
  #table = element("table", { class: "heat" });
  #position = element("span", { class: "note" });
  #model;
  #actions;
  node = element(
    "details", { class: "card map", hidden: "", open: matchMedia("(min-width: 46rem)").matches && "", ontoggle: () => this.#draw() },
    element("summary", {}, "Heat map ", this.#position),
    this.#heads,
    element("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": "Attention" }, this.#table),
  );

  constructor(model, actions) {
    this.#model = model;
    this.#actions = actions;
  }

  show(sentence, sentences) {
    this.sentence = sentence;
    this.#position.textContent = position(sentence, sentences);
    const heads = sentence?.view.heads;
    this.node.hidden = !heads;
    const choices = heads?.length > 1 ? [null, ...heads.keys()] : [];
    const buttons = choices.map((head) => element("button", {
      class: "button", "aria-pressed": `${head === this.head}`, "aria-label": head !== null && `Head ${head}`,
      onclick: (event) => {
        this.head = head;
        for (const button of buttons) button.setAttribute("aria-pressed", button === event.target);
        this.#draw();
      },
    }, head === null ? "All heads" : head));
    fill(this.#heads, buttons);
    this.#draw();
  }

  /** Pick out the row of a word, or with no arguments none. */
  point(sentence, index) {
    for (const row of this.#table.tBodies[0]?.rows ?? []) {
      row.classList.toggle("pointed", sentence === this.sentence && row.sectionRowIndex === index);
    }
  }

  #draw() {
    const { sentence } = this;
    if (!this.node.open || !sentence?.view.heads) return;
    const { sourceWords, targetWords } = sentence.view;
    const name = (word) => (word.start === word.end ? "end" : word.label);
    const heading = (word, scope, { code }) =>
      element("th", { scope, lang: code, class: word.start === word.end && "end" }, element("bdi", {}, name(word)));
    const rows = attention(sentence.view, this.head).map((weights, row) => element(
      "tr", { onpointerenter: () => this.#actions.point(sentence, row), onpointerleave: this.#actions.rest },
      heading(targetWords[row], "row", this.#model.target),
      weights.map((weight, column) =>
        weigh(element("td", { title: `${name(sourceWords[column])}: ${percent(weight)}` }), weight)),
    ));
    this.#table.dir = directionOf(sentence.view.source, this.#model.source.code);
    fill(
      this.#table,
      element("thead", {}, element("tr", {}, element("td"), sourceWords.map((word) => heading(word, "col", this.#model.source)))),
      element("tbody", {}, rows),
    );
  }
}
