// Draws the server's OpenAPI description, with a form to try each call.
import { byId, element, fill } from "./dom.js";

const api = await (await fetch("openapi.json")).json();

const resolve = (schema) => (schema.$ref ? api.components.schemas[schema.$ref.split("/").pop()] : schema);

/** A schema as one would write its type. */
function shape(reference, indent = "") {
  const schema = resolve(reference);
  if (schema.anyOf) {
    const kinds = schema.anyOf.filter((each) => each.type !== "null");
    return kinds.map((each) => shape(each, indent)).join(" | ");
  }
  if (schema.enum) return schema.enum.join(" | ");
  if (schema.items) return `[${shape(schema.items, indent)}]`;
  if (!schema.properties) return schema.format === "binary" ? "file" : schema.type;
  const lines = Object.entries(schema.properties).map(([name, field]) => {
    const remark = field.description ? `  // ${field.description}` : "";
    return `${indent}  ${name}: ${shape(field, `${indent}  `)}${remark}\n`;
  });
  return `{\n${lines.join("")}${indent}}`;
}

function fieldsOf(operation) {
  const [body] = Object.values(operation.requestBody?.content ?? {});
  if (!body) return operation.parameters ?? [];
  const { properties, required } = resolve(body.schema);
  return Object.entries(properties).map(([name, schema]) => ({ name, schema, required: required.includes(name) }));
}

function drawField({ name, schema, required }) {
  const type = schema.format === "binary" ? "file" : "text";
  const about = `${shape(schema)}${required ? ", required" : ""}. ${schema.description ?? ""}`;
  return element(
    "label", { class: "field" },
    element("code", {}, name),
    element("span", { class: "note" }, about),
    element("input", { name, type, required, dir: "auto", value: schema.examples?.[0], placeholder: schema.default }),
  );
}

async function call(method, path, form) {
  const data = new FormData(form);
  const filled = `.${path.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(data.get(name)))}`;
  try {
    const reply = await (method === "get"
      ? fetch(`${filled}?${new URLSearchParams(data)}`)
      : fetch(filled, { method, body: data }));
    const json = reply.headers.get("content-type") === "application/json";
    return `${reply.status}\n${json ? JSON.stringify(await reply.json(), null, 2) : await reply.text()}`;
  } catch {
    return "The server does not answer.";
  }
}

function drawOperation({ path, method, operation }) {
  const output = element("pre", { hidden: "", role: "status", tabindex: 0 });
  const onsubmit = async (event) => {
    event.preventDefault();
    output.textContent = await call(method, path, event.target);
    output.hidden = false;
  };
  const media = Object.keys(operation.requestBody?.content ?? {});
  const replies = Object.entries(operation.responses).map(([status, { description, content }]) => {
    const schema = content?.["application/json"]?.schema;
    return [
      element("h3", {}, `${status} `, element("span", { class: "note" }, description)),
      schema && element("pre", { tabindex: 0 }, shape(schema)),
    ];
  });
  return element(
    "details", { class: "card" },
    element(
      "summary", {},
      element("code", {}, element("span", { class: "method" }, method.toUpperCase()), ` ${path}`),
      element("span", { class: "note" }, operation.description),
    ),
    element("h3", {}, "Request ", element("span", { class: "note" }, media.join(" or "))),
    element("form", { onsubmit }, fieldsOf(operation).map(drawField), element("button", { class: "button" }, "Send")),
    output,
    replies,
  );
}

const operations = Object.entries(api.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ path, method, operation })));
const subjects = [...new Set(operations.map((each) => each.operation.tags[0]))];
fill(
  byId("reference"),
  element("p", {}, `${api.info.description} Version ${api.info.version}.`),
  subjects.map((subject) => [
    element("h2", {}, subject),
    operations.filter((each) => each.operation.tags[0] === subject).map(drawOperation),
  ]),
);
