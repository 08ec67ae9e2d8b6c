// Calls to the server. Each throws an error whose message is for the user.
import { element } from "./dom.js";

const refusal = (message, status) => Object.assign(new Error(message), { status });

function noAnswer() {
  throw new Error("The server does not answer. Is rennet serve still running?");
}

/** The server's reply, whatever its status. */
export const reach = (url, options) => fetch(url, options).catch(noAnswer);

/** The server's reply, if it is not a refusal. */
export async function request(url, options) {
  const reply = await reach(url, options);
  if (reply.ok) return reply;
  const { error } = await reply.json().catch(() => ({}));
  throw refusal(error ?? `The server answered ${reply.status}.`, reply.status);
}

export const get = async (path, signal) => (await request(path, { signal })).json().catch(noAnswer);

export async function post(path, fields, signal) {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(fields), signal })).json().catch(noAnswer);
}

/** Send a file, pass on each { done, total } that comes back, and give the reply that follows them. */
export async function postFile(fields, signal, onProgress) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  const reply = await request("translate_file", { method: "POST", headers: { Accept: "application/x-ndjson" }, body, signal });
  for await (const line of linesOf(reply)) {
    const news = JSON.parse(line);
    if (news.error) throw refusal(news.error);
    if (news.translatedFileUrl) return news;
    onProgress(news);
  }
  return noAnswer();
}

async function* linesOf(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { done, value } = await reader.read().catch(noAnswer);
    if (done) break;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    yield* lines;
  }
  if (rest) yield rest;
}

/** Have the browser save a reply under the name that the server gave it, and give that name. */
export async function save(reply) {
  const header = reply.headers.get("content-disposition") ?? "";
  const [, escaped = "translation"] = header.match(/filename(?:\*=utf-8''|=")([^";]+)/i) ?? [];
  const name = decodeURIComponent(escaped);
  const href = URL.createObjectURL(await reply.blob().catch(noAnswer));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return name;
}

/** The fields that address a model in LibreTranslate's calls. */
export const address = (model) => ({ model: model.name, source: model.source.code, target: model.target.code });
