// Draws the server's OpenAPI description, with a form to try each call.
import { get } from "./api.js";
import { byId, element, fill } from "./dom.js";
import { notify } from "./notices.js";
import { operationsOf } from "./schema.js";
import { recall, remember } from "./tab.js";
import { Task } from "./task.js";
import { drawTrial } from "./trial.js";

const KEY_FIELDS = "[name=api_key], [name=key]";

/** Values that this server accepts. The description's own sentence is French, and suits no other model. */
function examplesFor({ language: { source, target } }) {
  const key = recall("key");
  const text = source.code.match(/^fra?(?![a-z])/i) ? {} : { q: "1, 2, 3", prefix: "" };
  return { source: source.code, target: target.code, langpair: `${source.code}|${target.code}`, key, api_key: key, ...text };
}

function drawOperation(operation, examples) {
  const { method, path, description, media, replies } = operation;
  return element(
    "details", { class: "card" },
    element(
      "summary", {},
      element("code", {}, element("span", { class: "method" }, method.toUpperCase()), ` ${path}`),
      element("span", { class: "note" }, description),
    ),
    element("h3", {}, "Request ", element("span", { class: "note" }, media.join(" or "))),
    drawTrial(operation, examples),
    replies.map((reply) => [
      element("h3", {}, `${reply.status} `, element("span", { class: "note" }, reply.description)),
      reply.shape && element("pre", { tabindex: 0 }, reply.shape),
    ]),
  );
}

/** A key that is typed for one call serves them all, and the other page too. */
function shareKey({ target }) {
  if (!target.matches(KEY_FIELDS)) return;
  remember("key", target.value);
  for (const field of document.querySelectorAll(KEY_FIELDS)) {
    if (field === target) continue;
    field.value = target.value;
    field.form.dispatchEvent(new Event("input"));
  }
}

byId("reference").addEventListener("input", shareKey);
new Task((trouble) => notify("reference", trouble)).run(async ({ signal }) => {
  const [api, settings] = await Promise.all([get("openapi.json", signal), get("frontend/settings", signal)]);
  const [operations, examples] = [operationsOf(api), examplesFor(settings)];
  fill(
    byId("reference"),
    element("p", {}, `${api.info.description} Version ${api.info.version}.`),
    [...new Set(operations.map((each) => each.subject))].map((subject) => [
      element("h2", {}, subject),
      operations.filter((each) => each.subject === subject).map((each) => drawOperation(each, examples)),
    ]),
  );
});
