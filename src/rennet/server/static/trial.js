// The form that tries one call of the reference, with the curl line that makes the same request.
import { reach, save } from "./api.js";
import { curlLine } from "./curl.js";
import { copy, element, fill } from "./dom.js";
import { drawTrouble } from "./notices.js";
import { Task } from "./task.js";

/** `examples` has values, by a field's name, in place of the description's own. */
export function drawTrial(operation, examples) {
  const line = element("pre", { class: "curl", tabindex: 0 });
  const copier = element("button", { class: "button", type: "button", onclick: () => copy(line, copier) });
  const output = element("div", { class: "reply", role: "status" });
  const show = (content) => fill(output, content).scrollIntoView({ block: "nearest" });
  const task = new Task((trouble) => trouble && show(drawTrouble(trouble)));
  const oninput = () => {
    line.textContent = curlLine(requestOf(operation, form));
    copier.textContent = "Copy the curl line";
  };
  const onsubmit = (event) => {
    event.preventDefault();
    task.run(async ({ signal }) => {
      fill(output, element("p", { class: "note" }, "Waiting for the reply…"));
      show(element("pre", { tabindex: 0 }, await send(requestOf(operation, form), signal)));
    });
  };
  const buttons = element("div", { class: "chips" }, element("button", { class: "button" }, "Send"), copier);
  const fields = operation.fields.map((field) => drawField(field, examples));
  const form = element("form", { oninput, onsubmit, autocomplete: "off" }, fields, line, buttons);
  oninput();
  return [form, output];
}

function drawField({ name, schema, shape, required }, examples) {
  const type = schema.format === "binary" ? "file" : "text";
  const value = examples[name] ?? schema.examples?.[0];
  return element(
    "label", { class: "field" },
    element("code", {}, name),
    element("span", { class: "note" }, `${shape}${required ? ", required" : ""}. ${schema.description ?? ""}`),
    element("input", { name, type, required, dir: "auto", value, placeholder: schema.default }),
  );
}

function requestOf({ method, path, media, saves }, form) {
  const data = new FormData(form);
  // A whole link may be pasted where only its last part is asked for.
  const filled = path.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(data.get(name).trim().split("/").pop() || name.toUpperCase()));
  const fields = [...data].filter(([name, value]) => value !== "" && !path.includes(`{${name}}`));
  return { method, url: new URL(`.${filled}`, location).href, fields, multipart: media.includes("multipart/form-data"), saves };
}

/** The reply's status and its text. */
async function send({ method, url, fields, multipart, saves }, signal) {
  const body = multipart ? new FormData() : new URLSearchParams();
  for (const [name, value] of fields) body.append(name, value);
  const reply = await (method === "get" ? reach(`${url}?${body}`, { signal }) : reach(url, { method, body, signal }));
  if (saves && reply.ok) return `${reply.status}\nSaved as ${await save(reply)}`;
  const json = reply.headers.get("content-type") === "application/json";
  return `${reply.status}\n${json ? JSON.stringify(await reply.json(), null, 2) : await reply.text()}`;
}
