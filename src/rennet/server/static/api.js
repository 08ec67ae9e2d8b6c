// Calls to the server.
import { byId } from "./dom.js";

/** The reply to a GET, or to a POST of `fields`. Throws an error whose message is for the user. */
export async function call(path, fields) {
  let reply;
  try {
    reply = await fetch(path, fields && post({ ...fields, api_key: byId("key").value }));
  } catch {
    throw new Error("The server does not answer. Is rennet serve still running?");
  }
  const body = await reply.json().catch(() => ({}));
  if (!reply.ok) throw new Error(body.error ?? `The server answered ${reply.status}.`);
  return body;
}

function post(fields) {
  if (!fields.file) {
    return { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  }
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  return { method: "POST", body };
}

/** The fields that address a model in LibreTranslate's calls. */
export const address = (model) => ({ model: model.name, source: model.source.code, target: model.target.code });
