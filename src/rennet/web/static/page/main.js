// The page: it loads the model into a worker, and has the latest text translated.

import { byId, writtenIn } from "./elements.js";
import { loadFiles } from "./files.js";
import { showKeys } from "./keys.js";
import { keepOffline, watchForUpdate } from "./offline.js";
import { copyOutput, showDraft } from "./output.js";

const MOST_CHARACTERS = 5000;
const TOO_OLD = "This browser is too old for the translator. Update it, or try another.";

/** @type {Description} */
const description = JSON.parse(byId("description").textContent ?? "");
const { directions } = description;
const source = /** @type {HTMLTextAreaElement} */ (byId("source"));
const isHosted = Boolean(byId("offline"));
let direction = 0;
/** It is there once the model is open. @type {Worker | undefined} */
let worker;
let busy = false;

/** @param {string} message */
function tell(message) {
  byId("status").textContent = message;
}

/** @param {Worker} to @param {object} message @returns {Promise<Draft>} */
const ask = (to, message) =>
  new Promise((resolve, reject) => {
    to.onmessage = ({ data }) => (data.draft ? resolve(data.draft) : reject(new Error(data.error)));
    to.onerror = () => reject(new Error(TOO_OLD));
    to.postMessage(message);
  });

/** One text is under way at a time. What was typed meanwhile is translated next. */
async function translate() {
  if (busy || !worker) return;
  const asked = { direction, text: source.value };
  if (asked.text.length > MOST_CHARACTERS) {
    showDraft(null);
    return tell(
      `This is over ${MOST_CHARACTERS.toLocaleString("en")} characters. Translate a part at a time.`,
    );
  }
  busy = true;
  byId("output").setAttribute("aria-busy", "true");
  const slow = setTimeout(tell, 500, "Translating…");
  const draft = await ask(worker, asked).catch(console.error);
  clearTimeout(slow);
  busy = false;
  tell(draft ? "" : "This text could not be translated. Try another.");
  if (asked.direction === direction) showDraft(draft ?? null);
  byId("output").setAttribute("aria-busy", "false");
  if (asked.direction !== direction || asked.text !== source.value) translate();
}

function showDirection() {
  const { source: from, target: to, keys } = directions[direction];
  writtenIn(byId("from"), from).textContent = from.name || "Text";
  writtenIn(byId("to"), to).textContent = to.name || "Translation";
  for (const id of ["source", "origin"]) writtenIn(byId(id), from);
  writtenIn(byId("output"), to);
  showKeys(keys, source);
}

/** The translation becomes the text to translate. */
function swap() {
  direction = (direction + 1) % directions.length;
  source.value = byId("output").textContent || source.value;
  showDraft(null);
  showDirection();
  translate();
}

async function open() {
  const progress = /** @type {HTMLProgressElement} */ (byId("progress"));
  if (!window.DecompressionStream) throw new Error(TOO_OLD);
  const files = await loadFiles(description, (share) => (progress.value = share)).catch(() => {
    throw new Error(
      location.protocol === "file:"
        ? "This page needs a web host. The file that works on its own is translator.html."
        : "The translator could not be loaded. Check the connection, and load the page again.",
    );
  });
  const script = new Blob([byId("worker").textContent ?? ""], { type: "text/javascript" });
  const started = new Worker(URL.createObjectURL(script));
  await ask(started, { directions, files, direction, text: "" });
  worker = started;
  translate();
  if (isHosted) keepOffline(files);
}

source.oninput = translate;
byId("swap").hidden = directions.length < 2;
byId("swap").onclick = swap;
byId("copy").onclick = copyOutput;
byId("clear").onclick = () => {
  source.value = "";
  source.focus();
  translate();
};
showDirection();
if (isHosted) watchForUpdate(() => source.value || location.reload());
open()
  .catch((error) => tell(error.message))
  .finally(() => (byId("progress").hidden = true));
