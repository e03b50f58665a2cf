// What the page draws on cells by itself: the ripple of an edit, the link between a cell and its row in a table of
// working, and a student's own row.

import { byId, on, screen } from "./dom.js";

const RIPPLE_MS = 1400;

const predictions = () => new Map([...document.querySelectorAll("#grid .cell")].map((cell) => [cell, cell.children[1].textContent.split(" ")[0]]));

let before = null;
let fading;

on("swapping", () => (before = { ...screen().dataset, values: predictions() }));

on("screen", () => {
  const { numbers, showing } = screen().dataset;
  if (before?.showing !== showing || before?.numbers === numbers) return;
  const clear = () => document.querySelectorAll("[data-mark-changed]").forEach((cell) => delete cell.dataset.markChanged);
  for (const [cell, value] of predictions()) {
    const old = before.values.get(cell);
    cell.toggleAttribute("data-mark-changed", Boolean(old && value && old !== value));
  }
  clearTimeout(fading);
  fading = setTimeout(clear, RIPPLE_MS);
});

function link(event) {
  const id = event.target.closest?.("[data-cell]")?.dataset.cell ?? event.target.closest?.("#grid .cell")?.id;
  document.querySelectorAll("[data-mark-linked]").forEach((element) => delete element.dataset.markLinked);
  const rows = id ? [...document.querySelectorAll(`[data-cell="${id}"]`)] : [];
  for (const element of rows.length ? [...rows, byId(id)] : []) element?.toggleAttribute("data-mark-linked", true);
}

on("pointerover", link);
on("focusin", link);

// A student's own row stands out on the screen that everyone shares.
on("screen", () => {
  const mine = byId("own-row")?.dataset.mine;
  document.querySelectorAll("[data-row]").forEach((row) => row.classList.toggle("mine", row.dataset.row === mine));
});

// A question or a verdict arrives at the top of the screen, however far a phone has been scrolled.
let asked;
on("screen", () => {
  const id = document.querySelector(".asked")?.id;
  if (id && id !== asked) scrollTo(0, 0);
  asked = id;
});
