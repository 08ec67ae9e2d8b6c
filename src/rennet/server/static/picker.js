// The list that opens under a word: what else the model would write there, or the user's own word.
import { element, percent, weigh } from "./dom.js";

let closeOpen = () => {};
export const closePicker = () => closeOpen();

export function openPicker(anchor, choices, pick) {
  closePicker();
  const close = () => {
    closeOpen = () => {};
    box.removeEventListener("focusout", onLeave);
    document.removeEventListener("pointerdown", onLeave);
    anchor.setAttribute("aria-expanded", "false");
    if (box.contains(document.activeElement)) anchor.focus();
    box.remove();
  };
  const onLeave = (event) => {
    const next = event.type === "focusout" ? event.relatedTarget : event.target;
    if (next && !box.contains(next)) close();
  };
  const choose = (word) => {
    close();
    if (word) pick(word);
  };
  const buttons = choices.map(({ word, probability }) => weigh(element(
    "button", { class: "choice", "aria-current": `${word === anchor.textContent}`, onclick: () => choose(word) },
    element("bdi", {}, word),
    element("span", { class: "note" }, percent(probability)),
  ), probability));
  const own = element("input", { placeholder: "Your own word", "aria-label": "Your own word", dir: "auto", autocapitalize: "off" });
  const stops = [...buttons, own];
  const onkeydown = (event) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
    else if (event.key === "Escape") close();
    else if (event.key === "Enter" && event.target === own) choose(own.value.trim());
    else {
      if (/^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey) own.focus(); // just type
      return;
    }
    event.preventDefault();
  };
  const box = element("div", { class: "picker", role: "dialog", "aria-label": "Another word here", onkeydown }, stops);
  anchor.closest(".card").append(box);
  place(box, anchor);
  anchor.setAttribute("aria-expanded", "true");
  box.addEventListener("focusout", onLeave);
  document.addEventListener("pointerdown", onLeave);
  closeOpen = close;
  stops[0].focus();
}

function place(box, anchor) {
  const { left, bottom } = anchor.getBoundingClientRect();
  const furthest = document.documentElement.clientWidth - box.offsetWidth - 8;
  box.style.left = `${scrollX + Math.max(8, Math.min(left - 14, furthest))}px`;
  box.style.top = `${scrollY + bottom + 8}px`;
}
