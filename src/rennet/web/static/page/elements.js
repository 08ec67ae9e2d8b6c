// Finding and making the page's elements. Text only ever goes in as text.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** For the font, the direction and a screen reader's voice. @param {HTMLElement} element @param {Language} language */
export const writtenIn = (element, { tag, dir }) => Object.assign(element, { lang: tag, dir });
