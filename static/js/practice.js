// Practice keeps its answers in the URL. So they outlast a reload, and the channel sends them once the network is back.

import { byId, delegate, fields, on, screen } from "./dom.js";
import { destination, look, view } from "./view.js";

const place = () => fields(screen().dataset.place);
const field = () => document.querySelector("#attempt input");
let shown = {};

delegate("submit", "#attempt", (form, event) => {
  event.preventDefault();
  const answer = (event.submitter?.name ? event.submitter : field()).value.replaceAll("|", " ");
  const { tried, ...exercise } = place();
  look({ ...exercise, at: "", tried: `${tried}${tried && "|"}${form.dataset.step}:${answer}` });
  if (!event.submitter?.name) field().select();
});

delegate("submit", "#open-exercise", (form, event) => {
  event.preventDefault();
  look({ ...place(), seed: form.elements.seed.value, tried: "", at: "" }, { remember: true });
});

// A phone's number pad has no minus sign. These keys must not take the focus, or the pad would close.
delegate("mousedown", "[data-sign]", (button, event) => event.preventDefault());
delegate("click", "[data-sign]", (button) => {
  field().setRangeText(button.dataset.sign, field().selectionStart, field().selectionEnd, "end");
  field().focus();
});

on("screen", () => {
  if (!screen().matches(".practice")) return void (shown = {});
  const { topic, seed, on: source, tried, at } = place();
  if (!view.has("topic") && !destination) look(place());
  const step = [source, topic, seed, byId("attempt")?.dataset.step].join();
  // On a phone, the keyboard must cover neither a new table nor an explanation.
  const touch = matchMedia("(pointer: coarse)").matches;
  if (step !== shown.step && touch && !tried && !at) scrollTo(0, 0);
  else if (step !== shown.step && !(touch && byId("how"))) document.querySelector("#attempt input, .options button, #next")?.focus();
  if (shown.step && tried !== shown.tried && tried) (byId("how") ?? byId("verdict"))?.scrollIntoView({ block: "nearest" });
  const [grid, chosen] = [byId("grid"), document.querySelector("#grid .chosen")];
  if (step !== shown.step && chosen) {
    const [inner, outer] = [chosen, grid].map((element) => element.getBoundingClientRect());
    grid.scrollBy(inner.x - outer.x - outer.width / 2, inner.y - outer.y - outer.height / 2);
  }
  shown = { step, tried };
});
