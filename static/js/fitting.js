// A slide uses the room that it has: each part's type grows until something would spill, or shrinks until nothing does.

import { byId, on } from "./dom.js";

const STEP = 0.1;
const SMALLEST = 0.6;
const LARGEST = { "slide-working": 1.4, "slide-grid": 1.2, headline: 1.4 };
const SLACK = 3; // letters stand a little proud of a tight line

const wide = (box) => box.scrollWidth > box.clientWidth + 1;
const high = (box) => box.scrollHeight > box.clientHeight + SLACK;

function fit() {
  const slide = byId("slide");
  if (!slide) return;
  const parts = Object.keys(LARGEST).map(byId).filter(Boolean);
  const sizes = new Map();
  const resize = (part, size) => {
    sizes.set(part, size);
    part.style.setProperty("--fit", size.toFixed(1));
  };
  const spills = (part) =>
    part.id === "headline" ? wide(part) : wide(slide) || [part, ...part.querySelectorAll(".rows")].some(high);
  const spilling = () => parts.filter((part) => spills(part) && sizes.get(part) > SMALLEST);

  for (const part of parts) resize(part, 1);
  for (let over; (over = spilling()).length; ) for (const part of over) resize(part, sizes.get(part) - STEP);
  // They take turns, since one part's growth takes room from the others.
  for (let growing = parts; growing.length; ) {
    growing = growing.filter((part) => {
      const size = sizes.get(part);
      if (size + STEP / 2 > LARGEST[part.id]) return false;
      resize(part, size + STEP);
      const fits = !parts.some(spills);
      if (!fits) resize(part, size);
      return fits;
    });
  }
}

on("screen", fit);
addEventListener("resize", fit);
document.fonts.addEventListener("loadingdone", fit);
