// Sets the page up: a panel for each model, all following the text area.
import { get } from "./api.js";
import { byId, element, fill } from "./dom.js";
import { draft } from "./draft.js";
import { acceptFiles } from "./files.js";
import { key } from "./key.js";
import { notify } from "./notices.js";
import { Panel } from "./panel.js";
import { layOut, source } from "./source.js";
import { recall, remember } from "./tab.js";
import { Task } from "./task.js";
import { length } from "./text.js";

source.value ||= draft.text;
layOut();
const settings = await new Promise((resolve) => {
  new Task((trouble) => notify("settings", trouble)).run(({ signal }) => get("frontend/settings", signal).then(resolve));
});
const panels = settings.models.map((model) => new Panel(model, settings));
let shown = [];
let timer;

function follow() {
  const edit = draft.edit(source.value, source.selectionEnd);
  for (const panel of panels) panel.follow(edit);
  layOut();
  const [size, limit] = [length(source.value), settings.exploreCharLimit];
  const note = `Past ${limit.toLocaleString("en")} characters, the translation is shown without a look inside.`;
  fill(byId("source-note"), limit < size && size <= settings.charLimit && note);
  clearTimeout(timer);
  timer = setTimeout(() => panels.forEach((panel) => panel.update()), settings.frontendTimeout);
}

function show(some) {
  shown = some;
  remember("models", shown.map(({ model }) => model.name));
  byId("board").classList.toggle("single", shown.length === 1);
  byId("board").style.setProperty("--panels", shown.length);
  const { code, name } = shown[0].model.source;
  byId("language").textContent = name;
  layOut(code);
  for (const [at, panel] of panels.entries()) {
    panel.node.hidden = !shown.includes(panel);
    byId("models").children[at].setAttribute("aria-pressed", !panel.node.hidden);
    panel.update();
  }
}

const readersOf = ({ code }) => panels.filter(({ model }) => model.source.code === code);

/** Models that read the same language stand side by side; one that reads another replaces them. */
function toggle(panel) {
  const readers = readersOf(panel.model.source);
  const toggled = readers.filter((each) => shown.includes(each) !== (each === panel));
  if (toggled.length) show(readers.includes(shown[0]) ? toggled : readers);
}

byId("board").append(...panels.map((panel) => panel.node));
fill(byId("models"), panels.map((panel) => {
  const { name, source: from, target: to } = panel.model;
  const title = `${from.name} to ${to.name}`;
  return element("button", { class: "button", title, onclick: () => toggle(panel) }, element("bdi", {}, name));
}));
byId("models").hidden = panels.length < 2;
key.hidden = !settings.keyRequired;
key.oninput = source.oninput = follow;
acceptFiles(settings, () => shown.map((panel) => panel.model));
follow();
const shownBefore = panels.filter(({ model }) => recall("models")?.includes(model.name));
show(shownBefore.length ? shownBefore : readersOf(settings.language.source));
