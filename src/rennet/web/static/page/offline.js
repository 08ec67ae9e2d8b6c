// Keeping the page and its model on the device, with `service-worker.js`.

import { byId } from "./elements.js";

const SCRIPT = new URL("service-worker.js", location.href).href;

/** The page may also be under the worker of another site, further up on the same host. */
const isKept = () => navigator.serviceWorker?.controller?.scriptURL === SCRIPT;

/** The browser looks for a newer export on each visit. @param {() => void} replaced is called once there is one */
export function watchForUpdate(replaced) {
  if (isKept()) navigator.serviceWorker.oncontrollerchange = replaced;
}

/** The files that the page has loaded go into the cache, so that none is downloaded twice. @param {Files} files */
export async function keepOffline(files) {
  try {
    if (!isKept()) {
      const cache = await caches.open(`rennet ${new URL(".", location.href)}`);
      await Promise.all(
        Object.entries(files).map(([name, bytes]) => cache.put(name, new Response(bytes))),
      );
      await activated(await navigator.serviceWorker.register(SCRIPT));
    }
    // A page on the home screen may ask not to be cleared out when the phone is short of space.
    if (matchMedia("(display-mode: standalone)").matches) navigator.storage.persist();
    byId("offline").textContent =
      "It now works without a connection. Add it to your home screen from the browser’s menu.";
  } catch {
    byId("offline").textContent = "This browser cannot keep it for use without a connection.";
  }
}

/** @param {ServiceWorkerRegistration} registration */
const activated = ({ installing }) =>
  new Promise((resolve, reject) => {
    if (!installing) return resolve(null);
    installing.onstatechange = () => {
      if (installing.state === "activated") resolve(null);
      if (installing.state === "redundant") reject();
    };
  });
