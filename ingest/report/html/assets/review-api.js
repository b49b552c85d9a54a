// Talks to `ingest review`, and tells the editor what it answered.

export const $ = (selector) => document.querySelector(selector);
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export class Ended extends Error {}
export class Clash extends Error {}

export function say(message, isProblem = false) {
  for (const status of document.querySelectorAll("[role=status]")) {
    status.textContent = message;
    status.classList.toggle("problem", isProblem);
  }
}

export const complain = (error) => say(error.message, true);

async function call(path, options, ifEnded) {
  const reply = await fetch(`api/${path}`, options).catch(() => null);
  if (!reply || reply.status === 403) throw new Ended(ifEnded);
  const body = await reply.json().catch(() => ({ error: `Review failed with error ${reply.status}.` }));
  if (!reply.ok) throw new (reply.status === 409 ? Clash : Error)(body.error);
  return body;
}

export const ask = (path, query = {}) =>
  call(`${path}?${new URLSearchParams(query)}`, {}, "This review has ended. What you saved is in editorial.toml. To go on, run `ingest review` again.");

export const send = (path, body) =>
  call(path, { method: "POST", body: JSON.stringify(body) }, "This last change did not get through, because the review has ended. Your earlier ones are saved.");

// One request at a time, so that edits keep their order and no reply overtakes a later one.
let work = Promise.resolve();
export function inTurn(task) {
  const result = work.then(task);
  work = result.catch(() => null);
  return result;
}

// What this tab remembers from one page of the report to the next. Each run has its own address.
export function remembered(name, first) {
  const key = `${location.pathname.split("/")[1]} ${name}`;
  const value = JSON.parse(sessionStorage.getItem(key)) ?? first;
  addEventListener("pagehide", () => sessionStorage.setItem(key, JSON.stringify(value)));
  return value;
}

// A page that the Back button revives would have an old memory.
addEventListener("pageshow", (event) => event.persisted && location.reload());
