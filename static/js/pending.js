// Ratings that are on their way to the server, drawn in their cells.

import { on } from "./dom.js";
import { cellOf } from "./grid.js";
import { pending } from "./outbox.js";
import { path } from "./view.js";

const cellEdits = () => pending.filter((entry) => entry.path === path && ["rate", "hold"].includes(entry.edit.kind)).map((entry) => entry.edit);

/** Return a cell's rating and set as they will be once the outbox is empty. */
export function expected({ user, movie }) {
  const cell = cellOf({ user, movie });
  const state = { text: cell?.firstChild.textContent ?? "", test: Boolean(cell?.classList.contains("test")) };
  for (const edit of cellEdits()) {
    if (edit.user !== user || edit.movie !== movie) continue;
    if (edit.kind === "rate") Object.assign(state, { text: edit.text, test: Boolean(edit.text) && (state.test || edit.text.includes("*")) });
    if (edit.kind === "hold") state.test = edit.test;
  }
  return state;
}

function showPending() {
  for (const edit of cellEdits()) {
    const cell = cellOf(edit);
    if (!cell) continue;
    const { text, test } = expected(edit);
    cell.firstChild.textContent = text;
    cell.classList.add("pending");
    cell.classList.toggle("test", test);
  }
}

for (const change of ["queued", "gathered", "screen"]) on(change, showPending);
