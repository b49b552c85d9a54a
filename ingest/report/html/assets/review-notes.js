// The note beside a pin. What is typed waits with its page until that is pinned.
import { $, remembered } from "./review-api.js";

const typed = remembered("notes", {});
const keyOf = (place) => JSON.stringify([place.document, place.name]);

// `saved` is the note that the editor is typing over.
export const keepNote = (place, saved) => (typed[keyOf(place)] = { text: $("#note").value, saved });
export const forgetNote = (place) => delete typed[keyOf(place)];

// Null if the page's note is to stay as it is.
export function changedNote(page) {
  const text = typed[keyOf(page)]?.text;
  return text === undefined || text === (page.note ?? "") ? null : text;
}

// A note that the editor had not seen when they began to type goes before their own.
export function showNote(place, saved) {
  const draft = typed[keyOf(place)];
  if (draft && saved && saved !== draft.saved && !draft.text.includes(saved)) {
    Object.assign(draft, { text: draft.text ? `${saved}; ${draft.text}` : saved, saved });
  }
  const text = draft?.text ?? saved ?? "";
  if ($("#note").value !== text) $("#note").value = text;
}
