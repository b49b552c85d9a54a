// Which pages Enter pins in the dialog: this one, or a run that begins with it.
import { $, counted } from "./review-api.js";
import { pagesOf } from "./review-pages.js";

const scope = () => $("[name=scope]:checked").value;
export const isRun = () => scope() !== "page";

export function resetScope() {
  $("[value=page]").checked = true;
  $("#last").value = "";
}

export function toggleScope(value) {
  $(`[name=scope][value=${scope() === value ? "page" : value}]`).checked = true;
}

function reach(first) {
  const step = scope() === "alternate" ? 2 : 1;
  const last = $("#last").value.trim() ? Number($("#last").value) : Infinity;
  return pagesOf(first.document).filter(({ number, excluded }) => !excluded && number >= first.number && number <= last && (number - first.number) % step === 0);
}

// A page with a pin of its own, or that clearly lies otherwise than its neighbours, is right as it is.
const isSpared = (page, first, turn) => page !== first && page.turn !== turn && (page.note !== null || page.dissents);

export function toPin(first, turn) {
  if (!isRun()) return [first];
  return reach(first).filter((page) => !isSpared(page, first, turn) && !(page.pinned && page.turn === turn));
}

// A run can turn pages that were right, so say beforehand how many it would change.
export function showReach(first, turn) {
  $("#run").hidden = !isRun();
  if (!isRun()) return;
  const [run, pages] = [reach(first), toPin(first, turn)];
  const spared = run.filter((page) => isSpared(page, first, turn)).length;
  const turned = pages.filter((page) => page.turn !== turn).length;
  $("#last").placeholder = pagesOf(first.document).at(-1).number;
  $("#reach").textContent = run.length
    ? `Pages ${first.number} to ${run.at(-1).number}: this pins ${counted(pages.length, "page")} and turns ${turned}.`
    : `Type a page number from ${first.number} on.`;
  if (spared) $("#reach").append(` It leaves out ${spared} with another turn of ${spared === 1 ? "its" : "their"} own.`);
}
