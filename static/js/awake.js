// A laptop that goes to sleep takes the class's server with it, so its screen is kept awake while it shares.

import { isStudent, on, screen } from "./dom.js";

let lock = null; // a promise, so that two screens in a row ask once

function keepAwake() {
  const sharing = "sharing" in screen().dataset || document.body.matches(".projector");
  if (sharing && !isStudent && !document.hidden) {
    lock ??= navigator.wakeLock?.request("screen").catch(() => null); // a browser that is saving power may refuse
  } else {
    lock?.then((held) => held?.release());
    lock = null;
  }
}

on("screen", keepAwake);
on("visibilitychange", keepAwake); // a hidden page loses its lock
