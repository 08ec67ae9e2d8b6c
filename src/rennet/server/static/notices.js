// Failures that have no place of their own. They stay at the top of the screen until they are over.
import { byId, element, fill } from "./dom.js";

const troubles = new Map(); // by whoever reported it

/** Show `owner`'s trouble, which has a `message` and may have a `retry`, named by its `cure`. Null takes it away. */
export function notify(owner, trouble) {
  if (trouble) troubles.set(owner, trouble);
  else if (!troubles.delete(owner)) return;
  const all = [...troubles.values()];
  const messages = new Set(all.map(({ message }) => message)); // several models often fail alike
  fill(byId("notices"), [...messages].map((message) => {
    const alike = all.filter((each) => each.message === message && each.retry);
    return drawTrouble({ ...alike[0], message, retry: alike.length > 0 && (() => alike.forEach(({ retry }) => retry())) });
  }));
}

export function drawTrouble({ message, retry, cure = "Try again" }) {
  const button = retry && element("button", { class: "button", type: "button", onclick: retry }, cure);
  return element("div", { class: "trouble" }, element("span", { class: "error" }, message), button);
}

// A phone's keyboard slides the visible part of the page away from the top of the window.
visualViewport.addEventListener("scroll", () => byId("notices").style.setProperty("--slid", `${visualViewport.offsetTop}px`));
