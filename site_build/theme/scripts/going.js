// The field that goes to a page. It asks the document's own page, as index.html?page=12r.

const goTo = document.querySelector(".go-to");
if (goTo) goTo.hidden = false;

// A label wins over a number, since it is what a citation gives.
function destinationOf(typed, pages) {
  const plain = (text) => text.normalize("NFKC").toLowerCase().replace(/[\s.]/g, "");
  // Arabic and Persian keyboards type their own digits.
  const wanted = plain(typed).replace(/[٠-٩۰-۹]/g, (digit) => digit.charCodeAt(0) % 16);
  const tests = [
    ([, label]) => label && [plain(typed), wanted].includes(plain(label)),
    ([, label]) => label && plain(label).replace(/^\D+(?=\d)/, "") === wanted, // "fol. 12r"
    ([number]) => number === Number(wanted),
  ];
  return tests.map((test) => pages.find(test)).find(Boolean)?.[2];
}

function answerGoTo(list) {
  const go = (typed, how) => {
    const file = destinationOf(typed, JSON.parse(list.text));
    if (file) return location[how](file);
    document.querySelector("#status").textContent = list.dataset.none.replace("{page}", () => typed);
    goTo.page.value = typed;
    goTo.page.focus();
    goTo.page.select();
  };
  goTo.addEventListener("submit", (event) => {
    event.preventDefault();
    go(goTo.page.value, "assign");
  });
  const asked = new URLSearchParams(location.search).get("page");
  if (asked) go(asked, "replace"); // So that Back skips this page.
}

const destinations = document.querySelector("#destinations");
if (destinations) answerGoTo(destinations);
