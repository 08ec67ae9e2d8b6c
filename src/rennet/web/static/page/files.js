// The model's files: from inside the page, or else from beside it.

/** @param {Description} description @param {(share: number) => void} progress @returns {Promise<Files>} */
export async function loadFiles({ files }, progress) {
  const total = Object.values(files).reduce((bytes, each) => bytes + each);
  let done = 0;
  const loading = Object.entries(files).map(async ([name, size]) => {
    const inside = document.getElementById(name)?.textContent;
    return [
      name,
      inside
        ? decoded(inside)
        : await fetched(name, size, (bytes) => progress((done += bytes) / total)),
    ];
  });
  return Object.fromEntries(await Promise.all(loading));
}

/** @param {string} base64 */
function decoded(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let n = 0; n < bytes.length; n++) bytes[n] = text.charCodeAt(n);
  return bytes;
}

/** @param {string} name @param {number} size @param {(bytes: number) => void} arrived */
async function fetched(name, size, arrived) {
  const { ok, body } = await fetch(name);
  const [reader, bytes] = [ok && body?.getReader(), new Uint8Array(size)];
  let at = 0;
  for (let chunk; reader && (chunk = (await reader.read()).value); at += chunk.length) {
    bytes.set(chunk, at);
    arrived(chunk.length);
  }
  if (at !== size) throw new Error(`${name} is missing or cut off.`);
  return bytes;
}
