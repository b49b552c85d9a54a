// Shows a hit in its context, and says where on its page it lies.

const [BEFORE, AFTER] = [70, 130]; // Characters.
const MOST_MARKS = 12; // In an address.
// They stand where a tag ends a word, and fold to a space. An excerpt shows only the first.
const [BLOCK, INLINE] = ["\ufdd0", "\ufdd1"];
const TAGS = /[\ufdd0\ufdd1]/g;

// As the build reads it. A link is a footnote's number, which takes no place.
function textOf(node, rules) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.nodeType !== Node.ELEMENT_NODE) return "";
  if (node.localName === "a") return "\u200d".repeat(node.textContent.length);
  const text = [...node.childNodes].map((child) => textOf(child, rules)).join("");
  const edge = node.matches("s, sub, sup") ? INLINE : BLOCK;
  return rules.withinWords.includes(node.localName) ? text : edge + text + edge;
}

// The reading page is parsed inert, and only its text is used.
async function transcriptAt(url, rules) {
  const source = await (await download(url, { cache: "no-cache" })).text();
  const transcript = new DOMParser().parseFromString(source, "text/html").querySelector(".transcript");
  return transcript ? textOf(transcript, rules) : "";
}

// The characters that each span of words takes up, in order and without overlaps.
function stretchesOf(spans, found) {
  const stretches = [];
  for (const [first, after] of spans.toSorted((a, b) => a[0] - b[0])) {
    if (after > found.length) continue;
    const [start, end, last] = [found[first].start, found[after - 1].end, stretches.at(-1)];
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else stretches.push([start, end]);
  }
  return stretches;
}

// Strings and <mark>s. They show the first place of each phrase.
function excerptOf(text, spans, rules) {
  const found = wordsIn(text, rules);
  const marks = stretchesOf(spans.flat(), found);
  const firsts = stretchesOf(spans.map((own) => own.reduce((a, b) => (b[0] < a[0] ? b : a))), found);
  const shown = (start, end) =>
    text.slice(start, end).replaceAll(INLINE, "").replaceAll(BLOCK, " ").replace(/\u200d+(?!\p{L})/gu, "");
  const nodes = [];
  let reached = 0;
  for (const [start, end] of firsts) {
    if (end <= reached) continue;
    const from = found.find((word) => word.start >= start - BEFORE / firsts.length);
    const to = found.findLast((word) => word.end <= end + AFTER / firsts.length);
    if (from !== found[0] && from.start > reached) {
      nodes.push(nodes.length ? " … " : "… ");
      reached = from.start;
    }
    const limit = to === found.at(-1) ? text.length : to.end;
    for (const mark of marks.filter((each) => each[0] >= reached && each[0] < limit)) {
      nodes.push(shown(reached, mark[0]), element("mark", { textContent: shown(...mark) }));
      reached = mark[1];
    }
    if (limit > reached) nodes.push(shown(reached, (reached = limit)));
  }
  if (nodes.length && reached < text.length) nodes.push(" …");
  return { nodes, fragment: fragmentOf(text, marks) };
}

// Each mark by its offset in the transcript's `textContent`, for marks.js. With the words beside
// it, an address that was kept marks nothing once the transcript has changed.
function fragmentOf(text, marks) {
  const bare = (start, end) => text.slice(start, end).replace(TAGS, "");
  const pairs = marks.slice(0, MOST_MARKS).map(([start, end]) => [bare(0, start).length, bare(start, end)]);
  return String(new URLSearchParams(pairs));
}
