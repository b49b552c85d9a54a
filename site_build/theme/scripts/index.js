// Fetches the files of the index, which site_build/search/__init__.py describes.

async function download(url, options) {
  const answer = await fetch(url, options);
  if (!answer.ok) throw new Error(`${answer.status} for ${url}`);
  return answer;
}

// Unless its name holds a version, the browser's copy of a file may be from an earlier build.
async function unpacked(url, { versioned = false } = {}) {
  const blob = await (await download(url, { cache: versioned ? "default" : "no-cache" })).blob();
  // Some hosts declare the compression, and then the browser has undone it.
  const isPacked = new Uint8Array(await blob.slice(0, 1).arrayBuffer())[0] === 0x1f;
  return new Response(isPacked ? blob.stream().pipeThrough(new DecompressionStream("gzip")) : blob);
}

const jsonAt = async (url, options) => (await unpacked(url, options)).json();

// Keys, and the places of the key at an index. site_build/search/concordance.py has the format.
async function shelfAt(url, options) {
  const bytes = new Uint8Array(await (await unpacked(url, options)).arrayBuffer());
  const start = bytes.indexOf(10, bytes.indexOf(10) + 1) + 1;
  const lines = new TextDecoder().decode(bytes.subarray(0, start)).split("\n");
  const [keys, counts = []] = lines.map((line) => line.split(" "));
  const size = (bytes.length - start) / 4;
  const byteAt = (at, rank) => bytes[start + rank * size + at] << (8 * rank);
  const stepAt = (at) => byteAt(at, 0) + byteAt(at, 1) + byteAt(at, 2) + byteAt(at, 3);
  let end = 0;
  const firsts = counts.map((count) => (end += Number(count)) - count);
  // A host or a network's login page may answer for a file that it lacks.
  if (!start || end !== size) throw new Error(`${url} is not a shelf`);
  const placesOf = (index) => {
    let place = 0;
    return Array.from({ length: counts[index] }, (_, n) => (place += stepAt(firsts[index] + n)));
  };
  return { keys, placesOf };
}

class Part {
  #files = new Map();

  // `runs` say of each of its runs which document it is from, and its rank in the whole site.
  constructor(folder, head, runs) {
    Object.assign(this, { folder, head, passages: [], starts: [] });
    if (runs.length !== head.lengths.length) throw new Error(`${folder} is from another build`);
    let start = 0;
    head.lengths.forEach((lengths, run) => {
      for (const length of lengths) {
        this.passages.push(runs[run]);
        this.starts.push(start);
        start += length;
      }
    });
  }

  #file(name, read) {
    const url = new URL(`${this.head.version}.${name}.gz`, this.folder);
    if (!this.#files.has(name)) this.#files.set(name, read(url, { versioned: true }));
    return this.#files.get(name);
  }

  // The numbers of the shelves that hold the keys from `first` to `last`.
  shelvesFor(first, last) {
    const [from, to] = [first, last].map((key) => lastUpTo(this.head.shelves, key));
    return Array.from({ length: to - from + 1 }, (_, index) => from + index);
  }

  // Those keys, each with a function that gives its places.
  async entries(first, last) {
    const shelves = await Promise.all(this.shelvesFor(first, last).map((n) => this.#file(`w${n}`, shelfAt)));
    return shelves.flatMap(({ keys, placesOf }) =>
      keys.flatMap((key, index) => (first <= key && key <= last ? [[key, () => placesOf(index)]] : [])),
    );
  }

  async passage(number) {
    const { inFile } = this.head;
    const listed = await this.#file(`p${Math.floor(number / inFile)}`, jsonAt);
    const [path, names, description] = listed[number % inFile];
    return { path, names, description };
  }
}

// With a `slug`, only the parts that hold that document are opened.
async function openIndex(folder, slug) {
  const [rules, homes, documents] = await Promise.all([
    jsonAt(new URL("folding.gz", folder)),
    jsonAt(new URL("runs.gz", folder)),
    slug ? jsonAt(new URL("documents.gz", folder)) : [],
  ]);
  let code = 0;
  rules.starts = rules.steps.map((step) => (code += step));
  const only = documents.findIndex((each) => each[0] === slug);
  const runs = [];
  let rank = 0;
  homes.forEach((parts, document) =>
    parts.forEach((part, run) => {
      const isWanted = only < 0 || document === only;
      (runs[part] ??= []).push({ rank: rank++, isDescription: run === 0, isWanted });
    }),
  );
  const open = async (part) => {
    const own = new URL(`${part}/`, folder);
    return new Part(own, await jsonAt(new URL("part.gz", own)), runs[part]);
  };
  const parts = await Promise.all([...new Set(homes[only] ?? homes.flat())].map(open));
  return { rules, parts, title: documents[only]?.[1] };
}
