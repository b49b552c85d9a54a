// Sorts and narrows the home page. The choice is kept in the address, for Back and for links.

const form = document.querySelector("#narrowing");
const selects = [...form.querySelectorAll("select")];
const facets = selects.filter((select) => select.name !== "sort");
const byDate = document.querySelector("#by-date ul");
const cards = [...document.querySelectorAll("li[data-sorting]")].map((item) => ({
  item,
  shelf: item.parentNode,
  values: JSON.parse(item.dataset.sorting),
}));
const shelves = [...new Set(cards.map((card) => card.shelf)), byDate];
const inOrder = new Intl.Collator(document.documentElement.lang, { numeric: true }).compare;

const fits = (card, { name, value }) => !value || card.values[name]?.includes(value);
const dateOf = (card) => card.values.date ?? Number.MAX_SAFE_INTEGER;

// Each list offers only what the other choices leave, so that no choice empties the page.
function offer(chosen) {
  for (const [index, select] of facets.entries()) {
    const left = cards.filter((card) => chosen.every((other, at) => at === index || fits(card, other)));
    const { value } = chosen[index];
    const values = new Set([...left.flatMap((card) => card.values[select.name] ?? []), ...(value ? [value] : [])]);
    select.replaceChildren(select.options[0], ...[...values].sort(inOrder).map((each) => new Option(each, each)));
    select.value = value;
  }
}

let isSorted = false;
function show(choices) {
  const chosen = facets.map(({ name }) => ({ name, value: choices.get(name) ?? "" }));
  offer(chosen);
  if (form.sort && isSorted !== (choices.get("sort") === "date")) {
    isSorted = !isSorted;
    form.sort.value = isSorted ? "date" : "";
    for (const card of isSorted ? cards.toSorted((a, b) => dateOf(a) - dateOf(b)) : cards) {
      (isSorted ? byDate : card.shelf).append(card.item);
    }
  }
  for (const card of cards) card.item.hidden = !chosen.every((choice) => fits(card, choice));
  for (const shelf of shelves) shelf.parentNode.hidden = !shelf.querySelector(":scope > :not([hidden])");
  const count = cards.filter((card) => !card.item.hidden).length;
  const status = document.querySelector("#status");
  status.textContent = count < cards.length ? status.dataset.results.replace("{count}", count) : "";
}

form.addEventListener("change", () => {
  const choices = new URLSearchParams(selects.filter(({ value }) => value).map(({ name, value }) => [name, value]));
  history.replaceState(null, "", String(choices) ? `?${choices}` : location.pathname);
  show(choices);
});
form.hidden = false;
show(new URLSearchParams(location.search));
