// Connects the report's keys, links and forms to the dialog and the server.
import { ask, edit, inTurn, refresh, say } from "./review-api.js";
import { KEYS, dialog, hasEdited, open, undo } from "./review-dialog.js";

const catchUp = () => refresh(() => dialog.open);

function press(key) {
  inTurn(async () => {
    if (key === "u") {
      await undo();
      await catchUp();
    } else if (dialog.open) {
      await KEYS[key]();
    }
  });
}

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.id === "note" && key !== "enter") {
    if (key !== "escape") return;
    event.preventDefault();
    return dialog.focus();
  }
  if (key === "enter" && event.target.matches("button, a") && !event.repeat) return;
  if (key !== "u" && !(dialog.open && key in KEYS)) return;
  event.preventDefault();
  if (key === "n") KEYS.n(); // At once, or the first letters of the note would act as keys.
  else if (!event.repeat) press(key);
});

addEventListener("click", (event) => {
  const control = event.target.closest("[data-key], [data-list]");
  if (!control || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!control.dataset.key) return inTurn(() => open(control.dataset));
  press(control.dataset.key);
  if (dialog.open) dialog.focus();
});

addEventListener("submit", (event) => {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(event.target, event.submitter));
  inTurn(async () => {
    await edit({ ...event.target.dataset, ...fields });
    await catchUp();
  });
});

addEventListener("input", ({ target }) => {
  const along = (target.value - target.min) / (target.max - target.min);
  target.closest(".cut")?.style.setProperty("--gutter", `${5 + 90 * along}%`);
});

dialog.addEventListener("close", () => hasEdited && inTurn(catchUp));

inTurn(async () => {
  const state = await ask("state");
  if (state.building || state.problem) await catchUp();
  else if (state.undo) say("Your changes are saved, and the site is up to date.");
});
