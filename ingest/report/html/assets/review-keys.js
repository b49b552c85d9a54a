// What each key does in the dialog.
import { $, complain, counted, say } from "./review-api.js";
import { canEdit, choose, dialog, goOn, paint, turnShown, view, visit } from "./review-dialog.js";
import { changedNote, forgetNote } from "./review-notes.js";
import { WORDS, editOf, named, ownNote, save } from "./review-pages.js";
import { toPin, toggleScope } from "./review-run.js";
import { nudge, shape } from "./review-shape.js";

// Goes on at once, and comes back if the edit is refused.
function saveAndGoOn(edit, words) {
  const { queue, at, tool } = view;
  const saved = save(edit, words);
  goOn();
  return saved.then(
    () => true,
    (error) => {
      visit(queue, at, { tool });
      complain(error);
    },
  );
}

function saveAndStay(edit, words) {
  save(edit, words).catch(complain);
  choose({ tool: view.queue.tool });
}

async function pin(page) {
  const turn = turnShown();
  const pages = toPin(page, turn).map((each) => ({ ...each, turn }));
  if (!pages.length) return say("That would change no page.", true);
  const note = changedNote(page);
  const words = (changed) => `Pinned ${pages.length === 1 ? named(pages) : counted(changed, "page")} ${WORDS[turn]}.`;
  if (await saveAndGoOn(editOf("pin", pages, { note, own_note: ownNote(page) }), words)) forgetNote(page);
}

function saveShape(page, value) {
  const done = value === false ? `Left page ${page.number} whole.` : `${view.tool === "cuts" ? "Cut" : "Cropped"} page ${page.number}.`;
  (view.tool === view.queue.tool ? saveAndGoOn : saveAndStay)(editOf("shape", [page], { kind: view.tool, value }), () => done);
}

const editing = (act) => () => (canEdit() ? act(view.page) : say("That came before you could see this page, so it was not saved.", true));
const turning = (more) => () => view.page && choose({ chosen: (turnShown() + more) % 360, isSeen: true });

const shaping = (tool) => () => {
  if (!view.page) return;
  if (turnShown() !== view.page.turn) return say("Pin this turn first. A cut or a crop is measured on the upright page.", true);
  $("#stage").classList.remove("zoomed");
  choose({ tool });
};

const scoping = (scope) => () => {
  toggleScope(scope);
  paint();
};

const MOVING = {
  s: () => visit(view.queue, view.at + 1),
  b: () => visit(view.queue, Math.max(view.at - 1, 0)),
  escape: () => (view.tool === view.queue.tool || !view.page ? dialog.close() : choose({ tool: view.queue.tool })),
};

const PINNING = {
  ...MOVING,
  arrowleft: turning(270),
  arrowright: turning(90),
  arrowup: turning(180),
  arrowdown: turning(180),
  enter: editing(pin),
  delete: editing((page) => saveAndStay(editOf("unpin", [page]), () => `Removed the pin of page ${page.number}.`)),
  x: editing((page) => saveAndGoOn(editOf("exclude", [page]), () => `Page ${page.number} is to be left out.`)),
  f: scoping("following"),
  o: scoping("alternate"),
  c: shaping("cuts"),
  r: shaping("crops"),
  n: () => $("#note").focus(),
  z: () => $("#stage").classList.toggle("zoomed"),
};

const SHAPING = {
  ...MOVING,
  arrowleft: () => nudge(-0.005),
  arrowright: () => nudge(0.005),
  enter: editing((page) => saveShape(page, shape)),
  w: editing((page) => saveShape(page, false)),
};

export const dialogKeys = () => (view.tool === "pins" ? PINNING : SHAPING);

$("#stage").addEventListener("click", () => dialogKeys().z?.());
