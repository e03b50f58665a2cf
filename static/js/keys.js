// The keyboard, outside the editor and the dialog.

import { send } from "./channel.js";
import { isOpen, openDialog } from "./dialogs.js";
import { emit, isStudent, on, screen } from "./dom.js";
import { open, rate, toggleTest } from "./editor.js";
import { aim, grid, hasFocus, move, selection } from "./grid.js";
import { advance, inLesson, keyed, toggleLesson } from "./lesson.js";
import { dismissNote } from "./refusals.js";
import { destination, look, path, view } from "./view.js";

const FAR = 1e6;
const MOVES = {
  ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
  PageUp: [-10, 0], PageDown: [10, 0], Home: [0, -FAR], End: [0, FAR],
};
const TURNS = { PageDown: 1, " ": 1, PageUp: -1 };
const ARROW_TURNS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

const toggleCode = () => look({ code: view.has("code") ? "" : "on" });

// The last thing done may have led away from its table, as deleting one does. Undo is then the request that it named.
let lastStep = {};
on("go", ({ detail }) => (lastStep = detail));
on("queued", () => (lastStep = {}));

function undo() {
  if (lastStep.undo && lastStep.url === (destination?.path ?? path)) openDialog(lastStep.undo, "POST");
  else send({ kind: "undo" });
}

/** Return what a key does, if anything. */
function action({ key, target, shiftKey, ctrlKey, metaKey, altKey }) {
  const letter = key.toLowerCase();
  const cell = selection();
  if (ctrlKey || metaKey) {
    if (letter === "y" || (letter === "z" && shiftKey)) return () => send({ kind: "redo" });
    if (letter === "z") return undo;
    if (letter === "p") return () => openDialog(`${path}/export`);
    if (hasFocus() && (key === "Home" || key === "End")) return () => move(MOVES[key][1], MOVES[key][1]);
    return null;
  }
  if (altKey) return null;
  if (inLesson()) {
    const turn = TURNS[key] ?? (hasFocus() ? 0 : ARROW_TURNS[key]);
    if (turn && !(key === " " && target.matches("button"))) return () => advance(turn);
  }
  if (letter === "a" && keyed("A")) return () => keyed("A").click();
  if (letter === "p") return toggleLesson;
  if (key === "?") return () => openDialog("/keys");
  if (key === "/") return () => openDialog(`${path}/find`);
  if (letter === "q" && "sharing" in screen().dataset && !isStudent) return toggleCode;
  if (key === "Escape" && view.has("code")) return toggleCode;
  if (key === "Escape") return () => dismissNote() || (hasFocus() ? target.blur() : look({ user: "", movie: "", why: "" }));
  if (MOVES[key] && (hasFocus() || (target === document.body && cell && key.startsWith("Arrow")))) return () => move(...MOVES[key]);
  if (!cell) return null;
  if (letter === "t") return () => aim() && toggleTest(selection());
  if (hasFocus() && (key === "Delete" || key === "Backspace")) return () => aim() && rate(cell, "");
  if (hasFocus() && (key === "Enter" || key === "F2")) return open;
  return null;
}

on("keydown", (event) => {
  const { key, target } = event;
  if (!key || !(grid() || inLesson()) || isOpen() || target.matches("#app :is(input, textarea)")) return;
  // A list keeps its own keys, but in the lesson only those that a clicker does not need.
  if (target.matches("select") && (!inLesson() || /^(ArrowUp|ArrowDown|Enter|\d)$/.test(key))) return;
  const act = action(event);
  if (act) {
    event.preventDefault();
    return act();
  }
  // A clicker's spare button sends "." or "b", so in the lesson only a digit starts an edit.
  const starts = hasFocus() && !inLesson() ? /^\S$/ : /^\d$/;
  if (!starts.test(key) || event.ctrlKey || event.metaKey) return;
  if (!selection()) inLesson() || emit("notice", "Click a cell first, and then type its rating.");
  else if (aim()) open({ typing: true });
});
