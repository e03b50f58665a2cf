// The event stream: news of changes made elsewhere, or for a follower the screen itself.
// While it is silent, as behind a tunnel that holds events back, the page asks for its screen now and then instead.

import { busy, refresh, show, trouble } from "./channel.js";
import { byId, on, screen, setText } from "./dom.js";
import { listen } from "./wire.js";

const FIRST_MS = 5000; // the server sends a beat at once,
const SILENCE_MS = 13000; // and then every ten seconds
const POLL_MS = 5000;
const POLLS_A_TRY = 6;

let source = null;
let url = null;
let timer;
let polls = 0; // since the stream was last heard
let state = "Connecting…";
let away = false;
const heard = new Map();

function become(next) {
  state = next;
  setText(byId("presence"), away ? "Offline" : state);
}

function after(delay, action) {
  clearTimeout(timer);
  timer = setTimeout(action, delay);
}

function hangUp() {
  source?.close();
  source = null;
  clearTimeout(timer);
}

function connect() {
  hangUp();
  heard.clear();
  url = screen().dataset.stream;
  // A browser allows six connections to a server, so hidden tabs give theirs up.
  if (document.hidden) return become("Connecting…");
  source = listen(url);
  after(FIRST_MS, poll);
  const hear = (type, listener) =>
    source.addEventListener(type, (event) => {
      polls = 0;
      become("Live");
      after(SILENCE_MS, poll);
      listener(event.data);
    });
  hear("beat", () => {});
  hear("screen", show);
  hear("stamp", (stamp) => {
    heard.set(stamp.split("=")[0], stamp);
    if (!busy()) catchUp();
  });
  source.onerror = poll; // EventSource gives up for good after a refusal, so retrying is done here
}

// The request also finds out whether the server is there. Uneven delays keep a hall from asking all at once.
function poll() {
  hangUp();
  if (state === "Live") become("Connecting…");
  refresh();
  after((polls ? POLL_MS : POLL_MS / 4) * (0.8 + 0.4 * Math.random()), polls++ % POLLS_A_TRY ? poll : connect);
}

function catchUp() {
  const shown = new Map(screen().dataset.stamps.split(" ").map((stamp) => stamp.split("=")));
  const newer = (stamp) => Number(stamp.split("=")[1]) > Number(shown.get(stamp.split("=")[0]) ?? -1);
  if ([...heard.values()].some(newer)) refresh();
  heard.clear();
}

on("trouble", () => {
  if (away && trouble === null && !source) connect();
  away = trouble === "";
  become(polls && trouble === null ? "Delayed" : state);
  if (trouble === null) catchUp(); // the reply may have come without a screen
});

addEventListener("online", connect);
addEventListener("offline", poll);
on("visibilitychange", connect);
on("leaving", () => ((url = null), hangUp())); // so that nothing meant for the last screen reaches the next
on("screen", () => (screen().dataset.stream === url ? catchUp() : connect()));
