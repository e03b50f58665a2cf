// Moving through the lesson. The screen lists the steps, so quick presses need not wait for replies.

import { byId, on, screen } from "./dom.js";
import "./fitting.js";
import { dismissNote } from "./refusals.js";
import { look, view } from "./view.js";

let place = { step: "ratings" }; // where to come back to
let fromLearn = false;

export const inLesson = () => view.has("step");

/** Return the button through which a class activity takes over a key, if one does. */
export const keyed = (name) => document.querySelector(`[data-key="${name}"]`);

export function toggleLesson() {
  const learning = view.get("mode") === "learn";
  if (inLesson()) place = { step: view.get("step"), shown: view.get("shown") ?? "" };
  if (inLesson() && !learning) {
    look(fromLearn ? { mode: "learn" } : { step: "", shown: "", top: "", left: "" });
    if (document.fullscreenElement) document.exitFullscreen();
  } else {
    fromLearn = learning;
    look({ ...place, mode: "", why: "" }, { remember: true });
    document.activeElement?.blur();
    document.documentElement.requestFullscreen?.().catch(() => {}); // the lesson works in a window too
  }
}

addEventListener("popstate", () => inLesson() || (document.fullscreenElement && document.exitFullscreen()));

// A wide window has room for more of the table. This is said before the slide is asked for, where it can be.
const wide = matchMedia("(min-width: 1280px)");
const measure = () => look({ wide: wide.matches && (inLesson() || view.get("mode") === "learn") ? "on" : "" });
wide.addEventListener("change", measure);
on("looked", measure);
on("screen", measure);

// A note about one slide must not lie over the next, and a phone starts each from its top.
let slide = view.get("step");
on("looked", () => {
  if (view.get("step") === slide) return;
  slide = view.get("step");
  dismissNote();
  byId("notice").hidden = true;
  scrollTo(0, 0);
});

// On a phone, an answer may lie below the fold.
let lifted = view.get("shown");
on("screen", () => {
  const shown = view.get("shown");
  if (shown && shown !== lifted) document.querySelector(".learn #slide-working")?.scrollIntoView({ block: "nearest" });
  lifted = shown;
});

/** Lift the next cover or go to the next step, or with -1 do the reverse. */
export function advance(direction) {
  if (direction > 0 && keyed("Page Down")) return keyed("Page Down").click();
  const steps = screen().dataset.steps?.trim().split(" ").map((step) => step.split(":"));
  if (!steps) return document.addEventListener("screen", () => inLesson() && advance(direction), { once: true });
  const stops = steps.flatMap(([step, covers]) =>
    Array.from({ length: view.get("covers") === "off" ? 1 : Number(covers) + 1 }, (_, shown) => ({ step, shown })),
  );
  const current = steps.some(([key]) => key === view.get("step")) ? view.get("step") : screen().dataset.step;
  const now = stops.findLastIndex((stop) => stop.step === current && stop.shown <= Number(view.get("shown")));
  const next = stops[now + direction];
  if (next) look({ step: next.step, shown: next.shown || "" });
}
