// Edits that the server has not yet answered, each with the path of the screen on which it was made.
//
// A browser has one outbox, in localStorage, which outlives a tab. Whichever tab sends an edit sends every older one
// first, and the server ignores an id that it has seen. So edits land once, in the order that they were made.

import { emit, randomId, screen, stored } from "./dom.js";

const PREFIX = `outbox ${document.body.dataset.workspace} `;
const BATCH = 50;
const LEFT_MS = 3000; // after this, another tab's edit is taken to have been left behind

const tab = randomId();
const otherTabs = new BroadcastChannel(PREFIX);
const unstored = new Set(); // these are still sent, and leaving the page asks first
let latest = 0;

export let pending = [];

const key = (entry) => PREFIX + entry.edit.id;

/** Take on other tabs' edits up to a time, and let go of those that another tab has sent. */
export function gather(until = Date.now() - LEFT_MS) {
  if (document.body.matches(".projector")) return; // it could not show a refusal to anyone who can act on it
  const keys = new Set(stored(Object.keys)?.filter((name) => name.startsWith(PREFIX)));
  const sent = pending.filter((entry) => !unstored.has(entry) && !keys.has(key(entry)));
  pending.forEach((entry) => keys.delete(key(entry)));
  const found = [...keys].map((name) => stored((storage) => JSON.parse(storage[name]))).filter((entry) => entry?.time <= until);
  pending = [...pending, ...found.map((entry) => ({ ...entry, late: true }))]
    .filter((entry) => !sent.includes(entry))
    .sort((first, second) => first.time - second.time);
  for (const entry of sent) emit("settled", entry);
  if (sent.length || found.length) emit("gathered");
}

/** Keep an edit. Its id begins with its time, by which the server orders it against another browser's edits. */
export function add(path, edit, shown) {
  gather(Infinity);
  latest = Math.max(Date.now(), latest + 1, (pending.at(-1)?.time ?? 0) + 1);
  const entry = { path, table: screen().dataset.title, time: latest, tab, shown, edit: { ...edit, id: `t${latest}-${randomId()}` } };
  pending.push(entry);
  if (!stored((storage) => (storage.setItem(key(entry), JSON.stringify(entry)), true))) unstored.add(entry);
  return entry;
}

/** Return the oldest edits, as many as can go to one place in one request. A paste may be large, so it goes alone. */
export function nextBatch() {
  const alone = (entry) => entry.edit.kind === "paste" || entry.failures;
  const end = pending.findIndex(
    (entry, place) => place > 0 && (place === BATCH || entry.path !== pending[0].path || alone(entry) || alone(pending[0])),
  );
  return pending.slice(0, end < 0 ? pending.length : end);
}

export function remove(batch) {
  pending = pending.filter((entry) => !batch.includes(entry));
  for (const entry of batch) if (!unstored.delete(entry)) stored((storage) => storage.removeItem(key(entry)));
}

/** Say how an edit went. A refusal is also for the tab in which it was typed. */
export function tell(entry, problem) {
  emit("settled", { ...entry, problem });
  if (problem && entry.tab !== tab) otherTabs.postMessage({ ...entry, problem });
}

otherTabs.onmessage = ({ data }) => data.tab === tab && emit("settled", data);

let timer = null;
addEventListener("storage", () => {
  clearTimeout(timer);
  timer = setTimeout(gather, LEFT_MS + 100);
});

addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());
