// What the pages remember. Users' text is confidential, so it is kept for this tab alone.
import { notify } from "./notices.js";

const PREFIX = `rennet ${new URL(".", location).pathname} `; // a proxy may hold several servers
const NOT_KEPT = { message: "The browser has no room to keep your work, so a reload would lose it." };

export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + name));
  } catch { // the browser forbids storage
    return null;
  }
}

export function remember(name, value) {
  try {
    sessionStorage.removeItem(PREFIX + name); // so that a failure leaves no older value behind
    sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
    notify(name, null);
  } catch {
    notify(name, NOT_KEPT);
  }
}
