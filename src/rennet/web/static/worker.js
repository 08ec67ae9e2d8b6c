// Translates away from the page, so that typing never waits. It answers one message at a time.

import { Translator } from "./translate/translator.js";

/** @type {Translator} */
let translator;

/** @param {MessageEvent<{ directions?: Direction[], files?: Files, direction: number, text: string }>} event */
self.onmessage = async ({ data: { directions, files, direction, text } }) => {
  if (directions && files) translator = new Translator(directions, files);
  try {
    self.postMessage({ draft: await translator.translate(direction, text) });
  } catch (error) {
    self.postMessage({ error: String(error) });
  }
};
