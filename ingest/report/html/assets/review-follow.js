// Keeps the screen a view of the files, whoever changes them.
import { $, Ended, ask, inTurn } from "./review-api.js";
import { renew, writes } from "./review-pages.js";

const PAUSE = 300;
let pagesFrom, reportFrom;

// `screen` names the documents in use, says whether the report is covered, and repaints it.
export async function follow(screen) {
  try {
    await look(screen);
  } catch (error) {
    if (error instanceof Ended) return showState("", error.message, "");
  }
  setTimeout(follow, PAUSE, screen);
}

async function look(screen) {
  const before = writes;
  const state = await inTurn(() => ask("state"));
  if (state.revision !== pagesFrom) {
    // This fails while editorial.toml has a mistake in it, which the build is about to name.
    await inTurn(() => renew(screen.documents())).catch(() => null);
    pagesFrom = state.revision;
  }
  if (state.revision !== reportFrom && !state.building && !screen.isCovered()) {
    await renewReport();
    screen.repaint();
    document.body.dataset.report = reportFrom = state.revision;
  }
  if (before !== writes) return;
  if (state.building) showState("Rebuilding…", "", "");
  else if (state.problem) showState("", `The build has stopped, so the site and this report are out of date.\n${state.problem}`, state.revision);
  else showState($("#undo").hidden && !writes ? "" : "The site is up to date.", "", state.revision);
}

function showState(site, stopped, idleAt) {
  $("#site").textContent = site;
  for (const alert of document.querySelectorAll(".stopped")) {
    if (alert.textContent !== stopped) alert.textContent = stopped;
  }
  document.body.dataset.idle = idleAt;
}

async function renewReport() {
  const reply = await fetch(location.pathname);
  if (reply.redirected) return location.replace(reply.url);
  if (!reply.ok) return;
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  const wasAtStart = document.activeElement.matches("#start, body");
  patch($("main"), fresh.querySelector("main"));
  if (wasAtStart) $("#start")?.focus({ preventScroll: true });
}

// Changes only what differs, so that the other pictures, the focus and the scrolling stay.
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  const [olds, news] = [[...old.childNodes], [...fresh.childNodes]];
  if (olds.length !== news.length || !old.cloneNode().isEqualNode(fresh.cloneNode())) {
    return old.replaceWith(fresh);
  }
  olds.forEach((child, at) => patch(child, news[at]));
}
