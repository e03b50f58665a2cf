// The one editor, which is laid over the selected cell.

import { send } from "./channel.js";
import { byId, delegate, on, placeBeside } from "./dom.js";
import { cellOf, focus, grid, move, placeOf, select, selection, showSelection } from "./grid.js";
import { inLesson } from "./lesson.js";
import { expected } from "./pending.js";
import { refused } from "./refusals.js";
import { path } from "./view.js";

const editor = byId("editor");
const input = editor.querySelector("input");
const choices = editor.querySelector(".choices");
const note = byId("cell-note");
const FINISH_MS = 2000;
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Enter: [1, 0], Tab: [0, 1] };

let editing = null; // the cell's user and movie, and the text that it opened with
let pointer = "mouse"; // before iOS 18.2, a click does not say what made it

export const rate = ({ user, movie }, text) => send({ kind: "rate", user, movie, text }, { shown: true });
export const toggleTest = ({ user, movie }) => send({ kind: "hold", user, movie, test: !expected({ user, movie }).test }, { shown: true });

/** Open on the cell's value, or empty when a typed key is about to land in the input. */
export function open({ typing = false, touch = false } = {}) {
  const ids = selection();
  if (!showSelection()) return;
  const { text, test } = expected(ids);
  editing = { ...ids, text: typing ? null : text };
  const button = (label, value, word) =>
    Object.assign(document.createElement("button"), { type: "button", textContent: label, value, tabIndex: -1, className: word ? "word" : "" });
  const values = grid().dataset.choices.split(" ").map((value) => button(Number(value), Number(value)));
  choices.replaceChildren(...values, button("Blank", "", true), button(test ? "Train" : "Test", "hold", true));
  choices.hidden = typing;
  input.value = typing ? "" : text;
  input.inputMode = touch ? "none" : "decimal"; // a finger has the buttons, and gets a keyboard by tapping the value
  editor.hidden = false;
  position();
  input.focus({ preventScroll: true });
  input.select();
}

/** `onward` may move the selection first, which spares the browser a stop at the edited cell. */
function close({ commit, onward }) {
  const edited = editing;
  editing = null;
  if (commit && edited && input.value !== edited.text && (input.value || edited.text)) rate(edited, input.value.trim());
  onward?.();
  if (document.activeElement === input) focus();
  editor.hidden = true;
  edited?.done?.();
}

function position() {
  const box = editing && cellOf(editing)?.getBoundingClientRect();
  editor.style.opacity = box ? "" : "0"; // until its cell has been fetched
  if (box) {
    for (const side of ["left", "top", "width", "height"]) input.style[side] = `${box[side]}px`;
    placeBeside(choices, box);
  }
  // A refusal goes above its cell, because Enter has just moved the selection to the one below.
  const cell = refused.at(-1)?.path === path && cellOf(refused.at(-1).edit);
  if (!cell) return;
  note.style.pointerEvents = "";
  placeBeside(note, cell.getBoundingClientRect(), "above");
}

input.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  const step = MOVES[event.key];
  const paging = event.key.startsWith("Page");
  if (paging) return close({ commit: true }); // and the key goes on to turn the page
  event.stopPropagation();
  if (!step && event.key !== "Escape") return;
  event.preventDefault();
  const sign = event.shiftKey && !event.key.startsWith("Arrow") ? -1 : 1;
  // In the lesson the selection is the slide's subject, which should stay to show the edit's effect.
  const moves = step && !(event.key === "Enter" && inLesson());
  close({ commit: Boolean(step), onward: () => moves && move(sign * step[0], sign * step[1], { wrap: event.key === "Tab", typing: true }) });
});

input.addEventListener("blur", () => document.hasFocus() && close({ commit: true }));
input.addEventListener("pointerdown", () => (input.inputMode = "decimal"));
choices.addEventListener("mousedown", (event) => event.preventDefault()); // the input keeps the focus

delegate("click", "#editor button", (button) => {
  const ids = editing;
  if (button.value === "hold") {
    close({ commit: true });
    toggleTest(ids);
  } else {
    close({ commit: false });
    rate(ids, button.value);
  }
});

delegate("click", "#grid[role=grid] .cell", (cell) => {
  if (cell.matches("[aria-selected]")) open({ touch: pointer === "touch" });
  else select(...placeOf(cell));
});

delegate("click", "#cell-note button", focus);

on("pointerdown", (event) => (pointer = event.pointerType), { capture: true });
on("screen", position);
on("noted", position);
// A screen that comes late lets a value be finished, so that half of "10" is not stored as 1.
on("arriving", ({ detail: unfinished }) => {
  if (editing) unfinished.push(new Promise((done) => setTimeout((editing.done = done), FINISH_MS)));
});
on("leaving", () => close({ commit: true }));
on("scroll", position, { capture: true, passive: true });
addEventListener("resize", position);
addEventListener("pagehide", () => close({ commit: true }));
