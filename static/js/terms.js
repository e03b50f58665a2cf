// Shows a word's definition on a tap, on focus or under the pointer.

import { on, placeBeside } from "./dom.js";

const note = Object.assign(document.createElement("p"), { id: "definition", hidden: true });
note.setAttribute("role", "status");
document.body.append(note);

function define(target) {
  const word = target?.closest?.("dfn[aria-description]");
  if (note.hidden && !word) return;
  note.hidden = !word;
  if (!word) return;
  note.textContent = word.getAttribute("aria-description");
  placeBeside(note, word.getBoundingClientRect());
}

on("focusin", ({ target }) => define(target));
on("click", ({ target }) => define(target));
on("pointerover", ({ target }) => define(target.closest?.("dfn") ?? document.activeElement));
on("focusout", () => define(null));
on("keydown", ({ key }) => key === "Escape" && define(null));
on("scroll", () => note.hidden || define(document.activeElement), { capture: true, passive: true });
