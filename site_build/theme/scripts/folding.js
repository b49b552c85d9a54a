// Divides text into words and folds them, by the table that the build indexed with.

const [ITSELF, SIGN] = [0, 1];
// Within a Hebrew word, a double mark makes an abbreviation.
const QUOTES = /[“”„‟«»「」『』＂]|(?<![א-ת])"|"(?![א-ת])/;
// A single mark quotes only around words, since within or after one it is an apostrophe.
const SINGLE_QUOTED = /(?<=^|\s)[‘‚‹'](\S.*?)[’‘›'](?=\s|$)/g;

// The index of the last of the sorted `values` that is not above `value`.
function lastUpTo(values, value) {
  let [low, high] = [0, values.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (values[middle] <= value) low = middle;
    else high = middle;
  }
  return low;
}

// Each word, with where it starts and ends in `text`.
function wordsIn(text, rules) {
  const found = [];
  let [open, start] = [null, 0];
  for (const character of text) {
    const value = rules.values[lastUpTo(rules.starts, character.codePointAt(0))];
    const folded = value === ITSELF ? character : value === SIGN ? ` ${character} ` : value;
    const end = start + character.length;
    if (open && !folded) open.end = end;
    for (const letter of folded) {
      if (letter === " " || letter === rules.seam) open = null;
      else if (open) Object.assign(open, { word: open.word + letter, end });
      else found.push((open = { word: letter, start, end }));
    }
    start = end;
  }
  return found;
}

// A query as the phrases that a passage must all hold. Words make a phrase when they are in
// quotes, or when no space parts them, as in "1871–1872" and in Chinese.
function phrasesOf(query, rules) {
  const stretches = query.normalize().replace(SINGLE_QUOTED, '"$1"').split(QUOTES);
  return stretches
    .flatMap((stretch, index) => (index % 2 ? [stretch] : stretch.split(/\s+/)))
    .map((typed) => {
      const phrase = wordsIn(typed, rules).map(({ word }) => word);
      const isWord = (word) => word !== rules.stop;
      return phrase.slice(phrase.findIndex(isWord), phrase.findLastIndex(isWord) + 1);
    })
    .filter((phrase) => phrase.length);
}
