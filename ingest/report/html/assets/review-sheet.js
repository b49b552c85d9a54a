// Selects pages on a contact sheet, shows them turned, and pins just those.
import { $, complain, counted, say } from "./review-api.js";
import { editOf, isSaving, need, pagesOf, save, watch } from "./review-pages.js";

export const sheetDocument = $("#sheet")?.dataset.document;
// By name, each page in the state in which it was ticked.
const selected = new Map();
let more = 0;
let anchor = null;

const tiles = () => [...document.querySelectorAll("[data-tile]")];
const inOrder = () => [...selected.values()].sort((one, other) => one.number - other.number);
const toPin = () => inOrder().filter((page) => more || !page.pinned);

// By name. Just after a build, a tile may still show a scan that has been replaced.
function present() {
  const shown = new Map(tiles().map(({ dataset }) => [dataset.tile, dataset.picture]));
  return new Map(pagesOf(sheetDocument)?.filter((page) => shown.get(page.name) === page.picture).map((page) => [page.name, page]));
}

// A tile's image is from the last build, so it is turned by what has changed since.
export function paintSheet() {
  const pages = present();
  for (const tile of tiles()) {
    const { tile: name, turn: built } = tile.dataset;
    const turn = (pages.get(name)?.turn ?? Number(built)) + (selected.has(name) ? more : 0);
    const leaf = tile.querySelector(".leaf");
    leaf.className = leaf.className.replace(/turn-\d+/, `turn-${(turn - built + 360) % 360}`);
    tile.querySelector("input").checked = selected.has(name);
  }
  $("#selection").hidden = !selected.size;
  $("#selected").textContent = `${selected.size} ticked`;
  $("#pin-selected").textContent = `${more ? "Turn and pin" : "Pin"} ${counted(toPin().length, "page")}`;
}

async function tick(tile, isTicked, isRun) {
  if (!pagesOf(sheetDocument)) await need(sheetDocument);
  const [names, pages] = [tiles().map((each) => each.dataset.tile), present()];
  const ends = [tile.dataset.tile, isRun && names.includes(anchor) ? anchor : tile.dataset.tile].map((name) => names.indexOf(name));
  for (const name of names.slice(Math.min(...ends), Math.max(...ends) + 1)) {
    if (isTicked && pages.has(name)) selected.set(name, pages.get(name));
    else selected.delete(name);
  }
  anchor = tile.dataset.tile;
  if (!selected.size) more = 0;
  paintSheet();
}

function clear() {
  selected.clear();
  more = 0;
  paintSheet();
}

function saveSelection(action, pages, words) {
  if (!pages.length) return say("That would change no page.", true);
  if (pages.some(isSaving)) return;
  save(editOf(action, pages), (changed) => words(counted(changed, "page"))).catch(complain);
  clear();
}

const turning = (degrees) => () => {
  more = (more + degrees) % 360;
  paintSheet();
};

const KEYS = {
  arrowleft: turning(270),
  arrowright: turning(90),
  arrowup: turning(180),
  arrowdown: turning(180),
  enter: () => saveSelection("pin", toPin().map((page) => ({ ...page, turn: (page.turn + more) % 360 })), (pages) => `Pinned ${pages}.`),
  delete: () => saveSelection("unpin", inOrder().filter((page) => page.pinned), (pages) => `Removed the pins of ${pages}.`),
  x: () => saveSelection("exclude", inOrder(), (pages) => `Marked ${pages} to be left out.`),
  escape: clear,
  o: () => {
    const [first, ...rest] = inOrder();
    for (const page of rest) if ((page.number - first.number) % 2) selected.delete(page.name);
    paintSheet();
  },
};

export const sheetKeys = () => (selected.size ? KEYS : {});

// A ticked page that someone else changes is let go, so that their change is not overwritten unseen.
watch((isOwn) => {
  const pages = present();
  for (const [name, old] of selected) {
    const page = pages.get(name);
    if (page && (page.seen === old.seen || isOwn(page))) {
      selected.set(name, page);
    } else {
      selected.delete(name);
      say(`Page ${old.number} has just been changed by someone else, so it is no longer ticked.`, true);
    }
  }
  paintSheet();
});

addEventListener("click", ({ target, shiftKey }) => {
  if (target.matches("[data-tile] input")) tick(target.closest("[data-tile]"), target.checked, shiftKey).catch(complain);
});
