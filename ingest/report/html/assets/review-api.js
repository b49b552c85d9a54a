// Talks to `ingest review`, and tells the editor what it answered.

export function say(message, isProblem = false) {
  for (const status of document.querySelectorAll("[role=status]")) {
    status.textContent = message;
    status.classList.toggle("problem", isProblem);
  }
  document.querySelector("#bar").hidden = false;
}

async function call(path, options) {
  const reply = await fetch(`api/${path}`, options).catch(() => null);
  if (!reply || reply.status === 403) {
    throw new Error("Nothing was saved, because this review has ended. Run `ingest review` again.");
  }
  const body = await reply.json();
  if (!reply.ok) throw new Error(body.error);
  return body;
}

export const ask = (path, query = {}) => call(`${path}?${new URLSearchParams(query)}`);
export const edit = (action) => call("edit", { method: "POST", body: JSON.stringify(action) });

// One thing at a time, so that quick fingers act on the page that they were meant for.
let work = Promise.resolve();
export function inTurn(task) {
  work = work.then(task).catch((error) => say(error.message, true));
}

// Reloads the report once the build has caught up, unless the editor has gone back to pinning.
export async function refresh(isBusy) {
  const state = await ask("state");
  if (isBusy()) return;
  if (state.problem && !state.building) {
    say(`Your changes are saved, but the build stopped.\n${state.problem}`, true);
  } else if (state.building) {
    say("Saved. Rebuilding the images…");
    setTimeout(() => inTurn(() => refresh(isBusy)), 150);
  } else {
    location.reload();
  }
}
