// Editing the translation of one sentence, and saving it as a correction.
import { element } from "./dom.js";
import { withKeyCure } from "./key.js";
import { notify } from "./notices.js";

export class Correction {
  #source = "";
  #original = element("p", { class: "note", dir: "auto" });
  #text = element("textarea", { class: "prose", dir: "auto", rows: 2, required: "", "aria-label": "The right translation" });
  #save = element("button", { class: "button" }, "Save correction");

  /** `save(source, target)` gives a promise. `closed` is called when the form has gone. */
  constructor(language, save, closed) {
    const close = () => {
      this.node.hidden = true;
      closed();
    };
    const submit = async (event) => {
      event.preventDefault();
      this.#save.disabled = true;
      try {
        await save(this.#source, this.#text.value);
        notify(this, null);
        close();
      } catch (error) {
        notify(this, withKeyCure(error));
      }
      this.#save.disabled = false;
    };
    const cancel = element("button", { class: "button", type: "button", onclick: close }, "Cancel");
    this.#text.lang = language;
    this.node = element("form", { class: "correction", hidden: "", onsubmit: submit },
      this.#original, this.#text, element("div", { class: "bar" }, cancel, this.#save));
  }

  open({ source, text }) {
    [this.#source, this.#original.textContent, this.#text.value] = [source, source, text];
    this.node.hidden = false;
    this.#text.focus();
  }
}
