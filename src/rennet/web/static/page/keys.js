// The source language's special letters, as keys.

import { byId, make } from "./elements.js";

/** @param {string[]} letters @param {HTMLTextAreaElement} source */
export function showKeys(letters, source, capitals = false) {
  const keys = letters.map((small) => {
    const letter = capitals ? capital(small) : small;
    return key(letter.replace(/\p{M}/u, "◌$&"), () => {
      source.setRangeText(letter, source.selectionStart, source.selectionEnd, "end");
      source.dispatchEvent(new Event("input"));
      source.focus();
      if (capitals) showKeys(letters, source);
    });
  });
  const shift = key("⇧", () => {
    const hadFocus = document.activeElement === shift;
    showKeys(letters, source, !capitals);
    if (hadFocus) byId("keys").querySelector("button")?.focus();
  });
  shift.setAttribute("aria-label", "Capital letters");
  shift.setAttribute("aria-pressed", String(capitals));
  byId("keys").replaceChildren(
    ...(letters.some((each) => capital(each) !== each) ? [shift] : []),
    ...keys,
  );
}

/** ß has none of its own. @param {string} letter */
const capital = (letter) =>
  letter.toUpperCase().length === letter.length ? letter.toUpperCase() : letter;

/** @param {string} label @param {() => void} press */
function key(label, press) {
  const button = make("button", {}, label);
  button.onmousedown = (event) => event.preventDefault(); // the phone's own keyboard stays up
  button.onclick = press;
  return button;
}
