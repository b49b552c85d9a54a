// One page at a time, large. Pictures arrive as scanned, so the turn shown is the turn pinned.
import { ask, edit, say } from "./review-api.js";

const $ = (selector) => document.querySelector(selector);
const WORDS = { 0: "as scanned", 90: "turned right", 180: "turned over", 270: "turned left" };

export const dialog = $("#desk");
let queue = [];
let at = 0;
let turn = 0;
let isList = false;
const documents = new Map();
// The pins made here, oldest first. They are ahead of the build, which the server's pages reflect.
const made = [];
export let hasEdited = false;

const pinOn = (page) => made.findLast((pin) => pin.document === page.document && pin.numbers.has(page.number));
const turnOf = (page) => pinOn(page)?.turn ?? page.turn;
const scope = () => $("[name=scope]:checked").value;
const pictureOf = (page) => `api/picture?${new URLSearchParams({ document: page.document, page: page.name })}`;

async function pagesOf(name) {
  if (!documents.has(name)) documents.set(name, await ask("pages", { document: name }));
  return documents.get(name);
}

export async function open({ list, document: name, number, turn: firstTurn }) {
  isList = Boolean(list);
  queue = isList ? await ask("pages", { list }) : await pagesOf(name);
  const place = name ? queue.findIndex((page) => page.document === name && page.number === Number(number)) : 0;
  if (!queue[place]) return location.reload();
  await show(place, firstTurn && Number(firstTurn));
}

async function show(place, firstTurn) {
  const page = queue[place];
  const image = Object.assign(new Image(), { id: "page", alt: "The page to pin", src: pictureOf(page) });
  const [pages] = await Promise.all([pagesOf(page.document), image.decode().catch(() => null)]);
  at = place;
  $("#page").replaceWith(image);
  $("#progress").textContent = `${at + 1} of ${queue.length}`;
  $("#place").textContent = `${page.title}, page ${page.number}`;
  $("#source").textContent = page.source;
  const reason = pinOn(page) || page.basis === "pin" ? `pinned ${WORDS[turnOf(page)]}` : page.reason;
  $("#reason").textContent = `${reason[0].toUpperCase()}${reason.slice(1)}.`;
  const index = pages.findIndex((other) => other.number === page.number);
  $("#neighbours").replaceChildren(neighbour("Before", pages[index - 1]), neighbour("After", pages[index + 1]));
  $("#note").value = "";
  $("[value=page]").checked = true;
  $("#stage").classList.remove("zoomed");
  setTurn(firstTurn ?? turnOf(page));
  if (!dialog.open) dialog.showModal();
  dialog.focus();
}

function neighbour(label, page) {
  const figure = document.createElement("figure");
  if (!page) return figure;
  const image = Object.assign(new Image(), { src: `${pictureOf(page)}&small`, alt: "", className: `turn-${turnOf(page)}` });
  const caption = Object.assign(document.createElement("figcaption"), { textContent: `${label}: page ${page.number}` });
  figure.append(image, caption);
  return figure;
}

function setTurn(degrees) {
  turn = degrees % 360;
  $("#page").className = `turn-${turn}`;
  showReach();
}

// A range can turn pages that were right, so say beforehand how many it would change.
function showReach() {
  const page = queue[at];
  const step = scope() === "alternate" ? 2 : 1;
  const run = documents.get(page.document).filter((other) => other.number >= page.number && (other.number - page.number) % step === 0);
  const changed = run.filter((other) => turnOf(other) !== turn).length;
  const reach = `Pages ${page.number} to ${run.at(-1).number}: this turns ${changed} of the ${run.length}.`;
  $("#reach").textContent = scope() === "page" ? "" : reach;
}

function toggleScope(value) {
  $(`[name=scope][value=${scope() === value ? "page" : value}]`).checked = true;
  showReach();
}

async function pin() {
  const page = queue[at];
  if (!$("#page").naturalWidth) throw new Error("This page could not be shown, so it was not pinned.");
  const { pinned } = await edit({ action: "pin", document: page.document, page: page.name, turn, scope: scope(), note: $("#note").value });
  made.push({ document: page.document, numbers: new Set(pinned), turn, queue, at });
  hasEdited = true;
  say(`Pinned ${pinned.length === 1 ? `page ${page.number}` : `${pinned.length} pages`} ${WORDS[turn]}.`);
  await goTo(queue.findIndex((other, place) => place > at && !(isList && pinOn(other))));
}

const goTo = (place) => (queue[place] ? show(place) : dialog.close());

// Returns to the page whose pin was taken back, if it was made since this report was loaded.
export async function undo() {
  await edit({ action: "undo" });
  hasEdited = true;
  say("Undone.");
  const last = made.pop();
  if (!last) return dialog.close();
  queue = last.queue;
  await show(last.at);
}

export const KEYS = {
  arrowleft: () => setTurn(turn + 270),
  arrowright: () => setTurn(turn + 90),
  arrowup: () => setTurn(turn + 180),
  arrowdown: () => setTurn(turn + 180),
  enter: pin,
  s: () => goTo(at + 1),
  b: () => show(Math.max(at - 1, 0)),
  f: () => toggleScope("following"),
  o: () => toggleScope("alternate"),
  n: () => $("#note").focus(),
  z: () => $("#stage").classList.toggle("zoomed"),
  escape: () => dialog.close(),
};

$("fieldset").addEventListener("change", () => {
  showReach();
  dialog.focus();
});
$("#stage").addEventListener("click", KEYS.z);
$("#stage").addEventListener("pointermove", ({ clientX, clientY, currentTarget: stage }) => {
  stage.style.setProperty("--x", 0.5 - clientX / stage.clientWidth);
  stage.style.setProperty("--y", 0.5 - clientY / stage.clientHeight);
});
