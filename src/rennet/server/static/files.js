// Files that are dropped on the page or chosen with the button.
import { byId } from "./dom.js";
import { key } from "./key.js";
import { Upload } from "./upload.js";

/** `shownModels()` gives the models to translate with. */
export function acceptFiles(settings, shownModels) {
  const uploads = [];

  function add(files) {
    const added = files.flatMap((file) => shownModels().map((model) => new Upload(file, model, settings)));
    uploads.push(...added);
    byId("files").append(...added.map((upload) => upload.node));
    for (const upload of added) upload.start();
    for (const upload of [added.at(-1), added[0]]) upload?.reveal();
  }

  const input = byId("file");
  input.accept = settings.supportedFilesFormat.join(",");
  input.onchange = () => {
    add([...input.files].map((file) => ({ file })));
    input.value = "";
  };
  byId("choose-file").onclick = () => input.click();
  key.addEventListener("input", () => uploads.forEach((upload) => upload.clearKeyError()));
  key.addEventListener("keydown", (event) => event.key === "Enter" && uploads.forEach((upload) => upload.useKey()));
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      byId("drop").hidden = type !== "dragover";
      if (type !== "drop") return;
      const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
      add(items.map((item) => ({ file: item.getAsFile(), isFolder: item.webkitGetAsEntry()?.isDirectory })));
    });
  }
}
