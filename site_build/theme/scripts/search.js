// The search page: lists what is found as text, and keeps the reader's place in the list.

const [AT_FIRST, BATCH] = [10, 30]; // Results. Each costs the download of its reading page.
const TYPING_PAUSE = 400;
const FILES_UNASKED = 40; // Similar words that take more files wait for the reader's click.

const { root, words } = JSON.parse(document.querySelector("#search-data").text);
const form = document.querySelector("main form");
const [summary, list, more] = ["status", "results", "more"].map((id) => document.getElementById(id));
const address = (path) => new URL(root + path, location.href);
const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};
const isolated = (text) => element("bdi", {}, text);

const asked = new URLSearchParams(location.search);
const within = element("input", { type: "checkbox", checked: true });
const scope = element("label", { id: "scope", hidden: true }, within);
const similar = element("p", { id: "similar" });
form.after(scope);
summary.after(similar);

const slug = () => (within.checked && asked.get("in")) || "";
const addressOf = (q) => `?${new URLSearchParams({ q, ...(slug() && { in: slug() }) })}`;
const remember = (state) => history.replaceState({ ...history.state, ...state }, "");

let opened; // The index, once it has been asked for.
let latest; // The search that the page shows. Answers to earlier ones are dropped.

async function resultOf({ part, number, spans, isDescription }, rules) {
  const { path, names, description } = await part.passage(number);
  const link = element("a", { href: address(path) }, ...names.flatMap((name) => [" · ", isolated(name)]).slice(1));
  const text = isDescription ? description.join(` ${rules.stop} `) : await transcriptAt(link.href, rules);
  const { nodes, fragment } = excerptOf(text, spans, rules);
  if (!isDescription) link.hash = fragment;
  const dotted = (node) => (isDescription && node.replaceAll?.(` ${rules.stop} `, " · ")) || node;
  return element("li", {}, link, element("p", { dir: "auto" }, ...nodes.map(dotted)));
}

async function showUpTo(count, search) {
  more.disabled = true;
  const wanted = search.hits.slice(search.shown, count);
  const items = await Promise.all(wanted.map((hit) => resultOf(hit, search.index.rules)));
  if (search !== latest) return;
  if (!search.shown) list.replaceChildren();
  list.append(...items);
  search.shown += items.length;
  Object.assign(more, { disabled: false, hidden: search.shown === search.hits.length });
  const { length } = search.hits;
  summary.textContent = length ? words.results.replace("{count}", length) : words.no_results;
  remember({ shown: search.shown });
}

async function showSimilar(search) {
  const offers = await similarQueries(search.phrases, search.index);
  if (search !== latest) return;
  const links = offers.map(({ query, count }) =>
    element("a", { href: addressOf(query) }, isolated(query), ` (${count})`),
  );
  if (links.length) similar.replaceChildren(element("span", {}, words.similar), ...links);
  else similar.replaceChildren(search.wantsSimilar ? words.no_similar : "");
}

async function offerSimilar(search) {
  if (search.wantsSimilar || costOfSimilar(search.phrases, search.index) <= FILES_UNASKED) {
    return showSimilar(search);
  }
  const onclick = () => {
    search.wantsSimilar = true;
    remember({ wantsSimilar: true });
    similar.replaceChildren(words.searching);
    showSimilar(search).catch(failed(search));
  };
  similar.replaceChildren(element("button", { type: "button", onclick }, words.find_similar));
}

// Whatever is listed would pass for the whole answer, so it goes. The next search starts afresh.
const failed = (search) => (error) => {
  if (search !== latest) return;
  console.warn(error);
  opened = latest = undefined;
  clearResults();
  summary.textContent = location.protocol === "file:" ? words.search_unavailable : words.search_failed;
};

function clearResults() {
  list.replaceChildren();
  similar.replaceChildren();
  more.hidden = true;
}

async function run(search, place) {
  search.index = await (opened ??= openIndex(address("search/"), slug()));
  if (scope.hidden && search.index.title !== undefined) {
    const [before, after = ""] = words.only_in.split("{title}");
    scope.append(element("span", {}, before, isolated(search.index.title), after));
    scope.hidden = false;
  }
  if (!search.query) return;
  search.phrases = phrasesOf(search.query, search.index.rules);
  search.hits = await hitsOf(search.phrases, search.index);
  if (search === latest) await showUpTo(place.shown || AT_FIRST, search);
  if (search === latest) await offerSimilar(search);
  if (search !== latest || place.scrollY === undefined) return;
  list.children[place.followed]?.firstChild.focus({ preventScroll: true });
  scrollTo(0, place.scrollY);
}

let pause;
function start(place = {}) {
  clearTimeout(pause);
  const query = form.q.value.trim();
  history.replaceState(place, "", query || slug() ? addressOf(query) : location.pathname);
  latest = { query, shown: 0, wantsSimilar: place.wantsSimilar };
  clearResults();
  summary.textContent = query && words.searching;
  if (query || slug()) run(latest, place).catch(failed(latest));
}

form.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(start, TYPING_PAUSE);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  start();
});
within.addEventListener("change", () => {
  opened = undefined;
  start();
});
more.addEventListener("click", async () => {
  const [search, first] = [latest, latest.shown];
  await showUpTo(first + BATCH, search).catch(failed(search));
  if (search === latest) list.children[first].firstChild.focus({ preventScroll: true });
});
// After Back the list is not there yet when the browser would scroll to the reader's place.
list.addEventListener("click", ({ target }) => {
  remember({ scrollY, followed: [...list.children].indexOf(target.closest("li")) });
});
form.q.value = asked.get("q") ?? "";
if (!form.q.value) form.q.focus();
start(history.state ?? {});
