// The one dialog, and every request that is not the channel's.

import htmx from "../vendor/htmx.js";
import { drained, refresh } from "./channel.js";
import { byId, emit, on, syncControls } from "./dom.js";
import { go, path, view, windowName } from "./view.js";
import { ask, here } from "./wire.js";

const WORKING_MS = 200;

const dialog = byId("dialog");
const body = byId("dialog-body");
const problem = byId("dialog-problem");

// Replies come late and in any order. So each action takes a numbered turn, and loses its say over the dialog
// once the dialog is closed or shows the outcome of a later turn.
let turns = 0;
let oldestTurn = 0;
let shown = false;

// The "close" event comes a frame late, so it cannot be relied on to end the turns.
function noticeClosing() {
  if (shown && !dialog.open) closeDialog();
}

export function takeTurn() {
  noticeClosing();
  return ++turns;
}

function hasSay(turn) {
  noticeClosing();
  return turn >= oldestTurn;
}

export const isOpen = () => dialog.open;
export const openDialog = (url, method = "GET") => htmx.ajax(method, url, { source: body, target: body });

export function closeDialog() {
  dialog.close();
  [oldestTurn, shown] = [turns + 1, false];
  problem.textContent = "";
}

function show() {
  if (!dialog.open) dialog.showModal();
  shown = true;
}

export function complain(text) {
  if (dialog.open) problem.textContent = text;
  else emit("notice", text);
}

/** Follow up an edit that was made in the dialog: show its effect there, or else close the dialog. */
export function edited(turn) {
  if (!hasSay(turn)) return;
  const reload = body.querySelector("[data-reload]")?.dataset.reload;
  if (reload) htmx.ajax("GET", reload, { source: body, target: body, swap: "innerMorph", turn });
  else if (!problem.textContent) closeDialog();
}

const nothing = () => new Response(null, { status: 204 });

async function fetchInTurn(turn, quiet, action, request) {
  if (!hasSay(turn)) return nothing(); // it was queued, as the second click of a double click is
  let placeholder = false;
  const removePlaceholder = () => placeholder && hasSay(turn) && closeDialog();
  // Slow work opens the dialog early, so that it never takes the focus in the middle of later typing.
  const timer = setTimeout(() => {
    if (quiet || !hasSay(turn)) return;
    dialog.ariaBusy = "true";
    if (dialog.open) return;
    placeholder = true;
    body.replaceChildren(byId("working").content.cloneNode(true));
    show();
  }, WORKING_MS);
  let refusal = "The server is not answering.";
  try {
    await drained(); // so that a copy, a plot or an export has every edit
    const response = await ask(action, request);
    if (response.status === 204) removePlaceholder();
    if (response.ok) return response;
    if (response.headers.has("X-Refusal")) refusal = await response.text();
  } catch (error) {
    if (error.name === "AbortError") throw error;
  } finally {
    clearTimeout(timer);
    if (!quiet) dialog.ariaBusy = null;
  }
  removePlaceholder();
  if (!quiet) complain(refusal);
  return nothing();
}

on("htmx:config:request", ({ detail: { ctx } }) => {
  const url = new URL(ctx.request.action, here());
  for (const [name, value] of view) url.searchParams.append(name, value);
  ctx.request.action = url.pathname + url.search;
  ctx.request.headers["X-Window"] = windowName;
  ctx.turn ??= takeTurn();
  ctx.fetch = (action, request) => fetchInTurn(ctx.turn, "quiet" in ctx.sourceElement.dataset, action, request);
});

on("htmx:after:request", (event) => {
  const { turn, target, response } = event.detail.ctx;
  if (!turn || response.status === 204) return;
  if (!hasSay(turn)) return event.preventDefault();
  if (target !== body) return;
  oldestTurn = turn;
  problem.textContent = "";
});

on("htmx:after:settle", (event) => {
  if (event.target !== body) return;
  syncControls(body);
  if (dialog.open && body.contains(document.activeElement)) return;
  show();
  const first = body.querySelector("[autofocus]");
  (first ?? dialog).focus();
  if (first?.type === "text") first.select();
});

// Escape also gives up a dialog that is still on its way.
on("keydown", ({ key }) => key === "Escape" && !dialog.open && closeDialog());

dialog.addEventListener("close", () => {
  if (dialog.open) return; // it has been opened again since
  noticeClosing();
  body.replaceChildren();
  if (view.has("step")) document.activeElement?.blur();
});

dialog.addEventListener("mousedown", (event) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const outside = event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom;
  if (event.target === dialog && outside) closeDialog();
});

// A dialog belongs to the screen that it was opened on. A field that is being typed in is saved first.
on("leaving", () => {
  if (dialog.contains(document.activeElement)) document.activeElement.blur();
  closeDialog();
});

on("go", ({ target, detail: { url, notice } }) => {
  if (url || dialog.contains(target)) closeDialog();
  if (url) go(url);
  if (!url || url === path) refresh();
  if (notice) emit("notice", notice);
});
