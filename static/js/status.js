// Tells the person whether their edits are saved, whether the server is there, and how the scores stand.

import { trouble } from "./channel.js";
import { byId, isStudent, on, screen, setText } from "./dom.js";
import { pending } from "./outbox.js";
import { refused } from "./refusals.js";

const AWAY = isStudent ? "No connection to the instructor's computer, or sharing has stopped." : "The server is not answering.";

let noticeTimer;

function waitingEdits() {
  if (!pending.length) return "";
  const unseen = pending.filter(({ shown }) => !shown).map(({ edit }) => `${edit.kind ?? "edit"} ${edit.axis ?? ""}`.replace("_", " ").trim());
  const count = pending.length === 1 ? "1 edit is" : `${pending.length} edits are`;
  return ` ${count} kept here and will be sent when it is back.${unseen.length ? ` Not shown yet: ${unseen.join(", ")}.` : ""}`;
}

function showStatus() {
  const settled = refused.length ? `${refused.length} not saved` : "Saved";
  setText(byId("status"), pending.length ? (trouble === null ? "Saving…" : "Not saved yet") : settled);
  setText(byId("away"), trouble === null ? "" : `${trouble || `${AWAY} Trying again…`}${waitingEdits()}`);
  byId("away").hidden = trouble === null;
  document.body.classList.toggle("behind", trouble !== null && pending.length > 0);
}

for (const change of ["queued", "gathered", "trouble", "noted", "screen"]) on(change, showStatus);

on("screen", () => {
  document.title = screen().dataset.title;
  // Scores that have left the screen may be what the class is now asked for.
  const scores = byId("scoreboard")?.dataset.announce;
  if (scores !== "") setText(byId("announcer"), scores ?? "");
});

on("notice", ({ detail }) => {
  const notice = byId("notice");
  notice.hidden = false;
  notice.textContent = detail;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), 4000 + 50 * detail.length);
});

on("started", () => byId("unloaded").remove());

byId("notice").addEventListener("click", () => (byId("notice").hidden = true));
