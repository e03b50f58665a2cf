// A slide uses the room that it has. Its parts shrink until nothing spills, and then grow until something would.

import { byId, on } from "./dom.js";

// Each is a CSS variable on a part of the slide, in tenths: where it starts, and its least and greatest values.
const DIALS = [
  { id: "slide-working", name: "--fit", start: 10, least: 6, most: 14 },
  { id: "slide-grid", name: "--fit", start: 10, least: 6, most: 12 },
  { id: "headline", name: "--fit", start: 10, least: 6, most: 14 },
];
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

function fit() {
  if (!DIALS.every(({ id }) => byId(id))) return;
  const values = new Map();
  const set = (dial, tenths) => {
    values.set(dial, tenths);
    byId(dial.id).style.setProperty(dial.name, tenths / 10);
  };
  for (const dial of [...DIALS, AIR]) set(dial, dial.start);

  const spilling = () => DIALS.filter((dial) => values.get(dial) > dial.least && spills(dial));
  for (let over; (over = spilling()).length; ) for (const dial of over) set(dial, values.get(dial) - 1);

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
}

fit();
on("screen", fit);
addEventListener("resize", fit);
document.fonts.addEventListener("loadingdone", fit);
