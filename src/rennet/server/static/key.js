// The box for the API key.
import { byId } from "./dom.js";
import { recall, remember } from "./tab.js";

export const key = byId("key");
key.value ||= recall("key") ?? "";
key.addEventListener("input", () => remember("key", key.value));

export const lacksKey = (trouble) => trouble?.status === 403;

export function askForKey() {
  key.hidden = false; // the server may have been given a key since the page opened
  key.focus();
  key.select();
}

/** Trying again does not help a refused key, so such a trouble's button leads to the box. */
export const withKeyCure = (trouble) => (lacksKey(trouble) ? { ...trouble, retry: askForKey, cure: "Type the key" } : trouble);
