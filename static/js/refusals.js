// The note that says which edits the server refused. It stays until it is dismissed, or each edit is made anew.

import { byId, delegate, emit, on, placeBeside, screen, setText } from "./dom.js";
import { path } from "./view.js";

const LISTED = 4;
const note = byId("cell-note");

export let refused = [];

const subject = ({ kind, user, movie, cell }) => String([kind, user, movie, cell]);

function keep(entries) {
  refused = entries;
  const elsewhere = (entry) => entry.path !== path && entry.table && entry.table !== screen().dataset.title;
  const line = (entry) => (elsewhere(entry) ? `${entry.table.replace(/ · Ratings Lab$/, "")}: ` : "") + entry.problem;
  const lines = [...new Set(refused.map(line))].slice(-LISTED);
  if (refused.length > lines.length) lines.unshift(`${refused.length} edits were refused. The latest:`);
  note.hidden = !refused.length;
  setText(note.querySelector("p"), lines.join("\n"));
  note.querySelector("[name=import]").hidden = !(refused.at(-1)?.edit.kind === "paste" && byId("upload"));
  // At the foot of the window, unless the editor then puts it beside its cell. Only a cell may be clicked through it.
  note.style.pointerEvents = "auto";
  if (refused.length) placeBeside(note, { left: (innerWidth - note.offsetWidth) / 2, top: innerHeight - 72 }, "above");
  emit("noted");
}

/** Clear the note, and return whether there was one. */
export function dismissNote() {
  const shown = refused.length > 0;
  keep([]);
  return shown;
}

on("refused", ({ detail }) => keep([...refused.filter(({ edit }) => edit.id !== detail.edit.id), detail]));
on("screen", () => refused.length && keep(refused));
on("queued", ({ detail }) => {
  if (refused.length) keep(refused.filter((entry) => entry.path !== path || subject(entry.edit) !== subject(detail)));
});

delegate("click", "#cell-note button", (button) => {
  const { text } = refused.at(-1).edit;
  dismissNote();
  if (button.name === "import") emit("import", text);
});
