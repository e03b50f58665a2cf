// Ratings that arrive by paste or by drop.

import { send } from "./channel.js";
import { isOpen } from "./dialogs.js";
import { byId, delegate, emit, on } from "./dom.js";
import { rate } from "./editor.js";
import { aim, focus, grid, hasFocus, selection } from "./grid.js";
import { expected } from "./pending.js";

const MAX_BYTES = 64 * 2 ** 20;
const upload = byId("upload"); // only the instructor's page has one

function importFile(file) {
  // The server refuses it too, but only a browser can do so before the upload.
  if (file.size > MAX_BYTES) return emit("notice", `“${file.name}” is too large. The limit is 64 MB.`);
  const carrier = new DataTransfer();
  carrier.items.add(file);
  upload.elements.file.files = carrier.files;
  upload.requestSubmit();
}

on("import", ({ detail }) => importFile(new File([detail], "Pasted ratings.txt")));

delegate("submit", "form[data-import]", (form, event) => {
  event.preventDefault();
  emit("import", form.elements.text.value);
});

on("paste", (event) => {
  const text = event.clipboardData.getData("text/plain");
  const block = /[\t\n]/.test(text.replace(/[\r\n]+$/, ""));
  const inEditor = event.target.closest?.("#editor");
  if (inEditor ? !block : event.target.closest?.("input:not([type=file]), textarea")) return;
  event.preventDefault();
  if (text && selection() && !isOpen()) {
    if (!aim()) return;
    focus();
    if (block) send({ kind: "paste", ...selection(), text, order: grid().dataset.order });
    else rate(selection(), text.trim());
  } else if (upload && text) emit("import", text);
  else if (upload && event.clipboardData.files.length) importFile(event.clipboardData.files[0]);
});

on("copy", (event) => {
  if (!hasFocus() || !selection()) return;
  event.preventDefault();
  event.clipboardData.setData("text/plain", expected(selection()).text);
});

on("dragover", (event) => {
  if (upload && event.dataTransfer.types.includes("Files")) event.preventDefault();
});

on("drop", (event) => {
  if (!upload || !event.dataTransfer.files.length || event.target.matches("input[type=file]")) return;
  event.preventDefault();
  importFile(event.dataTransfer.files[0]);
});
