// Where this window is and what it looks at. The URL holds all of it but its size and scroll position.
//
// `path` and `view` are always those of the screen in sight, so whatever is typed or clicked belongs to that screen.
// Another one that has been asked for is the `destination` until it arrives, which it may never do.

import { emit, on, randomId, stored } from "./dom.js";
import { here, href } from "./wire.js";

const MEASURED = ["top", "left", "rows", "columns", "wide"];
const SETTINGS = ["decimals", "detail"]; // kept from one screen to the next, whichever way it is reached
const WRITE_MS = 150;

export let { pathname: path, searchParams: view } = here();
export let destination = null;

// A window keeps its name over a reload. The name is in storage only between pages, so a duplicated tab gets its own.
const session = (action) => stored(action, "sessionStorage");
export const windowName = session((storage) => storage.getItem("window")) ?? randomId();
session((storage) => storage.removeItem("window"));
addEventListener("pagehide", () => session((storage) => storage.setItem("window", windowName)));

/** Change parts of the view. An empty value returns a part to its default. */
export function look(changes, { remember = false } = {}) {
  const before = view.toString();
  for (const [name, value] of Object.entries(changes)) {
    if (value === "") view.delete(name);
    else view.set(name, value);
  }
  if (view.toString() === before) return;
  record(remember && !destination);
  emit("looked");
}

/** Ask for another screen, with any parts of its view in the URL's query. */
export function go(url, { remember = true } = {}) {
  const { pathname, searchParams } = new URL(url, here());
  if (pathname === path) {
    if (destination) stay();
    return look(Object.fromEntries(searchParams), { remember });
  }
  const parts = [...SETTINGS.map((name) => [name, view.get(name)]), ...searchParams].filter(([, value]) => value);
  destination = { path: pathname, view: new URLSearchParams(Object.fromEntries(parts)) };
  record(remember);
  emit("looked");
}

/** Make the destination the screen in sight. Its markup must be shown at once. */
export function arrive() {
  emit("leaving");
  ({ path, view } = destination);
  destination = null;
  scrollTo(0, 0);
}

/** Give up a destination that was refused. */
export function stay() {
  destination = null;
  record(false);
}

export function back() {
  if (history.state?.deeper) history.back();
  else look({ why: "" });
}

let unwritten = null;
let timer;
let spent = 0;

// Rewriting the URL keeps the browser busy for some milliseconds, so it waits until the reply is in.
function record(remember) {
  const place = destination ?? { path, view };
  const kept = new URLSearchParams([...place.view].filter(([name]) => !MEASURED.includes(name))).toString();
  const url = kept ? `${place.path}?${kept}` : place.path;
  if (remember) write();
  unwritten = url === here().pathname + here().search ? null : url;
  if (remember && unwritten) {
    history.pushState({ deeper: place.path === here().pathname }, "", href(url));
    unwritten = null;
  }
  clearTimeout(timer);
  timer = setTimeout(write, WRITE_MS);
}

// Browsers refuse a page that rewrites its URL at the rate of a held key, so after a burst the changes are merged.
function write() {
  if (!unwritten) return;
  const now = performance.now();
  spent = Math.max(spent, now - 40 * WRITE_MS);
  clearTimeout(timer);
  if (spent > now) return void (timer = setTimeout(write, WRITE_MS));
  spent += WRITE_MS;
  history.replaceState(history.state, "", href(unwritten));
  unwritten = null;
}

on("screen", write);

addEventListener("popstate", () => {
  unwritten = null;
  const { pathname, searchParams } = here();
  // Choosing a predictor or an order is no step in the history either, so Back does not undo it.
  for (const name of pathname === path ? [...SETTINGS, "predictor", "order"] : SETTINGS) {
    if (view.has(name)) searchParams.set(name, view.get(name));
    else searchParams.delete(name);
  }
  destination = pathname === path ? null : { path: pathname, view: searchParams };
  if (!destination) view = searchParams;
  record(false);
  emit("looked");
});
