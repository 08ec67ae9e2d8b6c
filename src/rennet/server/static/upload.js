// One file on its way through one model, and the row that shows how far it is.
import { address, postFile, request, save } from "./api.js";
import { element, fill } from "./dom.js";
import { askForKey, key, lacksKey } from "./key.js";
import { hopeless, Task } from "./task.js";

const ENCODINGS = {
  "": "UTF-8", "windows-1252": "Western European", "windows-1250": "Central European", "iso-8859-2": "Central European",
  "windows-1257": "Baltic", "windows-1251": "Cyrillic", "koi8-r": "Cyrillic", "windows-1253": "Greek",
  "windows-1254": "Turkish", "windows-1255": "Hebrew", "windows-1256": "Arabic", "windows-874": "Thai",
  "windows-1258": "Vietnamese", gb18030: "Simplified Chinese", big5: "Traditional Chinese", shift_jis: "Japanese",
  "euc-jp": "Japanese", "euc-kr": "Korean", macintosh: "Mac Roman", "utf-16le": "Unicode", "utf-16be": "Unicode",
};
const count = (number) => number.toLocaleString("en");

let queue = Promise.resolve(); // one at a time, so that many files do not overfill the server

export class Upload {
  // `running` is set from joining the queue to the end. `note` and `progress` say how far it is,
  // `href` is the result, and `trouble` is the task's.
  #state = {};
  #task = new Task((trouble) => this.#report(trouble));
  #given;
  #model;
  #settings;
  #title = element("span", { class: "title" });
  #status = element("span", { class: "status" });
  #progress = element("progress", { "aria-label": "Translated so far" });
  #encoding = element("select", { onchange: () => this.start() }, Object.entries(ENCODINGS).map(([value, about]) =>
    element("option", { value }, value ? `${about} (${value})` : about)));
  #encodingField = element("label", { class: "note" }, "Encoding ", this.#encoding);
  #action = element("button", { class: "button", onclick: () => this.#nextStep().take() });
  #remove = element("button", { class: "button", "aria-label": "Remove from the list", onclick: () => this.#leave() }, "×");
  node = element("li", {}, this.#title, this.#action, this.#remove, this.#status, this.#progress, this.#encodingField);

  /** `given` has the `file`, and `isFolder`. */
  constructor(given, model, settings) {
    [this.#given, this.#model, this.#settings] = [given, model, settings];
  }

  start() {
    const running = Symbol("this turn in the queue");
    this.#task.cancel();
    this.#draw({ running, note: "Waiting for its turn…", progress: 0 });
    queue = queue.then(() => this.#state.running === running && this.#task.run((watch) => this.#translate(running, watch)));
  }

  reveal() {
    this.node.scrollIntoView({ block: "nearest" });
  }

  clearKeyError() {
    if (lacksKey(this.#state.trouble)) this.#draw({ note: "Not translated yet. Press Enter after the key.", needsKey: true });
  }

  useKey() {
    if (this.#state.needsKey || lacksKey(this.#state.trouble)) this.start();
  }

  async #translate(running, { signal, heard }) {
    this.#draw({ running, note: "Translating…" });
    const fields = { file: await this.#read(), encoding: this.#encoding.value, api_key: key.value, ...address(this.#model) };
    const { translatedFileUrl, translatedEntries: entries, skippedEntries: skipped, doubtfulEntries: doubtful } = await postFile(fields, signal, ({ done, total }) => {
      heard();
      if (total) this.#draw({ running, note: `Translating… ${count(done)} of ${count(total)}`, progress: done / total });
    });
    const more = (skipped ? `, ${count(skipped)} skipped` : "") + (doubtful ? `, ${count(doubtful)} to check first` : "");
    const note = `${count(entries)} ${entries === 1 ? "entry" : "entries"} translated${more}`;
    this.#draw({
      href: `download_file/${translatedFileUrl.split("/").pop()}`, // right behind a proxy too
      note: entries || skipped ? `${note}.` : `${note}: the file has no text, or all of it has a translation already.`,
    });
  }

  /** The file is read first, because `fetch` fails on an unreadable one just as on a dead server. */
  async #read() {
    const [{ file, isFolder }, limit] = [this.#given, this.#settings.fileByteLimit];
    if (isFolder) throw hopeless("This is a folder. Open it, and drop the files that are in it.");
    if (file.size > limit) throw hopeless(`The file is over the limit of ${limit / 1e6} MB. Use rennet translate -i.`);
    const bytes = await file.arrayBuffer().catch(() => {
      throw hopeless("The file cannot be read. If it was changed or moved, drop it again.");
    });
    return new File([bytes], file.name);
  }

  /** The page fetches the result itself, because a browser tells it nothing of a dead link. */
  #download(event) {
    event.preventDefault();
    this.#task.run(async ({ signal }) => save(await request(this.#state.href, { signal })));
  }

  #nextStep() {
    if (this.#state.running) return { label: "Cancel", take: () => this.#cancel() };
    if (lacksKey(this.#state.trouble)) return { label: "Type the key", take: askForKey };
    return { label: "Try again", take: () => this.start() };
  }

  #cancel() {
    this.#task.cancel();
    this.#draw({ note: "Cancelled." });
  }

  #leave() {
    this.#cancel();
    this.node.remove();
  }

  #report(trouble) {
    if (!trouble && !this.#state.trouble) return;
    const { running, href } = this.#state;
    this.#draw({ ...this.#state, trouble, running: this.#task.busy && running, href: trouble?.status !== 404 && href });
    if (trouble) this.reveal();
  }

  #draw(state) {
    const { running, note, progress, href, trouble } = state;
    if (!href || href !== this.#state.href) this.#drawTitle(href);
    this.#state = state;
    fill(this.#status, trouble ? element("span", { class: "error" }, trouble.message) : element("span", { class: "note" }, note));
    this.#progress.hidden = !running;
    if (progress === undefined) this.#progress.removeAttribute("value");
    else this.#progress.value = progress;
    this.#action.textContent = this.#nextStep().label;
    this.node.ariaBusy = Boolean(running) && !trouble; // a screen reader need not hear each step
    this.#action.hidden = trouble ? !trouble.retry : Boolean(href);
    this.#remove.hidden = Boolean(running);
    this.#encodingField.hidden = !this.#encoding.value && !/encoding/i.test(trouble?.message ?? "");
  }

  #drawTitle(href) {
    const [{ name, target }, several] = [this.#model, this.#settings.models.length > 1];
    const title = [element("bdi", {}, this.#given.file.name), several && [" (", element("bdi", {}, name), ")"]];
    const onclick = (event) => this.#download(event);
    fill(this.#title, href ? element("a", { href, onclick }, "Download ", title, ` in ${target.name}`) : title);
  }
}
