// The selection and the focus. A selection is a user and a movie by identity, so it survives any reply.

import { trouble } from "./channel.js";
import { byId, delegate, emit, on, screen } from "./dom.js";
import { destination, look, view } from "./view.js";

const UNLOADED = "That part of the table has not been loaded.";

let users = new Map(); // the identity at each place near the window
let movies = new Map();
let focused = false;
let arrived = false;
let typedOn = false; // whether work on this table went on while another screen was on its way
let halted = null; // why typing has been stopped, and whether a key has been declined since

export const grid = () => document.querySelector("#grid[role=grid]");
export const cellAt = (row, column) => byId(`cell-${row}-${column}`);
export const placeOf = (cell) => cell.id.split("-").slice(1).map(Number);
export const hasFocus = () => Boolean(grid()?.contains(document.activeElement));

/** Return where a user and a movie are displayed, if the page knows. */
export function locate({ user, movie }) {
  const find = (places, id) => [...places].find(([, each]) => String(each) === String(id))?.[0];
  const place = [find(users, user), find(movies, movie)];
  return place.includes(undefined) ? null : place;
}

export function cellOf(ids) {
  const place = locate(ids);
  return place && cellAt(...place);
}

export function selection() {
  const ids = { user: view.get("user"), movie: view.get("movie") };
  return locate(ids) && ids;
}

/** Keys may run ahead of the rows in the page, but not while the server is away and cannot send those rows. */
const reachable = (row, column) => users.has(row) && movies.has(column) && (trouble !== "" || cellAt(row, column));

export function select(row, column) {
  if (!reachable(row, column)) return;
  [halted, typedOn] = [null, Boolean(destination)];
  look({ user: users.get(row), movie: movies.get(column), why: "" });
  mark();
  showSelection();
  focus();
}

/** Scroll to the selection, so that nothing is changed out of sight. Return whether there is one to change. */
export function showSelection() {
  const place = selection() && locate(selection());
  if (place && reachable(...place)) emit("moved", place);
  else if (place) emit("notice", halt(UNLOADED));
  return Boolean(selection());
}

/** Return whether there is a cell in sight to change. A slide may outline another than the selected one, and that wins. */
export function aim() {
  if (screen().matches(".lesson") && !hasFocus()) {
    const outlined = grid().querySelector(".cell.chosen");
    if (!outlined) return false;
    select(...placeOf(outlined));
  }
  return showSelection();
}

/**
 * Stop a run of typing that has lost its place. Someone who is copying from a sheet does not look up, so until they
 * choose a cell their keys are declined, and land nowhere. Return what to tell them.
 */
function halt(reason) {
  halted = { message: `${reason} Click a cell, or press Escape, to go on typing.` };
  look({ user: "", movie: "" });
  focus();
  return halted.message;
}

on("keydown", (event) => {
  if (!halted || event.target !== grid() || event.ctrlKey || event.metaKey || /^(Page|Shift|Alt|F\d)/.test(event.key)) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.key === "Escape") return void (halted = null);
  halted.declined = true;
  emit("notice", `That key was not taken. ${halted.message}`);
}, { capture: true });

/** Move the selection, stopping at the edges. With `wrap`, the end of a row leads to the next one. */
export function move(down, along, { wrap = false, typing = false } = {}) {
  const [rows, columns] = [Number(grid().dataset.rows), Number(grid().dataset.columns)];
  const from = selection() && locate(selection());
  let [row, column] = from ? [from[0] + down, from[1] + along] : placeOf(entrance() ?? { id: "cell-0-0" });
  if (wrap && column >= columns && row < rows - 1) [row, column] = [row + 1, 0];
  if (wrap && column < 0 && row > 0) [row, column] = [row - 1, columns - 1];
  const place = [Math.max(0, Math.min(row, rows - 1)), Math.max(0, Math.min(column, columns - 1))];
  if (reachable(...place)) select(...place);
  else if (typing || trouble === "") emit("notice", halt(UNLOADED));
}

/** Focus the selected cell, or the grid while that cell is not in the page. */
export function focus() {
  const element = (selection() && cellOf(selection())) ?? grid();
  if (element !== document.activeElement) element?.focus({ preventScroll: true });
}

const entrance = () => grid().querySelector(".cell.chosen") ?? grid().querySelector(".cell");

function mark() {
  for (const cell of grid().querySelectorAll('.cell[tabindex="0"]')) {
    cell.tabIndex = -1;
    cell.removeAttribute("aria-selected");
  }
  const cell = selection() && cellOf(selection());
  cell?.setAttribute("aria-selected", "true");
  (cell ?? entrance())?.setAttribute("tabindex", "0");
}

// Back, or a link, changes the selection before any reply does.
on("looked", () => {
  const before = grid()?.querySelector(".cell[aria-selected]");
  if (!grid() || before === (selection() && cellOf(selection()))) return;
  before?.classList.remove("chosen");
  mark();
  if (hasFocus()) focus();
});

on("queued", () => (typedOn = Boolean(destination)));
on("swapping", () => (focused = hasFocus()));
on("leaving", () => ([halted, arrived] = [null, true]));

on("screen", () => {
  const read = (name) => new Map(JSON.parse(grid()?.dataset[name] ?? "[]"));
  [users, movies] = [read("users"), read("movies")];
  if (grid() && typedOn && arrived) halt("Another table has opened.");
  if (arrived) typedOn = arrived = false;
  if (!grid()) return;
  mark();
  if (focused) focus();
});

// A new user or movie is selected, so that the next digit goes there and not into the cell from before.
let adding = null;

on("queued", ({ detail: edit }) => {
  if (edit.kind !== "add" || !grid()) return;
  adding = { id: edit.id, from: selection() ? locate(selection()) : (adding?.from ?? [0, 0]), size: { ...grid().dataset } };
  halt(`The new ${edit.axis} was not there yet.`);
});

on("declined", ({ detail: edit }) => edit.kind === "add" && grid() && halt(`No ${edit.axis} was added.`));

on("settled", ({ detail: { edit, problem } }) => {
  if (edit.id !== adding?.id) return;
  const { from: [row, column], size } = adding;
  adding = null;
  if (problem || !halted || halted.declined) return;
  const { rows, columns } = grid()?.dataset ?? size;
  if (edit.axis === "user" && rows !== size.rows) select(rows - 1, movies.has(column) ? column : 0);
  if (edit.axis === "movie" && columns !== size.columns) select(users.has(row) ? row : 0, columns - 1);
});

// Tabbing into the grid selects the cell that takes the focus. A pointer selects when it is released.
delegate("focusin", "#grid[role=grid] .cell", (cell) => {
  if (!cell.matches("[aria-selected], :active") && cell.matches(":focus-visible")) select(...placeOf(cell));
});
