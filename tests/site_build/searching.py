"""Uses the search page as a reader does."""

# One call, since a test may ask hundreds of queries.
_ASK = """async ([query, toTheEnd]) => {
  const [form, status, more] = document.querySelectorAll("main form, #status, #more");
  const until = async (isDone) => {
    while (!isDone()) await new Promise((go) => setTimeout(go, 2));
  };
  form.q.value = query;
  form.requestSubmit();
  await until(() => status.textContent !== "Searching…");
  while (toTheEnd && !more.hidden) {
    more.click();
    await until(() => more.hidden || !more.disabled);
  }
  return [...document.querySelectorAll("#results li")].map((item) => ({
    name: item.firstChild.textContent,
    path: item.firstChild.pathname.replace(/.*\\/documents\\//, ""),
    marks: [...item.querySelectorAll("mark")].map((mark) => mark.textContent),
  }));
}"""


def results(tab, query, to_the_end=False):
    return tab.evaluate(_ASK, [query, to_the_end])


def found(tab, query):
    return [each["name"] for each in results(tab, query)]
