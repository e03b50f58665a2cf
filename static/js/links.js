// Clicks that change the view, or lead to another screen. A link's query holds only the parts of the view that it changes.

import { closeDialog } from "./dialogs.js";
import { delegate, emit, fields, on, screen } from "./dom.js";
import { back, destination, go, look, view } from "./view.js";

export function follow(changes) {
  closeDialog();
  if (view.has("step") && changes.why) return; // the lesson has no panel to open a number in
  look(changes, { remember: !view.has("step") });
  emit("followed", changes);
}

delegate("click", 'a[href^="?"]', (link, event) => {
  event.preventDefault();
  if ("back" in link.dataset) {
    emit("followed", { why: "" });
    back();
  } else follow(fields(link.getAttribute("href")));
});

delegate("click", "a[data-go], a[data-mode]", (link, event) => {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  closeDialog();
  go(link.matches("[aria-current]") ? link.pathname : link.pathname + link.search);
});

delegate("click", "button[data-look]", (button, event) => {
  event.preventDefault();
  const changes = { ...fields(button.dataset.look), ...(button.form && Object.fromEntries(new FormData(button.form))) };
  if (button.closest("dialog")) follow(changes);
  else look(changes);
});

delegate("change", "select[data-look]", (select) => {
  look({ ...fields(select.dataset.look), [select.name]: select.value });
});

// When an activity ends, its students go back to following.
on("screen", () => screen().dataset.leaveFor && !destination && go(screen().dataset.leaveFor, { remember: false }));
