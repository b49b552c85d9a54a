// One page at a time, large. A key acts at once on the page shown, and never waits for the server.
import { $, ask, complain, say } from "./review-api.js";
import { keepNote, showNote } from "./review-notes.js";
import { isSaving, need, pageAt, pagesOf, watch } from "./review-pages.js";
import { resetScope, showReach } from "./review-run.js";
import { startShape } from "./review-shape.js";
import { clearStage, isShowing, prefetch, showNeighbours, showPicture, turnPicture } from "./review-stage.js";

// For so many milliseconds, Enter on a page that was not touched is the second half of a double press.
const GLANCE = 400;

export const dialog = $("#desk");
// The visit to one page: its `place` in the `queue`, and the state of the `page` that is on the screen.
export let view = null;

export async function open({ list, document: name, name: page, turn, tool }) {
  if (!list) await need(name);
  const places = list ? await ask("list", { list }) : pagesOf(name);
  const queue = { places, isList: Boolean(list), isUnsure: list === "unsure", tool: ["cuts", "crops"].includes(list) ? list : "pins" };
  const at = page ? places.findIndex((place) => place.document === name && place.name === page) : 0;
  if (!places[at]) throw new Error("That has been dealt with meanwhile.");
  say("");
  visit(queue, at, { chosen: turn ? Number(turn) : null, tool: tool ?? queue.tool });
}

export function visit(queue, at, more = {}) {
  const place = queue.places[at];
  if (!place) return dialog.close();
  const own = (view = { queue, at, place, page: null, chosen: null, tool: queue.tool, ...more });
  if (!dialog.open) {
    dialog.showModal();
    dialog.focus();
  }
  clearStage();
  resetScope();
  showNote(place);
  $("#progress").textContent = `${at + 1} of ${queue.places.length}`;
  for (const id of ["#place", "#source", "#reason"]) $(id).textContent = "";
  paint();
  if (pagesOf(place.document)) return update(() => true);
  need(place.document).then(() => view === own && update(() => true), complain);
}

// Goes past what has been settled since the list was fetched.
export function goOn() {
  const { queue, at } = view;
  const isSettled = (page) => page && (page.excluded || isSaving(page) || (queue.isUnsure && page.pinned));
  visit(queue, queue.places.findIndex((place, index) => index > at && !(queue.isList && isSettled(pageAt(place)))));
}

export function returnTo(place) {
  const at = view.queue.places.findIndex((each) => each.document === place.document && each.name === place.name);
  if (at >= 0) visit(view.queue, at);
}

// Brings the screen up to the page's present state.
function update(isOwn) {
  if (!dialog.open || !pagesOf(view.place.document)) return;
  const [own, old, page] = [view, view.page, pageAt(view.place)];
  own.page = page;
  if (!page) {
    clearStage();
    $("#reason").textContent = `${own.place.name} is no longer on the site.`;
    return paint();
  }
  const isChanged = old && (old.seen !== page.seen || old.note !== page.note);
  if (isChanged && !isOwn(page)) {
    const what = old.picture === page.picture ? `Someone else has just changed page ${page.number}` : `Page ${page.number} is now another scan`;
    say(`${what}. Look at it again before you change it.`, true);
  }
  if (isChanged) own.chosen = null;
  if (!old || isChanged) startShape(own.tool, page);
  if (!old || isChanged || (own.chosen === null && old.turn !== page.turn)) allowGlance(own);
  $("#place").textContent = `${page.title}, page ${page.number}`;
  $("#source").textContent = page.source;
  $("#reason").textContent = `${page.reason[0].toUpperCase()}${page.reason.slice(1)}.`;
  showNote(page, page.note);
  showNeighbours(page);
  if (!isShowing(page)) fetchPicture(own, page);
  paint();
}

async function fetchPicture(own, page) {
  clearStage();
  await showPicture(page, () => view === own && own.page === page).catch(complain);
  paint();
  const next = own.queue.places[own.at + 1];
  if (next) await need(next.document).then(() => pageAt(next) && prefetch(pageAt(next)), () => null);
}

function allowGlance(own) {
  own.isSeen = false;
  clearTimeout(own.timer);
  own.timer = setTimeout(() => choose({ isSeen: true }, own), GLANCE);
}

export const turnShown = () => (view.tool === "pins" ? view.chosen : null) ?? view.page.turn;
export const canEdit = () => Boolean(view.page && view.isSeen && isShowing(view.page) && !isSaving(view.page));

export function choose(changes, own = view) {
  Object.assign(own, changes);
  if (changes.tool) startShape(own.tool, own.page);
  paint();
}

export function paint() {
  const { page, tool } = view;
  dialog.dataset.tool = tool;
  for (const part of dialog.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.includes(tool);
  $("#save").ariaDisabled = !canEdit();
  if (!page) return;
  turnPicture(turnShown(), tool === "crops" ? page.skew : 0);
  showReach(page, turnShown());
}

watch(update);
$("#note").addEventListener("input", () => keepNote(view.place, view.page?.note));
$("#last").addEventListener("input", paint);
$("fieldset").addEventListener("change", ({ target }) => {
  paint();
  if (target.type === "radio") dialog.focus();
});
