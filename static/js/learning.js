// Going through the rounds of learning: the slider, a drag along the curve, and Play.

import { busy } from "./channel.js";
import { byId, delegate, on } from "./dom.js";
import { look, view } from "./view.js";

const FRAME_MS = 90;

let playing = null;

function show(round) {
  byId("round").value = round;
  look({ round: byId("round").value });
}

function play(going) {
  clearInterval(playing);
  playing = going ? setInterval(frame, FRAME_MS) : null;
  document.body.classList.toggle("playing", going);
}

// No round is asked for until the last one is in sight, so a large table plays slowly and skips nothing.
function frame() {
  const slider = byId("round");
  if (!slider || slider.value === slider.max) return play(false);
  if (!busy() && !document.querySelector(".waiting")) show(slider.valueAsNumber + Number(slider.dataset.stride));
}

delegate("click", "#play", () => {
  if (!playing && (!view.has("round") || byId("round").value === byId("round").max)) show(0);
  play(!playing);
});

delegate("input", "#round", (slider) => {
  play(false);
  show(slider.value);
});

function drag(curve, event) {
  if (event.type === "pointerdown") curve.setPointerCapture(event.pointerId);
  if (!curve.hasPointerCapture(event.pointerId)) return;
  const { left, width } = curve.getBoundingClientRect();
  play(false);
  show(Math.round(((event.clientX - left) / width) * byId("round").max));
}

for (const type of ["pointerdown", "pointermove"]) delegate(type, "#learning:has(#round) .plot > svg", drag);

// A reply may be for a round that the slider has left.
on("screen", () => byId("round") && (byId("round").value = view.get("round") ?? byId("round").defaultValue));
