// The pages as editorial.toml has them now, and this tab's edits of them.
import { $, Clash, ask, counted, inTurn, remembered, say, send } from "./review-api.js";

export const WORDS = { 0: "as scanned", 90: "turned right", 180: "turned over", 270: "turned left" };

const documents = new Map();
const watchers = [];
const saving = new Set();
const history = remembered("edits", []);
// Counts this tab's edits and undoings, so that what the server said before one is not believed.
export let writes = 0;

export const pagesOf = (name) => documents.get(name);
export const pageAt = (place) => pagesOf(place.document)?.find((page) => page.name === place.name);
export const named = (pages) => (pages.length === 1 ? `page ${pages[0].number}` : counted(pages.length, "page"));
const covers = (edit, page) => edit.document === page.document && edit.pages?.some(({ name }) => name === page.name);
export const isSaving = (page) => [...saving].some((edit) => covers(edit, page));
export const ownNote = (page) => history.some((made) => covers(made, page) && made.note === page.note) ? page.note : null;

// A watcher is told whether a page's change is this tab's own doing.
export const watch = (watcher) => watchers.push(watcher);

async function fetchPages(name, edit = {}) {
  documents.set(name, await ask("pages", { document: name }));
  saving.delete(edit);
  for (const watcher of watchers) watcher((page) => covers(edit, page));
}

export const need = (name) => inTurn(() => documents.has(name) || fetchPages(name));

export async function renew(namesInUse) {
  for (const name of documents.keys()) if (!namesInUse.includes(name)) documents.delete(name);
  for (const name of new Set(namesInUse)) await fetchPages(name);
}

export function editOf(action, pages, more = {}) {
  return { action, document: pages[0].document, pages: pages.map(({ name, seen, turn }) => ({ name, seen, turn })), ...more };
}

// `words` makes the message from the number of pages that changed.
export function save(edit, words) {
  saving.add(edit);
  return writing(edit, async () => {
    const saved = await send("edit", edit);
    const message = saved.edit === null ? "It was so already." : words(saved.changed);
    const pages = edit.pages?.map(({ name }) => ({ name }));
    const note = edit.note?.trim().replaceAll(/\s+/g, " ");
    if (saved.edit !== null) history.push({ number: saved.edit, message, document: edit.document, pages, note });
    say(message);
  });
}

// Gives the first page of the edit that it took back.
export function undo() {
  const last = {};
  return writing(last, async () => {
    if (!history.length) throw new Error("This tab has nothing to undo.");
    Object.assign(last, history.at(-1));
    await send("undo", last.number).catch((error) => {
      if (error instanceof Clash) history.pop(); // Or it would bar the way to the earlier ones.
      throw error;
    });
    history.pop();
    say(`Undone: ${last.message}`);
    return last.pages && { document: last.document, name: last.pages[0].name };
  });
}

function writing(edit, write) {
  writes += 1;
  $("#site").textContent = "";
  document.body.dataset.idle = "";
  return inTurn(async () => {
    try {
      return await write();
    } finally {
      $("#undo").hidden = !history.length;
      if (documents.has(edit.document)) await fetchPages(edit.document, edit).catch(() => null);
      saving.delete(edit);
    }
  });
}

$("#undo").hidden = !history.length;
