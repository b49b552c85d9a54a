// Words of the archive that are like a word of the query. They are offered, and never counted in.

const MOST_TRIED = 30;
const MOST_OFFERED = 8;

// Shorter words, numbers and the signs of unspaced scripts are like too many others.
const loosenable = (phrases) => [...new Set(phrases.flat())].filter((word) => /^\D{3,}$/u.test(word));
const sameInitial = ([initial]) => [initial, `${initial}\uffff`];

// How many letters must be added, dropped, changed or swapped with their neighbour.
function editsBetween(a, b) {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    rows[i] = [i];
    for (let j = 1; j <= b.length; j++) {
      const changed = rows[i - 1][j - 1] + (a[i - 1] !== b[j - 1]);
      const swapped = i > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? rows[i - 2][j - 2] + 1 : Infinity;
      rows[i][j] = Math.min(changed, swapped, rows[i - 1][j] + 1, rows[i][j - 1] + 1);
    }
  }
  return rows[a.length][b.length];
}

// Lower is closer. Infinity unless `other` is a near spelling, goes on from it, or ends otherwise.
function distance(word, other) {
  const allowed = word.length > 7 ? 2 : word.length > 3 ? 1 : 0;
  if (Math.abs(word.length - other.length) <= allowed) {
    const edits = editsBetween(word, other);
    if (edits <= allowed) return edits;
  }
  const stem = word.slice(0, Math.max(4, word.length - 3));
  if (other.startsWith(word)) return 2;
  return other.startsWith(stem) && other.length <= word.length + 2 ? 3 : Infinity;
}

// How many files of the index `similarQueries` reads.
function costOfSimilar(phrases, { parts }) {
  const shelves = (word) => parts.flatMap((part) => part.shelvesFor(...sameInitial(word)));
  return loosenable(phrases).flatMap(shelves).length;
}

async function wordsLike(word, { parts, rules }) {
  const uses = new Map();
  const entries = await Promise.all(parts.map((part) => part.entries(...sameInitial(word))));
  for (const [number, { passages, starts }] of parts.entries()) {
    for (const [key, places] of entries[number]) {
      const [other] = key.split(rules.seam);
      if (other === word || key.endsWith("/") || distance(word, other) === Infinity) continue;
      const wanted = places().filter((place) => passages[lastUpTo(starts, place)].isWanted);
      if (wanted.length) uses.set(other, (uses.get(other) ?? 0) + wanted.length);
    }
  }
  const closer = (a, b) => distance(word, a) - distance(word, b) || uses.get(b) - uses.get(a);
  return [...uses.keys()].sort().sort(closer).slice(0, MOST_TRIED);
}

// The query with one word replaced, wherever that finds something.
async function similarQueries(phrases, index) {
  const offers = [];
  for (const word of loosenable(phrases)) {
    const own = [];
    for (const other of await wordsLike(word, index)) {
      const changed = phrases.map((phrase) => phrase.map((each) => (each === word ? other : each)));
      const { length: count } = await hitsOf(changed, index);
      const query = changed.map((phrase) => (phrase[1] ? `"${phrase.join(" ")}"` : phrase[0])).join(" ");
      if (count && own.push({ query, count }) === MOST_OFFERED) break;
    }
    offers.push(...own);
  }
  return offers;
}
