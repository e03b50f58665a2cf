// A large table is in the page only where it is scrolled into view. This keeps the two in step.

import { trouble } from "./channel.js";
import { on } from "./dom.js";
import { cellAt, grid, locate, selection } from "./grid.js";
import { look, view } from "./view.js";

const SPARE_ROWS = 2;
const SPARE_COLUMNS = 1;

const windowed = () => grid()?.classList.contains("windowed") && grid().querySelector(".cell");

/** Measure a cell, and the part of the grid that lies between its fixed margins. */
function measure() {
  const size = (selector) => grid().querySelector(selector)?.getBoundingClientRect();
  return {
    width: size(".head .title").width,
    height: size(".rows .row").height,
    across: grid().clientWidth - size(".head .name").width - (size(".head .bias")?.width ?? 0) * grid().querySelectorAll(".head .bias").length,
    down: grid().clientHeight - size(".head").height - (size(".foot")?.height ?? 0),
  };
}

function askForWindow() {
  if (!windowed()) return;
  const { width, height, across, down } = measure();
  const { dataset, scrollTop, scrollLeft } = grid();
  const part = (start, size, total, offset, length, spare, count) => {
    const [first, seen] = [Math.floor(offset / size), Math.ceil(length / size) + 1];
    const covered = start <= Math.max(0, first - spare + 1) && start + count >= Math.min(total, first + seen + spare - 1);
    return covered ? [start, count] : [Math.max(0, first - spare), seen + spare + Math.min(first, spare)];
  };
  const asked = (name, shown) => Number(view.get(name) ?? shown);
  const shownRows = grid().querySelectorAll(".rows .row").length;
  const shownColumns = grid().querySelectorAll(".head .title").length;
  if (trouble === "") {
    // No other part can come, so the grid stays on the one that it has.
    const within = (offset, start, count, size, room) => Math.max(start * size, Math.min(offset, (Number(start) + count) * size - room));
    return grid().scrollTo(within(scrollLeft, dataset.left, shownColumns, width, across), within(scrollTop, dataset.top, shownRows, height, down));
  }
  const [top, rows] = part(asked("top", dataset.top), height, dataset.rows, scrollTop, down, SPARE_ROWS, asked("rows", shownRows));
  const [left, columns] = part(asked("left", dataset.left), width, dataset.columns, scrollLeft, across, SPARE_COLUMNS, asked("columns", shownColumns));
  look({ top, left, rows, columns });
}

function reveal([row, column], center) {
  if (!windowed()) return cellAt(row, column)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  const { width, height, across, down } = measure();
  const nearest = (offset, start, size, room) =>
    center ? start - Math.floor(room / size / 2) * size : Math.min(start, Math.max(offset, start + size - room));
  grid().scrollTo(nearest(grid().scrollLeft, column * width, width, across), nearest(grid().scrollTop, row * height, height, down));
  askForWindow();
}

let jumping = true; // the view has no window, so the reply to it decides where to scroll

on("looked", () => (jumping = !view.has("top")));
on("trouble", () => trouble === "" && askForWindow());
on("leaving", () => (jumping = true));
on("moved", ({ detail }) => reveal(detail, false));
on("scroll", (event) => event.target === grid() && !jumping && askForWindow(), { capture: true, passive: true });
addEventListener("resize", () => jumping || askForWindow());

on("screen", () => {
  if (!windowed()) return;
  // The content security policy allows styles that are set from here, and none in the markup.
  for (const name of ["top", "left", "rows", "columns"]) grid().style.setProperty(`--${name}`, grid().dataset[name]);
  if (!jumping) return askForWindow();
  const answered = selection() ? cellAt(...locate(selection())) : grid().dataset.top === "0";
  if (answered || !view.has("user")) reveal(selection() ? locate(selection()) : [0, 0], true);
});
