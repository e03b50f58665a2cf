// Clicks that change the view. A link's query holds only the parts of the view that it changes.

import { closeDialog, openDialog } from "./dialogs.js";
import { byId, delegate, fields, on, screen, syncControls } from "./dom.js";
import { cellOf, focus, selection } from "./grid.js";
import { advance, inLesson, toggleLesson } from "./lesson.js";
import { back, go, look, path } from "./view.js";

const COMMANDS = { lesson: toggleLesson, next: () => advance(1), previous: () => advance(-1) };

let arrival = null; // where to take the focus once the screen has changed

function follow(changes) {
  closeDialog();
  if (inLesson() && changes.why) return; // the lesson has no panel to open a number in
  look(changes, { remember: !inLesson() });
  arrival = "user" in changes ? "cell" : "why" in changes ? "why" : null;
}

delegate("click", 'a[href^="?"]', (link, event) => {
  event.preventDefault();
  if ("back" in link.dataset) {
    arrival = "why";
    back();
  } else follow(fields(link.getAttribute("href")));
});

delegate("click", "a[data-go]", (link, event) => {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  closeDialog();
  if (link.pathname !== path) go(link.pathname);
});

delegate("click", "a[data-mode]", (link, event) => {
  event.preventDefault();
  const elsewhere = link.pathname !== path;
  if (elsewhere) go(link.pathname);
  if (!link.matches("[aria-current]")) look(fields(link.search), { remember: !elsewhere });
});

delegate("click", "a[data-window]", (link, event) => {
  event.preventDefault();
  window.open(link.href, link.target, "popup,width=1280,height=720");
});

delegate("click", "#grid[role=grid] [data-why]", (margin) => follow({ why: margin.dataset.why }));

delegate("click", "#grid[role=grid] :is([data-user], [data-movie])", ({ dataset }) => {
  const axis = "user" in dataset ? "user" : "movie";
  openDialog(`${path}/names?axis=${axis}&line=${dataset[axis]}`);
});

delegate("click", "button[data-look]", (button) => look(fields(button.dataset.look)));
delegate("click", "[data-command]", (button) => COMMANDS[button.dataset.command]());
delegate("click", ".lesson:not(.watched) .cover", () => advance(1));

// After a pointer has used a control, the clicker's keys must not press it again.
delegate("click", ".lesson .controls button", (button, event) => event.detail && button.blur());

delegate("change", "select[data-look]", (select) => {
  look({ ...fields(select.dataset.look), [select.name]: select.value });
});

// When an activity ends, its students go back to following.
on("screen", () => screen().dataset.leaveFor && go(screen().dataset.leaveFor, { remember: false }));

on("screen", () => {
  syncControls(byId("app"));
  const cell = arrival === "cell" && selection() && cellOf(selection());
  if (arrival === "why") byId("why")?.focus();
  if (cell) {
    focus();
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  if (cell || arrival === "why") arrival = null;
});
