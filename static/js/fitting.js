// A slide uses the room that it has. Its parts shrink until nothing spills, and then grow until something would.

import { byId, on, screen } from "./dom.js";

// Each is a CSS variable on a part of the slide, in tenths: where it starts, and its least and greatest values.
const WORKING = { id: "slide-working", name: "--fit", start: 10, least: 6, most: 14 };
const GRID = { id: "slide-grid", name: "--fit", start: 10, least: 6, most: 12 };
const HEADLINE = { id: "headline", name: "--fit", start: 10, least: 6, most: 14 };
const DIALS = [WORKING, GRID, HEADLINE];
const AIR = { id: "slide-working", name: "--air", start: 0, least: 0, most: 3 };
const SLACK = 3; // letters stand a little proud of a tight line

const wide = (box) => box.scrollWidth > box.clientWidth + 1;
const high = (box) => box.scrollHeight > box.clientHeight + SLACK;

function spills({ id }) {
  const part = byId(id);
  return id === "headline" ? wide(part) : wide(byId("slide")) || [part, ...part.querySelectorAll(".rows")].some(high);
}

/** Count the lines that names and equations take. Larger type is not worth breaking a short one. */
function lines() {
  const range = document.createRange();
  return [...byId("slide").querySelectorAll(".name span, .title span, tbody th, .equation")].reduce((sum, element) => {
    range.selectNodeContents(element);
    const { height } = range.getBoundingClientRect();
    const allowed = element.matches("th") && element.textContent.length > 14 ? 2 : 1;
    return sum + Math.max(allowed, Math.round(height / parseFloat(getComputedStyle(element).fontSize) / 1.2));
  }, 0);
}

const values = new Map();
let fitted; // the step that the values were found for

function set(dial, tenths) {
  values.set(dial, tenths);
  byId(dial.id).style.setProperty(dial.name, tenths / 10);
}

/** Give up the headline's size, then the spacing, and then whichever of the other two is the larger. */
function shrink() {
  const larger = (a, b) => values.get(b) - values.get(a);
  const over = (dial) => values.get(dial) > dial.least && spills(dial);
  for (let dial; (dial = [HEADLINE, AIR, ...[WORKING, GRID].sort(larger)].find(over)); ) set(dial, values.get(dial) - 1);
}

function fit() {
  fitted = undefined;
  if (!DIALS.every(({ id }) => byId(id))) return;
  for (const dial of [...DIALS, AIR]) set(dial, dial.start);
  shrink();

  // While it grows, a covered slide makes believe that it holds its answer, so that the reveal fits the same type.
  byId("slide").classList.add("sizing");
  const broken = lines();
  const grow = (dial) => {
    const now = values.get(dial);
    if (now === dial.most) return false;
    set(dial, now + 1);
    const fits = !DIALS.some(spills) && lines() <= broken;
    if (!fits) set(dial, now);
    return fits;
  };
  // The parts take turns, since one's growth takes room from the others. Spacing gets what is left.
  for (let growing = DIALS; growing.length; ) growing = growing.filter(grow);
  while (grow(AIR));
  byId("slide").classList.remove("sizing");
  fitted = screen().dataset.slide;
}

fit();
on("screen", () => (fitted && fitted === screen().dataset.slide ? shrink() : fit()));
addEventListener("resize", fit);
document.fonts.addEventListener("loadingdone", fit);
