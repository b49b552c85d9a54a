// Connects the report's keys, links and buttons to the dialog, the contact sheet and the server.
import { $, complain, counted } from "./review-api.js";
import { dialog, open, returnTo, view } from "./review-dialog.js";
import { follow } from "./review-follow.js";
import { dialogKeys } from "./review-keys.js";
import { save, undo } from "./review-pages.js";
import { isRun } from "./review-run.js";
import { paintSheet, sheetDocument, sheetKeys } from "./review-sheet.js";

// After a letter that is no key, the editor is taken to be typing for so many milliseconds. It may be a
// note for a page that did not come, because the list had ended, and its letters must change nothing.
const TYPING = 1000;
const WRITING_KEYS = ["u", "w", "x", "delete"];
let typedAt = -Infinity;

const undoLast = () => undo().then((place) => place && dialog.open && returnTo(place), complain);
const keys = () => ({ ...(dialog.open ? dialogKeys() : sheetKeys()), u: undoLast });

addEventListener("keydown", (event) => {
  const key = event.key === "Backspace" ? "delete" : event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (dialog.open && event.target.matches("#note, #last")) {
    if (key !== "enter" && key !== "escape") return;
    event.preventDefault();
    dialog.focus();
    if (key === "escape") return;
  } else if (dialog.open && isRun() && /^\d$/.test(key)) {
    return $("#last").focus();
  } else if (key === "enter" && event.target.matches("button, a") && !event.repeat) {
    return;
  }
  const act = keys()[key];
  if (!act && /^\p{L}$/u.test(key)) typedAt = event.timeStamp;
  if (!act || (WRITING_KEYS.includes(key) && event.timeStamp - typedAt < TYPING)) return;
  event.preventDefault();
  if (!event.repeat || (dialog.open && view.tool === "cuts" && key.startsWith("arrow"))) act();
});

addEventListener("click", (event) => {
  const control = event.target.closest("[data-key], [data-list], [data-edit]");
  if (!control || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const { key, edit } = control.dataset;
  // The second click of a double click could land on the next question's answer.
  if (event.detail > 1 && !/^(arrow.*|s|b)$/.test(key)) return;
  if (key) {
    control.blur();
    if (dialog.open) dialog.focus();
    keys()[key]?.();
  } else if (edit) {
    control.disabled = true;
    const words = (changed) => `Saved “${control.textContent}”${changed ? ` for ${counted(changed, "page")}` : ""}.`;
    save(JSON.parse(edit), words).catch((error) => {
      control.disabled = false;
      complain(error);
    });
  } else {
    open(control.dataset).catch(complain);
  }
});

follow({
  documents: () => [sheetDocument, dialog.open && view.place.document].filter(Boolean),
  isCovered: () => dialog.open,
  repaint: paintSheet,
});
