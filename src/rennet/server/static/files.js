// Files that are dropped on the page or chosen with the button.
import { address, call } from "./api.js";
import { byId, element, fill } from "./dom.js";

/** `shownModels()` gives the models to translate with. */
export function acceptFiles({ supportedFilesFormat, fileByteLimit, models }, shownModels) {
  let queue = Promise.resolve(); // one at a time, so that many files do not overfill the server

  function add(file, model) {
    const name = element("bdi", {}, file.name, models.length > 1 && ` (${model.name})`);
    const row = element("li", {}, name, element("span", { class: "note" }, " is being translated…"));
    byId("files").append(row);
    queue = queue.then(async () => {
      try {
        if (file.size > fileByteLimit) throw new Error(`The limit is ${fileByteLimit / 1e6} MB. Use rennet translate -i.`);
        const { translatedFileUrl } = await call("translate_file", { file, ...address(model) });
        const href = `download_file/${translatedFileUrl.split("/").pop()}`; // right behind a proxy too
        fill(row, element("a", { href, download: "" }, "Download ", name, ` in ${model.target.name}`));
      } catch (error) {
        fill(row, element("span", { class: "error" }, !error.message.includes(file.name) && [name, ": "], error.message));
      }
    });
  }

  const addAll = (files) => [...files].forEach((file) => shownModels().forEach((model) => add(file, model)));
  const input = byId("file");
  input.accept = supportedFilesFormat.join(",");
  input.onchange = () => {
    addAll(input.files);
    input.value = "";
  };
  byId("choose-file").onclick = () => input.click();
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      byId("drop").hidden = type !== "dragover";
      if (type === "drop") addAll(event.dataTransfer.files);
    });
  }
}
