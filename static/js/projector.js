// The projector window has no keys of its own. It passes them to the shared window.

import { closeDialog } from "./dialogs.js";
import { on, screen } from "./dom.js";
import { inLesson, keyed, toggleLesson } from "./lesson.js";

const KEYS = /^(Page(Up|Down)|Arrow(Left|Right)| |[apq])$/i;
const ONWARD = ["PageDown", "ArrowRight", " "];
const relay = new BroadcastChannel("projector keys");

// A clicker works whatever that window was left showing, such as the dialog that opened the projector.
relay.onmessage = ({ data: key }) => {
  if (!("followed" in screen().dataset)) return;
  document.activeElement?.blur();
  closeDialog();
  if (ONWARD.includes(key) && !inLesson()) keyed("Page Down") ? keyed("Page Down").click() : toggleLesson();
  else document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
};

if (document.body.matches(".projector")) {
  on("keydown", (event) => {
    if (!KEYS.test(event.key) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    relay.postMessage(event.key);
  });
}
