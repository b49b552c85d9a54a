// The search page: asks Pagefind, and lists what it finds as text.
"use strict";

const BATCH = 20;
const TYPING_PAUSE = 250;
// Each sign of Kana and Han is indexed as a word, by the same pattern in search.py.
const SIGN = "[\\u3001-\\u30ff\\u3400-\\u9fff\\uf900-\\ufaff\\u{20000}-\\u{3ffff}]";

const { root, indexes, titles, words } = JSON.parse(document.querySelector("#search-data").text);
const form = document.querySelector("main form");
const [summary, list, more] = ["status", "results", "more"].map((id) => document.getElementById(id));
const address = (path) => new URL(root + path, location.href);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

let engine;
async function load() {
  const [first, ...others] = indexes.map(address);
  const pagefind = await import(new URL("pagefind.js", first));
  await pagefind.options({ basePath: first.pathname, excerptLength: 28 });
  await pagefind.init();
  await Promise.all(others.map((index) => pagefind.mergeIndex(index.pathname)));
  return pagefind;
}

function asIndexed(query) {
  const spaced = query.normalize().replace(new RegExp(SIGN, "gu"), " $& ").trim();
  const onlySigns = new RegExp(`^${SIGN}{2,}$`, "u").test(query);
  return (onlySigns ? `"${spaced}"` : spaced).replace(/\s+/g, " ");
}

// The excerpt is parsed inert, and only its text and marks are copied.
function excerptOf(hit) {
  const gaps = new RegExp(`(?<=${SIGN}(?:</mark>)?) +(?=(?:<mark>)?${SIGN})`, "gu");
  const source = element("template", { innerHTML: hit.excerpt.replace(gaps, "") });
  const excerpt = element("p", { dir: "auto" });
  for (const { nodeName, textContent } of source.content.childNodes) {
    excerpt.append(nodeName === "MARK" ? element("mark", { textContent }) : textContent);
  }
  return excerpt;
}

function resultOf(hit) {
  const path = hit.raw_url.slice(1);
  const link = element("a", { href: address(path) });
  link.append(element("bdi", { textContent: titles[path.replace(/[^/]*$/, "index.html")] }));
  const excerpt = excerptOf(hit);
  if (hit.meta.page) {
    link.append(" · ", element("bdi", { textContent: words.page.replace("{number}", hit.meta.page) }));
    // A text fragment has the browser scroll to the word and highlight it.
    const word = excerpt.querySelector("mark")?.textContent.match(/[\p{L}\p{M}\p{N}]+/u);
    if (word) link.hash = `:~:text=${encodeURIComponent(word[0])}`;
  }
  const item = element("li");
  item.append(link, excerpt);
  return item;
}

let latest;
async function show(results, start) {
  more.hidden = true;
  const hits = await Promise.all(results.slice(start, start + BATCH).map((each) => each.data()));
  if (results !== latest) return;
  if (start === 0) list.replaceChildren();
  list.append(...hits.map(resultOf));
  more.hidden = start + BATCH >= results.length;
}

let pause;
async function search() {
  clearTimeout(pause);
  const query = form.q.value.trim();
  history.replaceState(null, "", query ? `?${new URLSearchParams({ q: query })}` : location.pathname);
  summary.textContent = query && words.searching;
  try {
    const asked = query && indexes.length && (await (engine ??= load())).search(asIndexed(query));
    const results = (await asked)?.results ?? [];
    if (query !== form.q.value.trim()) return;
    await show((latest = results), 0);
    if (results !== latest) return;
    const count = results.length;
    summary.textContent = query && (count ? words.results.replace("{count}", count) : words.no_results);
  } catch (error) {
    summary.textContent = words.search_unavailable;
    throw error;
  }
}

form.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(search, TYPING_PAUSE);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  search();
});
more.addEventListener("click", () => show(latest, list.children.length));
form.q.value = new URLSearchParams(location.search).get("q") ?? "";
search();
