// What every screen needs. Each module listens for what concerns it.

import "./morph.js";
import "./marks.js";
import "./status.js";
import "./controls.js";
import "./links.js";
import "./terms.js";
import "./stream.js";
import { start } from "./channel.js";
import { byId, isStudent, on } from "./dom.js";
import { path } from "./view.js";
import { href } from "./wire.js";

async function load(path) {
  if (!isStudent || !path.startsWith("/class/")) await import("./workbench.js");
  else if (path === "/class/practice") await import("./practice.js");
}

on("screen", () => byId("slide") && import("./fitting.js").catch(() => {})); // a slide can be read without it

await load(path);
// A browser does not try a module again once it has failed to load, but a new page does.
start((next) => load(next).catch(() => location.assign(href(next))));
