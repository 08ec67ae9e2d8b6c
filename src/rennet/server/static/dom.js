// Every node is made here, from text and never from markup, so users' text stays text.

/** An element. Attributes named "on…" are listeners; false and null ones are left out. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  return fill(node, ...children);
}

/** Replace a node's children. Lists are flattened; false and null are left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return node;
}

/** Give a node a number from 0 to 1 for the style sheet to draw. */
export function weigh(node, weight) {
  node.style.setProperty("--weight", weight);
  return node;
}

export const byId = (id) => document.getElementById(id);

export const percent = (share) => (share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

/** Put a node's text on the clipboard, and say so on the button that asked for it. */
export async function copy(node, button) {
  try {
    await navigator.clipboard.writeText(node.textContent);
    button.textContent = "Copied";
  } catch { // browsers keep the clipboard from pages on plain HTTP, except on loopback
    getSelection().selectAllChildren(node);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  }
}
