// Buttons and forms that send an edit. Their data-edit attribute holds the fields that never change.
//
// On a screen, a form and a button with aria-pressed show their edit while it is on its way. So they also work
// while the server is away, when any other control is declined.

import { send } from "./channel.js";
import { complain, edited, isOpen, takeTurn } from "./dialogs.js";
import { byId, delegate, emit, fields, on, syncControls } from "./dom.js";
import { pending } from "./outbox.js";
import { path } from "./view.js";

const SHOWING = "#app :is(form, [aria-pressed])[data-edit]";
const turns = new Map(); // for each edit that was made in the dialog

function sendEdit(element, values = {}) {
  const inDialog = element.closest("dialog");
  if (inDialog && !isOpen()) return; // a browser may report a field's change after its dialog and its screen have gone
  if (inDialog) byId("dialog-problem").textContent = "";
  const id = send({ ...fields(element.dataset.edit), ...values }, { to: element.dataset.path, shown: element.matches(SHOWING) });
  if (inDialog && id) turns.set(id, takeTurn());
  else if (inDialog && "onChange" in element.dataset) element.reset();
}

delegate("click", "button[data-edit]", (button) => sendEdit(button));
delegate("change", "form[data-on-change]", (form) => form.requestSubmit());
delegate("submit", "form[data-edit]", (form, event) => {
  event.preventDefault();
  // Names that stand side by side are saved together.
  const changed = (other) => other !== form && other.elements.name.value !== other.elements.name.defaultValue;
  for (const other of [...document.querySelectorAll("form[data-together]")].filter(changed)) {
    sendEdit(other, Object.fromEntries(new FormData(other)));
  }
  sendEdit(form, Object.fromEntries(new FormData(form, event.submitter)));
});

function showPending() {
  const edits = pending.filter((entry) => entry.path === path).map((entry) => entry.edit);
  const controls = edits.length ? [...document.querySelectorAll(SHOWING)] : [];
  const fixed = controls.map((control) => Object.entries(fields(control.dataset.edit)));
  for (const edit of edits) {
    for (const control of controls.filter((_, place) => fixed[place].every(([name, value]) => edit[name] === value))) {
      if (control.matches("form")) {
        for (const field of control.querySelectorAll("input:not(:focus, [type=radio], [type=checkbox])")) field.value = edit[field.name] ?? field.value;
      } else {
        for (const button of control.parentElement.querySelectorAll("[aria-pressed]")) button.setAttribute("aria-pressed", button === control);
      }
    }
  }
}

on("queued", showPending);
on("gathered", showPending);
on("screen", () => {
  syncControls(byId("app"));
  showPending();
});

on("declined", () => complain("That was not done, because it cannot be saved just now. Try again when the server is back."));

on("settled", ({ detail }) => {
  const turn = turns.get(detail.edit.id);
  turns.delete(detail.edit.id);
  if (!detail.problem) return turn && edited(turn);
  if (turn && isOpen()) complain(detail.problem);
  else emit("refused", detail);
});

delegate("keydown", "[data-enter]", (input, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  document.querySelector(input.dataset.enter)?.click();
});

// A browser's own undo reaches back into fields that have been saved, which would then save their old values.
on("keydown", (event) => {
  const { target, key, ctrlKey, metaKey } = event;
  if (!(ctrlKey || metaKey) || !/^[zy]$/i.test(key) || !document.querySelector("form[data-on-change]")) return;
  if (!target.matches("input") || target.value === target.defaultValue) event.preventDefault();
});
