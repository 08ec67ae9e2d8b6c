// Sets the page up: a panel for each model, all following the text area.
import { call } from "./api.js";
import { byId, element, fill } from "./dom.js";
import { acceptFiles } from "./files.js";
import { Panel } from "./panel.js";
import { mark, source } from "./source.js";
import { length } from "./text.js";

const settings = await call("frontend/settings").catch((error) => {
  fill(byId("source-note"), error.message);
  throw error;
});
const panels = settings.models.map((model) => new Panel(model, settings));
const shown = () => panels.filter((panel) => !panel.node.hidden);
const update = () => panels.forEach((panel) => panel.update());

let timer;
function follow() {
  mark();
  const limit = settings.exploreCharLimit;
  const note = `Past ${limit.toLocaleString("en")} characters, the translation is shown without a look inside.`;
  fill(byId("source-note"), length(source.value) > limit && note);
  clearTimeout(timer);
  timer = setTimeout(update, settings.frontendTimeout);
}

function arrange() {
  const board = byId("board");
  board.classList.toggle("single", shown().length === 1);
  board.style.setProperty("--panels", shown().length);
  const { code, name } = shown()[0].model.source;
  byId("language").textContent = name;
  source.lang = byId("backdrop").lang = code;
  for (const [at, button] of [...byId("models").children].entries()) {
    button.setAttribute("aria-pressed", !panels[at].node.hidden);
  }
  update();
}

/** Models that read the same language stand side by side; one that reads another replaces them. */
function toggle(panel) {
  if (!panel.node.hidden) panel.node.hidden = shown().length > 1;
  else if (shown()[0].model.source.code === panel.model.source.code) panel.node.hidden = false;
  else showReadersOf(panel.model.source);
  arrange();
}

function showReadersOf({ code }) {
  for (const { node, model } of panels) node.hidden = model.source.code !== code;
}

byId("board").append(...panels.map((panel) => panel.node));
fill(byId("models"), panels.map((panel) => {
  const { name, source: from, target: to } = panel.model;
  const title = `${from.name} to ${to.name}`;
  return element("button", { class: "button", title, onclick: () => toggle(panel) }, element("bdi", {}, name));
}));
byId("models").hidden = panels.length < 2;
byId("key").hidden = !settings.keyRequired;
byId("key").oninput = source.oninput = follow;
acceptFiles(settings, () => shown().map((panel) => panel.model));
showReadersOf(settings.language.source);
arrange();
follow();
