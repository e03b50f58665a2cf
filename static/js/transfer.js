// Ratings that arrive by paste or by drop.

import { send } from "./channel.js";
import { complain, isOpen } from "./dialogs.js";
import { byId, delegate, emit, on } from "./dom.js";
import { rate } from "./editor.js";
import { aim, focus, grid, hasFocus, selection } from "./grid.js";
import { expected } from "./pending.js";

const upload = byId("upload"); // only the instructor's page has one

function importFiles(files) {
  // The server refuses it too, but only a browser can do so before the upload.
  const most = Number(upload.dataset.megabytes);
  if (files.reduce((bytes, file) => bytes + file.size, 0) > most * 2 ** 20) {
    return complain(`“${files[0].name}” is too large. The limit is ${most} MB.`);
  }
  const carrier = new DataTransfer();
  for (const file of files) carrier.items.add(file);
  upload.elements.file.files = carrier.files;
  upload.requestSubmit();
}

// A file input reports only a change, so it lets go of its file in case the same one is chosen again, corrected.
on("htmx:config:request", ({ detail: { ctx } }) => {
  for (const input of ctx.sourceElement.querySelectorAll("input[type=file]")) input.value = "";
});

// After a request that got no answer, the preview's controls may show a choice that the server does not have.
on("htmx:after:request", ({ detail: { ctx } }) => {
  const form = ctx.sourceElement.closest("#preview");
  if (form && ctx.sourceElement.id !== "import-save" && ctx.response.status === 204) form.elements.missed.value = "yes";
});

on("import", ({ detail }) => importFiles([new File([detail], "Pasted ratings.txt")]));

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
  else if (upload && event.clipboardData.files.length) importFiles([...event.clipboardData.files]);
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
  if (!upload || !event.dataTransfer.files.length) return;
  const folder = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).find((entry) => entry?.isDirectory);
  if (!folder && event.target.matches("input[type=file]")) return;
  event.preventDefault();
  if (folder) complain(`“${folder.name}” is a folder. Open it and drop the file with the ratings, and any of titles.`);
  else importFiles([...event.dataTransfer.files]);
});
