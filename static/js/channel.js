// The page's one line to the server. One request is in flight at a time: it carries the waiting edits and the
// current view, and its reply is the whole screen. So edits land in order, and no reply overtakes another.

import htmx from "../vendor/htmx.js";
import { byId, emit, on, screen } from "./dom.js";
import * as outbox from "./outbox.js";
import { path, view, windowName } from "./view.js";

const RETRY_MS = 1000;
const SLOW_MS = 4000;
const GIVE_UP_MS = 30000;

let flight = null;
let wanted = null; // why the screen must be fetched: "look", "refresh", or "wait" for a running fit
let retry;
let claim = "claim" in document.body.dataset;
const waiting = [];

/** Queue an edit, and return its id. The "settled" event tells how it went. */
export function send(edit, to = path) {
  const id = outbox.add(to, edit);
  emit("queued", edit);
  queueMicrotask(pump);
  return id;
}

export function refresh(reason = "refresh") {
  if (wanted !== "look") wanted = reason;
  queueMicrotask(pump);
}

/** Resolve once every edit is stored. */
export const drained = () => new Promise((resolve) => (outbox.pending.length ? waiting.push(resolve) : resolve()));

export const busy = () => Boolean(flight || wanted);

/** Show a screen that came over the event stream. */
export async function show(text) {
  emit("swapping");
  await htmx.swap({ text, target: byId("app"), sourceElement: byId("app"), swap: "innerMorph" });
  emit("screen");
}

async function pump() {
  const batch = outbox.nextBatch();
  if (flight) {
    if (flight.reason === "wait" && (batch.length || wanted === "look")) flight.abort.abort();
    return;
  }
  if (!batch.length && !wanted) return;
  clearTimeout(retry);
  const to = batch[0]?.path ?? path;
  flight = { reason: batch.length ? "edit" : wanted, abort: new AbortController() };
  if (to === path) wanted = null;
  const reply = await exchange(to, batch);
  const { reason, abort } = flight;
  flight = null;

  if (reply.status === 403 && document.body.matches(".student")) return location.assign("/"); // a new class
  const superseded = reason === "wait" && abort.signal.aborted;
  const answered = reply.status === 200 || [400, 404, 413, 422].includes(reply.status);
  if (answered) {
    outbox.settle(batch);
    if (reply.status !== 200) batch.length ? refresh() : emit("notice", reply.text);
    if (batch.length && to !== path) refresh();
    if (!outbox.pending.length) waiting.splice(0).forEach((resolve) => resolve());
  } else if (!superseded) {
    wanted ??= "refresh";
  }
  if (reply.shown) emit("screen");
  if (!superseded) emit("trouble", answered ? null : (reply.text ?? ""));
  if (answered) {
    for (const { edit } of batch) emit("settled", { edit, problem: reply.status === 200 ? reply.problems[edit.id] : reply.text });
    if (reply.shown) awaitFit();
  }
  if (answered || superseded) pump();
  else retry = setTimeout(pump, RETRY_MS);
}

// The server holds the instructor's request until the fit is ready. A hall of phones must not ask so eagerly,
// and a follower is sent the new screen anyway.
function awaitFit() {
  if (!screen().matches(".stale:not(.watched)")) return;
  if (document.body.matches(".student")) retry = setTimeout(refresh, RETRY_MS * (0.5 + Math.random()));
  else if (!wanted) refresh("wait");
}

async function exchange(to, batch) {
  const reply = {};
  const headers = to === path ? { "X-Window": windowName } : {};
  if (claim) headers["X-Claim"] = "yes";
  if (flight.reason === "refresh" || flight.reason === "wait") headers["X-Refresh"] = "yes";
  if (flight.reason === "wait") headers["X-Wait"] = "yes";
  const { abort } = flight;
  const timers = [setTimeout(emit, SLOW_MS, "trouble", ""), setTimeout(() => abort.abort(), GIVE_UP_MS)];

  // htmx swaps in whatever it is given, so only a good reply for the screen that is still wanted gets through.
  async function fetchScreen(url, request) {
    try {
      const response = await fetch(url, { ...request, signal: abort.signal });
      const text = await response.text();
      // A tunnel answers with a page of its own when the server behind it is away.
      const ours = response.ok ? response.headers.has("X-Problems") : response.headers.has("X-Refusal");
      if (ours) Object.assign(reply, { status: response.status, text, problems: JSON.parse(response.headers.get("X-Problems")) });
    } catch {
      // No status means no answer, and the edits stay in the outbox.
    }
    reply.shown = reply.status === 200 && to === path && reply.text !== "";
    if (reply.shown) emit("swapping");
    return { status: reply.shown ? 200 : 204, headers: new Headers(), text: () => (reply.shown ? reply.text : "") };
  }

  await htmx.ajax(batch.length ? "POST" : "GET", to === path ? `${to}?${view}` : to, {
    source: byId("app"),
    target: byId("app"),
    swap: "innerMorph",
    values: batch.length ? { edits: JSON.stringify(batch.map((entry) => entry.edit)) } : {},
    headers,
    fetch: fetchScreen,
  });
  timers.forEach(clearTimeout);
  claim &&= !reply.shown;
  return reply;
}

on("looked", () => refresh("look"));

export function start() {
  emit("screen");
  awaitFit();
  // Only a request of ours says which window this is, and so whether the class follows it.
  if ("sharing" in screen().dataset) refresh();
  pump();
}
