// The list that opens under a word: what else the model would write there, or the user's own word.
import { element, fill, percent, weigh } from "./dom.js";
import { drawTrouble, notify } from "./notices.js";
import { Task } from "./task.js";

const GAP = 8; // pixels, to the word and to the screen's edges

export class Picker {
  #anchor;
  #pick;
  #open = new AbortController(); // closing ends the listeners
  #suggesting = new Task((trouble) => this.#report(trouble));
  #picking = new Task((trouble) => this.#report(trouble));
  #list = element("div", { class: "words" }, element("p", { class: "note" }, "Looking for words…"));
  #own = element("input", { placeholder: "Your own word", "aria-label": "Your own word", autocapitalize: "off", enterkeyhint: "done" });
  #trouble = element("div", { role: "alert" });
  #box = element(
    "div", { class: "picker", role: "dialog", tabindex: -1, "aria-label": "Another word here", onkeydown: (event) => this.#onKey(event) },
    this.#list, this.#own, this.#trouble,
  );

  /** `suggest(signal)` gives the words to offer, and `pick(word, signal)` puts one in. Both may fail. */
  constructor(anchor, { suggest, pick }) {
    this.#pick = pick;
    const { dir, lang } = anchor.closest(".output");
    Object.assign(this.#box, { dir, lang });
    anchor.closest(".card").append(this.#box);
    this.moveTo(anchor);
    this.#box.focus({ preventScroll: true });
    const { signal } = this.#open;
    const leave = (to) => to && !this.#box.contains(to) && this.close();
    this.#box.addEventListener("focusout", (event) => leave(event.relatedTarget), { signal });
    document.addEventListener("pointerdown", (event) => leave(event.target), { signal });
    for (const type of ["resize", "scroll"]) visualViewport.addEventListener(type, () => this.#place(), { signal });
    this.#suggesting.run(async (watch) => this.#offer(await suggest(watch.signal)));
  }

  get isOpen() {
    return !this.#open.signal.aborted;
  }

  moveTo(anchor) {
    this.#anchor = anchor;
    anchor.setAttribute("aria-expanded", "true");
    this.#place();
  }

  /** A word that was picked still goes in. */
  close() {
    if (!this.isOpen) return;
    this.#open.abort();
    this.#suggesting.cancel();
    this.#anchor.setAttribute("aria-expanded", "false");
    if (this.#box.contains(document.activeElement)) this.#anchor.focus();
    this.#box.remove();
  }

  #offer(words) {
    fill(this.#list, words.map(({ word, probability }) => weigh(element(
      "button", { class: "choice", "aria-current": `${word === this.#anchor.textContent}`, onclick: () => this.#choose(word) },
      element("bdi", {}, word),
      element("span", { class: "note", dir: "ltr" }, percent(probability)),
    ), probability)));
    this.#place();
    if (document.activeElement === this.#box) this.#stops()[0].focus({ preventScroll: true });
  }

  /** The picker stays until the word is in, so that a failure loses nothing that was typed. */
  #choose(word) {
    if (!word) return this.close();
    this.#box.ariaBusy = true;
    return this.#picking.run(({ signal }) => this.#pick(word, signal));
  }

  #report(trouble) {
    if (!this.isOpen) return notify(Picker, trouble);
    if (this.#trouble.contains(document.activeElement)) this.#box.focus();
    this.#box.ariaBusy = this.#picking.busy;
    if (trouble) this.#list.querySelector("p")?.remove();
    fill(this.#trouble, trouble && drawTrouble(trouble));
    return this.#place();
  }

  #stops() {
    return [...this.#list.querySelectorAll("button"), this.#own];
  }

  #onKey(event) {
    if (event.isComposing) return;
    const stops = this.#stops();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
    else if (event.key === "Escape") {
      this.#picking.cancel();
      this.close();
    } else if (event.key === "Enter" && event.target === this.#own) this.#choose(this.#own.value.trim());
    else {
      if (/^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey) this.#own.focus(); // just type
      return;
    }
    event.preventDefault();
  }

  /** Under the word, or over it where there is more room, and always within what is on the screen. */
  #place() {
    const { style } = this.#box;
    const screen = visualViewport; // a phone's keyboard takes from it
    const word = this.#anchor.getBoundingClientRect();
    const [above, below] = [word.top - screen.offsetTop, screen.offsetTop + screen.height - word.bottom];
    style.maxWidth = `${screen.width - 2 * GAP}px`;
    style.maxHeight = `${Math.min(Math.max(above, below), screen.height) - 2 * GAP}px`;
    const { width, height } = this.#box.getBoundingClientRect();
    const left = this.#box.dir === "rtl" ? word.right + 2 * GAP - width : word.left - 2 * GAP;
    const top = below >= Math.min(above, height + 2 * GAP) ? word.bottom + GAP : word.top - GAP - height;
    const within = (at, edge, room) => Math.max(edge + GAP, Math.min(at, edge + room - GAP));
    style.left = `${scrollX + within(left, screen.offsetLeft, screen.width - width)}px`;
    style.top = `${scrollY + within(top, screen.offsetTop, screen.height - height)}px`;
  }
}
