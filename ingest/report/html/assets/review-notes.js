// The note beside a pin. What is typed waits with its page until that is pinned.
import { $, remembered } from "./review-api.js";

const typed = remembered("notes", {});
const keyOf = (place) => JSON.stringify([place.document, place.name]);

export const keepNote = (place) => (typed[keyOf(place)] = $("#note").value);
export const forgetNote = (place) => delete typed[keyOf(place)];

// Null if the page's note is to stay as it is.
export function changedNote(page) {
  const note = typed[keyOf(page)];
  return note === undefined || note === (page.note ?? "") ? null : note;
}

export function showNote(place, saved) {
  const note = typed[keyOf(place)] ?? saved ?? "";
  if ($("#note").value !== note) $("#note").value = note;
}

// A note that the editor had not seen when they began to type goes before their own.
export function joinNote(page) {
  const note = typed[keyOf(page)];
  if (note && page.note && !note.includes(page.note)) typed[keyOf(page)] = `${page.note}; ${note}`;
}
