// What a table that can be edited or presented needs, and a phone that only follows or answers does not.
// These modules hear a new screen in the order that they are imported here.

import { cellOf, focus, selection } from "./grid.js";
import "./pending.js";
import "./scrolling.js";
import "./editor.js";
import "./find.js";
import "./keys.js";
import "./plots.js";
import "./practice.js";
import "./projector.js";
import "./transfer.js";
import "./awake.js";
import "./learning.js";
import { openDialog } from "./dialogs.js";
import { byId, delegate, on, stored } from "./dom.js";
import { advance, toggleLesson } from "./lesson.js";
import { follow } from "./links.js";
import { look, path, view } from "./view.js";

const COMMANDS = { lesson: toggleLesson, next: () => advance(1), previous: () => advance(-1) };

delegate("click", "a[data-window]", (link, event) => {
  event.preventDefault();
  window.open(link.href, link.target, "popup,width=1280,height=720");
});

delegate("click", "#grid[role=grid] [data-why]", (margin) => follow({ why: margin.dataset.why }));

delegate("click", "#grid[role=grid] :is([data-user], [data-movie])", ({ dataset }) => {
  const axis = "user" in dataset ? "user" : "movie";
  openDialog(`${path}/names?axis=${axis}&line=${dataset[axis]}`);
});

delegate("click", "[data-command]", (button) => COMMANDS[button.dataset.command]());
delegate("click", ".lesson:not(.watched) .cover", () => advance(1));

// After a pointer has used a control, the clicker's keys must not press it again.
delegate("click", ".lesson .controls button", (button, event) => event.detail && button.blur());

// The switch for every prediction is remembered from one visit to the next.
delegate("click", "#detail", () => stored((storage) => storage.setItem("detail", view.get("detail") ?? "")));
on("screen", () => byId("detail") && !view.has("detail") && look({ detail: stored((storage) => storage.getItem("detail")) ?? "" }));

// Another explanation starts at its top.
let subject;
on("screen", () => {
  const before = subject;
  subject = ["user", "movie", "why"].map((name) => view.get(name)).join();
  if (subject !== before) byId("why")?.scrollTo(0, 0);
});

let arrival = null; // where a link takes the focus, once the screen has changed

on("followed", ({ detail }) => (arrival = "user" in detail ? "cell" : "why" in detail ? "why" : null));

on("screen", () => {
  const cell = arrival === "cell" && selection() && cellOf(selection());
  if (arrival === "why") byId("why")?.focus();
  if (cell) {
    focus();
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  if (cell || arrival === "why") arrival = null;
});
