// The page's one line to the server. One request is in flight at a time: it carries the waiting edits and the
// current view, and its reply is the whole screen. So edits land in order, and no reply overtakes another.

import htmx from "../vendor/htmx.js";
import { byId, emit, isStudent, on, screen } from "./dom.js";
import * as outbox from "./outbox.js";
import { arrive, destination, go, path, stay, view, windowName } from "./view.js";
import { GIVE_UP_MS, SLOW_MS, ask, href } from "./wire.js";

const RETRY_MS = 1000;
const NOT_NOW = [429, 503, 507]; // too fast, too busy, or a full disk: the same request will do later
const TRIES = 3; // for an edit on which the server fails

let flight = null;
let wanted = null; // why the screen must be fetched: "look", "refresh", or "wait" for a running fit
let retry;
let claim = "claim" in document.body.dataset;
let markup = byId("app").innerHTML; // the screen as the server last gave it
let prepare;
const waiting = [];

/** Null when all is well, "" when the server is away, or else what it said. */
export let trouble = null;

/**
 * Queue an edit for the screen in sight and return its id. The "settled" event tells how it went.
 * While edits cannot get through, only one that the page itself draws (`shown`) is taken.
 */
export function send(edit, { to = path, shown = false } = {}) {
  if (!shown && (trouble === "" || (trouble && outbox.pending.length))) return void emit("declined", edit);
  const entry = outbox.add(to, edit, shown);
  emit("queued", entry.edit);
  queueMicrotask(pump);
  return entry.edit.id;
}

export function refresh(reason = "refresh") {
  if (wanted !== "look") wanted = reason;
  queueMicrotask(pump);
}

/** Resolve once every edit is answered. */
export const drained = () => new Promise((resolve) => (outbox.pending.length ? waiting.push(resolve) : resolve()));

export const busy = () => Boolean(flight || wanted || destination || outbox.pending.length);

export async function show(text) {
  markup = text;
  emit("swapping");
  await htmx.swap({ text, target: byId("app"), sourceElement: byId("app"), swap: "innerMorph" });
  emit("screen");
}

function report(found) {
  trouble = found;
  emit("trouble", found);
}

async function pump() {
  if (flight) {
    if (flight.reason === "wait" && (outbox.pending.length || wanted === "look")) flight.abort.abort();
    return;
  }
  outbox.gather();
  const batch = outbox.nextBatch();
  if (!batch.length) waiting.splice(0).forEach((resolve) => resolve());
  if (!busy()) return;
  clearTimeout(retry);
  const { abort, reason } = (flight = { reason: batch.length ? "edit" : destination ? "look" : wanted, abort: new AbortController() });
  const timers = [setTimeout(report, SLOW_MS, ""), setTimeout(() => abort.abort(), GIVE_UP_MS)];
  let stuck = "";
  try {
    stuck = await (batch.length ? deliver(batch) : fetchScreen());
  } finally {
    timers.forEach(clearTimeout);
    flight = null;
  }
  if (reason === "wait" && abort.signal.aborted) return refresh();
  report(stuck);
  if (stuck === null) return pump();
  wanted ??= "refresh";
  for (const entry of outbox.pending) entry.late = true;
  retry = setTimeout(pump, RETRY_MS);
}

// These two return null once they have an answer, or else the trouble.

async function deliver(batch) {
  const to = batch[0].path;
  const body = new FormData();
  body.set("edits", JSON.stringify(batch.map(({ edit, late }) => ({ ...edit, late }))));
  if (to === path) wanted = null;
  let { status, text, problems } = await request(to, to === path && view, body);
  if (status === 403) {
    // Either this person is locked out, or only this edit is.
    const own = await request(path);
    if (own.status === 403) return lockedOut(own.text);
    [status, text] = own.status ? [status, "That was not saved, because the server does not take it from this page."] : [];
  }
  if (!status || NOT_NOW.includes(status)) return text ?? "";
  if (status !== 200) {
    // No edit may hold up the others. Those that failed together are tried singly, to find the one at fault.
    for (const entry of batch) entry.failures = (entry.failures ?? 0) + 1;
    if (batch.length > 1) return null;
    if (status >= 500 && batch[0].failures < TRIES) return text;
    if (status === 404) text = "That was not saved, because its table is no longer here.";
  }
  outbox.remove(batch);
  if (status !== 200 || to !== path) refresh();
  // Without a new screen, the last one takes back what the page drew for a refused edit.
  if (to === path && text) await show(status === 200 ? text : markup);
  for (const entry of batch) outbox.tell(entry, status === 200 ? problems[entry.edit.id] : text);
  // A class's own screens hear from the stream when to ask.
  if (to === path && !text && !path.startsWith("/class/")) putOff();
  else awaitFit();
  return null;
}

async function fetchScreen() {
  const [bound, before] = [destination, markup];
  wanted = null;
  const { status, text } = await request(bound?.path ?? path, bound?.view ?? view);
  if (status === 403) return lockedOut(text);
  if (!status || NOT_NOW.includes(status) || (status >= 500 && !bound)) return text ?? "";
  if (status === 200 && bound) {
    await prepare(bound.path);
    const unfinished = []; // promises that the screen in sight may add
    emit("arriving", unfinished);
    await Promise.all(unfinished);
  }
  if (!bound && markup !== before) return null; // the stream has brought a screen meanwhile, which may be newer
  if (bound && bound !== destination) return null; // the person has chosen again since
  if (status === 200 && !text) putOff();
  else if (status === 200) {
    if (bound) arrive();
    await show(text);
    awaitFit();
  } else {
    emit("notice", text);
    if (bound) stay();
    else if (status === 404 && isStudent) go("/class/follow", { remember: false });
  }
  return null;
}

// A student is asked for the code, as when a new class has begun. The instructor's edits wait for the key.
function lockedOut(text) {
  if (isStudent) location.assign(href("/"));
  return text;
}

// A crowded server answers a student with no screen. The one in sight is then out of date, and asks again in a while.
function putOff() {
  screen().classList.add("stale");
  retry = setTimeout(refresh, RETRY_MS * (1 + 2 * Math.random()));
}

// The server holds the instructor's request until the fit is ready. A hall of phones must not ask so eagerly,
// and a follower is sent the new screen anyway.
function awaitFit() {
  if (!screen().matches(".stale:not(.watched)")) return;
  if (isStudent) retry = setTimeout(refresh, RETRY_MS * (0.5 + Math.random()));
  else if (!wanted) refresh("wait");
}

/** Return a reply's status, text and refused edits, or nothing if it never came. Only a screen to show has a view. */
async function request(to, shownView, body) {
  const headers = { "HX-Request": "true" };
  if (shownView) headers["X-Window"] = windowName;
  if (shownView && claim) headers["X-Claim"] = "yes";
  if (flight.reason === "refresh" || flight.reason === "wait") headers["X-Refresh"] = "yes";
  if (flight.reason === "wait") headers["X-Wait"] = "yes";
  try {
    const url = shownView ? `${to}?${shownView}` : to;
    const response = await ask(url, { method: body ? "POST" : "GET", body, headers, signal: flight.abort.signal });
    const { ok, status } = response;
    const text = await response.text();
    if (ok && shownView) claim = false;
    // A tunnel answers with a page of its own when the server behind it is away, or an edit is too large for it.
    if (response.headers.has(ok ? "X-Problems" : "X-Refusal")) return { status, text, problems: JSON.parse(response.headers.get("X-Problems")) };
    return status === 413 ? { status, text: "That is too much to send at once." } : {};
  } catch {
    return {};
  }
}

on("looked", () => refresh("look"));
on("gathered", () => refresh());

/** Begin. `beforeArriving` is given the path of each next screen, and may load what that screen needs. */
export function start(beforeArriving = () => {}) {
  prepare = beforeArriving;
  outbox.gather(Infinity);
  emit("screen");
  emit("started");
  awaitFit();
  // Only a request of ours says which window this is, and so whether the class follows it.
  if ("sharing" in screen().dataset) refresh();
}
