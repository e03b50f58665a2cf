// A plot that needs new fits is asked for a slice at a time, apart from the screen, so that no edit waits for it.

import htmx from "../vendor/htmx.js";
import { busy, refresh } from "./channel.js";
import { byId, on } from "./dom.js";
import { view } from "./view.js";
import { ask } from "./wire.js";

const PAUSE_MS = 100;
const RETRY_MS = 2000;

let timer;
let asking = false;

const wanted = () => document.querySelector("#app [data-work]")?.dataset.work;

// The last drawing stays, in gray, until there is some of the next one.
htmx.registerExtension("plots", {
  htmx_before_morph_node(old, { newNode }) {
    if (old.id !== "plot" || !newNode.hasAttribute("data-empty") || old.dataset.plot !== newNode.dataset.plot) return true;
    if (old.dataset.question === newNode.dataset.question && !old.hasAttribute("data-empty")) return false;
    delete old.dataset.work;
    for (const { name, value } of newNode.attributes) old.setAttribute(name, value);
    old.querySelector(".progress")?.remove();
    old.append(...newNode.querySelectorAll(".progress"));
    return false;
  },
});

function askAfter(delay) {
  clearTimeout(timer);
  if (!asking && wanted()) timer = setTimeout(draw, delay);
}

async function draw() {
  const url = wanted();
  if (!url) return;
  if (busy()) return askAfter(PAUSE_MS); // an edit, or Stop, goes first
  asking = true;
  let text = null;
  try {
    const response = await ask(`${url}?${view}`, { headers: { "HX-Request": "true" } });
    if (response.ok) text = await response.text();
  } catch {
    // The page already says when the server is away.
  }
  const question = text && Object.assign(document.createElement("template"), { innerHTML: text }).content.getElementById("plot")?.dataset.question;
  if (question && question === byId("plot")?.dataset.question) {
    await htmx.swap({ text, target: byId("plot"), sourceElement: byId("plot"), swap: "outerMorph" });
  }
  asking = false;
  if (text === "") refresh(); // the job changes more of the screen than a plot
  askAfter(question ? PAUSE_MS / 10 : RETRY_MS);
}

on("screen", () => askAfter(PAUSE_MS));
