// The dialog's pictures. They arrive as scanned, so the turn shown is the turn pinned.
import { $ } from "./review-api.js";
import { pagesOf } from "./review-pages.js";

const KEPT = 4;
const fetched = new Map();
let shown = "";

function address({ document, name, picture, mirror, invert }) {
  return `api/picture?${new URLSearchParams({ document, page: name, picture, mirror, invert })}`;
}

export function prefetch(page) {
  const src = address(page);
  if (!fetched.has(src)) fetched.set(src, Object.assign(new Image(), { id: "page", alt: "The page to pin", src }));
  if (fetched.size > KEPT) fetched.delete(fetched.keys().next().value);
  return fetched.get(src);
}

export const isShowing = (page) => shown === address(page);

export function clearStage() {
  shown = "";
  $("#upright").hidden = true;
  $("#stage").classList.remove("zoomed");
}

// Resolves once the picture is there, unless the editor has moved on by then.
export async function showPicture(page, isStillWanted) {
  const image = prefetch(page);
  await image.decode().catch(() => fetched.delete(address(page)));
  if (!isStillWanted()) return;
  if (!image.naturalWidth) throw new Error("This page cannot be shown, so it cannot be changed here.");
  $("#page").replaceWith(image);
  $("#upright").hidden = false;
  shown = address(page);
}

// A crop is measured on the frame once that is level, and a cut before.
export function turnPicture(turn, skew) {
  const image = $("#page");
  const ratio = image.naturalWidth / image.naturalHeight;
  image.className = `turn-${turn}`;
  image.style.transform = `rotate(${-skew}deg)`;
  $("#upright").style.setProperty("--ratio", turn % 180 ? 1 / ratio : ratio);
}

export function showNeighbours(page) {
  const pages = pagesOf(page.document);
  const at = pages.indexOf(page);
  $("#neighbours").replaceChildren(neighbour("Before", pages[at - 1]), neighbour("After", pages[at + 1]));
}

function neighbour(label, page) {
  const figure = document.createElement("figure");
  if (!page) return figure;
  const image = Object.assign(new Image(), { src: `${address(page)}&small`, alt: "", className: `turn-${page.turn}` });
  const caption = Object.assign(document.createElement("figcaption"), { textContent: `${label}: page ${page.number}` });
  figure.append(image, caption);
  return figure;
}

$("#stage").addEventListener("pointermove", ({ clientX, clientY, currentTarget: stage }) => {
  stage.style.setProperty("--x", 0.5 - clientX / stage.clientWidth);
  stage.style.setProperty("--y", 0.5 - clientY / stage.clientHeight);
});
