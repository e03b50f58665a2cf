// A plot that needs new fits is asked for apart from the screen, so that no edit waits for it.

import htmx from "../vendor/htmx.js";
import { byId, on } from "./dom.js";
import { view } from "./view.js";
import { ask } from "./wire.js";

const PAUSE_MS = 100;
const RETRY_MS = 2000;

let timer;
let asking = false;

// The last drawing stays, in gray, until the next one is ready.
htmx.registerExtension("plots", {
  htmx_before_morph_node(old, { newNode }) {
    if (old.id !== "plot" || !newNode.hasAttribute("aria-busy") || old.dataset.plot !== newNode.dataset.plot) return true;
    if (old.dataset.question === newNode.dataset.question && !old.hasAttribute("aria-busy")) return false;
    delete old.dataset.ask;
    for (const { name, value } of newNode.attributes) old.setAttribute(name, value);
    return false;
  },
});

function askAfter(delay) {
  clearTimeout(timer);
  if (!asking && byId("plot")?.dataset.ask) timer = setTimeout(draw, delay);
}

async function draw() {
  const url = byId("plot")?.dataset.ask;
  if (!url) return;
  asking = true;
  const reply = document.createElement("template");
  try {
    const response = await ask(`${url}?${view}`, { headers: { "HX-Request": "true" } });
    if (response.ok) reply.innerHTML = await response.text();
  } catch {
    // The page already says when the server is away.
  }
  asking = false;
  const plot = reply.content.getElementById("plot");
  if (plot && plot.dataset.question === byId("plot")?.dataset.question) byId("plot").replaceWith(plot);
  askAfter(plot ? PAUSE_MS : RETRY_MS);
}

on("screen", () => askAfter(PAUSE_MS));
