// Finds the passages that hold a query, from the places of its words alone.

// Where the word stands, each time as its first place and the place after it.
async function spansOf(word, part, { seam }) {
  const entries = await part.entries(word, `${word}${seam}9`);
  return entries.flatMap(([key, places]) => {
    const length = Number(key.split(seam)[1] ?? 1);
    return places().map((place) => [place, place + length]);
  });
}

function spansOfPhrase(phrase, spansByWord) {
  return phrase
    .map((word) => spansByWord.get(word))
    .reduce((before, next) => {
      const startByEnd = new Map(before.map(([start, end]) => [end, start]));
      return next.filter(([start]) => startByEnd.has(start)).map(([start, end]) => [startByEnd.get(start), end]);
    });
}

async function hitsIn(part, phrases, rules) {
  const passageOf = ([start]) => lastUpTo(part.starts, start);
  const spansByWord = new Map();
  let possible = null;
  // A long word tends to be rare, and where it is lacking the others need not be fetched.
  const [longest, ...others] = [...new Set(phrases.flat())].sort((a, b) => b.length - a.length);
  for (const batch of [[longest], others.slice(0, 1), others.slice(1)]) {
    const fetched = await Promise.all(batch.map((word) => spansOf(word, part, rules)));
    fetched.forEach((all, index) => {
      const spans = all.filter((span) => possible?.has(passageOf(span)) ?? part.passages[passageOf(span)].isWanted);
      spansByWord.set(batch[index], spans);
      possible = new Set(spans.map(passageOf));
    });
    if (!possible.size) return [];
  }

  const found = phrases.map((phrase) => {
    const byPassage = new Map();
    for (const span of spansOfPhrase(phrase, spansByWord)) {
      const number = passageOf(span);
      if (!byPassage.has(number)) byPassage.set(number, []);
      byPassage.get(number).push(span.map((place) => place - part.starts[number]));
    }
    return byPassage;
  });
  const hits = [...possible]
    .filter((number) => found.every((each) => each.has(number)))
    .map((number) => ({ part, number, ...part.passages[number], spans: found.map((each) => each.get(number)) }));
  if (hits.some((hit) => hit.isDescription)) {
    const key = `${phrases.flat().filter((word) => word !== rules.stop).join("/")}/`;
    const starts = (await part.entries(key, key)).flatMap(([, places]) => places());
    for (const hit of hits) hit.isShelfmark = starts.includes(part.starts[hit.number]);
  }
  return hits;
}

// An exact shelfmark, then descriptions, then pages, each in the order of the site. A hit's
// `spans` give, for each phrase, the words of the passage that it takes up.
async function hitsOf(phrases, { parts, rules }) {
  if (!phrases.length) return [];
  const hits = (await Promise.all(parts.map((part) => hitsIn(part, phrases, rules)))).flat();
  const kind = (hit) => (hit.isShelfmark ? 0 : hit.isDescription ? 1 : 2);
  return hits.sort((a, b) => kind(a) - kind(b) || a.rank - b.rank || a.number - b.number);
}
