// Serves the page from the device. A newer export takes its place only once all of it has arrived.

/** `web/site.py` writes this. Each file has a checksum, or "" if a host may rewrite it.
 * @type {{ version: string, files: Record<string, string> }} */
const { version, files } = /** @type {any} */ (self).EXPORT;
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const CACHE = `rennet ${scope}`; // a host may have several translators
const PAGE = `${scope}index.html`;

/** The page goes in last, and it names the model's files, so until then the old one is whole. */
async function install() {
  const cache = await caches.open(CACHE);
  for (const [name, integrity] of Object.entries(files)) {
    if (!(integrity && (await cache.match(name))))
      await cache.add(new Request(name, { integrity, cache: "no-cache" }));
  }
  const page = await (await fetch(PAGE, { cache: "no-cache" })).text();
  if (!page.includes(version)) throw new Error("The host still has the page of another export.");
  await cache.put(PAGE, new Response(page, { headers: { "Content-Type": "text/html" } }));
  await worker.skipWaiting();
}

async function activate() {
  const cache = await caches.open(CACHE);
  for (const { url } of await cache.keys()) {
    if (url !== PAGE && !(url.slice(scope.length) in files)) await cache.delete(url);
  }
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const [address] = request.url.split(/[?#]/);
  return (
    (await caches.match(address === scope ? PAGE : address, { cacheName: CACHE })) ?? fetch(request)
  );
}

worker.oninstall = (event) => event.waitUntil(install());
worker.onactivate = (event) => event.waitUntil(activate());
worker.onfetch = (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(scope))
    event.respondWith(answer(event.request));
};
