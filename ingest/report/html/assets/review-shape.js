// The line of a cut or the box of a crop, in fractions of the upright frame.
import { $ } from "./review-api.js";

const NEAR = 14; // Pixels within which a press takes hold of an edge.
const clamp = (value, least = 0, most = 1) => Math.round(1000 * Math.min(Math.max(value, least), most)) / 1000;

export let shape = null;

export function startShape(tool, page) {
  const [left, , right] = page.shown;
  if (tool === "cuts") set(page.cut || page.outdated.cuts || page.gutter || (left + right) / 2);
  else set(tool === "crops" ? page.crop || page.outdated.crops || page.shown : null);
}

export const nudge = (step) => typeof shape === "number" && set(shape + step);

function set(value) {
  shape = Array.isArray(value) ? value.map((side) => clamp(side)) : value === null ? null : clamp(value, 0.05, 0.95);
  const [left, top, right, bottom] = Array.isArray(shape) ? shape : [shape, 0, shape, 1];
  $("#shape").style.inset = [top, 1 - right, 1 - bottom, left].map((side) => `${100 * side}%`).join(" ");
}

$("#stage").addEventListener("pointerdown", (press) => {
  if (shape === null) return;
  press.preventDefault();
  const frame = $("#upright").getBoundingClientRect();
  const size = [frame.width, frame.height];
  const at = (event) => [(event.clientX - frame.left) / size[0], (event.clientY - frame.top) / size[1]].map((part) => clamp(part));
  const drag = Array.isArray(shape) ? boxDrag(at(press), size) : ([across]) => set(across);
  drag(at(press));
  const stage = press.currentTarget;
  stage.setPointerCapture(press.pointerId);
  stage.onpointermove = (move) => drag(at(move));
  stage.onlostpointercapture = () => (stage.onpointermove = null);
});

// Near an edge or a corner, a drag moves that. Anywhere else it draws a new box.
function boxDrag(start, size) {
  const near = [0, 1, 2, 3].filter((side) => Math.abs(shape[side] - start[side % 2]) * size[side % 2] < NEAR);
  const [sides, held] = near.length ? [[...shape], near] : [[...start, ...start], [2, 3]];
  return (point) => {
    for (const side of held) sides[side] = point[side % 2];
    const [left, right] = [sides[0], sides[2]].sort((one, other) => one - other);
    const [top, bottom] = [sides[1], sides[3]].sort((one, other) => one - other);
    if (right - left > 0.02 && bottom - top > 0.02) set([left, top, right, bottom]);
  };
}
