"""The search index: the place of every word, in parts that the browser searches together.

An edit makes only one part again, and a search fetches only one shelf of each part for each word.
All files are gzipped, all but the shelves are JSON, and
`theme/scripts/index.js` reads them.

    search/folding.gz            how to fold a query
    search/runs.gz               for each document, the part that holds each of its runs
    search/documents.gz          for each document, its slug and title
    search/3/part.gz             a part's version, its shelves' least keys, its passages' lengths
    search/3/VERSION.w7.gz       a shelf of its concordance
    search/3/VERSION.p2.gz       the addresses and names of some of its passages
"""

import math
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path

import msgspec
import xxhash

from site_build.bundle import Bundle, digest
from site_build.catalogue import Document
from site_build.outline import Outline
from site_build.page_text import Texts
from site_build.search import folding
from site_build.search.concordance import Concordance
from site_build.search.passages import WITHIN_WORDS, runs_of
from site_build.theme import Words

PART_UNIT = 80_000
"""Bytes of text. n² of these make about n parts, which weighs an edit's time against a search's
requests: 4 parts for 450 transcribed pages, and 32 for 40,000."""
SHELF = 5000
"""Bytes. It weighs a search's download against the number of files."""
PASSAGES_IN_A_FILE = 100

Load = Callable[[str], tuple[Document, Texts]]
Run = tuple[str, int, str]
"""A document's id, the run's number and the digest of its passages."""


def digests_of(document: Document, texts: Texts, words: Words) -> dict[int, str]:
    return {run: digest(passages) for run, passages in runs_of(document, texts, words).items()}


def search_bundles(outlines: Sequence[Outline], load: Load, words: Words) -> Iterator[Bundle]:
    """A part's bundle is named by its folder."""
    count = 1 << math.isqrt(sum(outline.size for outline in outlines) // PART_UNIT).bit_length()
    parts: dict[int, list[Run]] = defaultdict(list)
    homes = []
    for outline in outlines:
        start = xxhash.xxh3_64_intdigest(outline.document.id.encode())
        # The description lies with the first pages, so that a short document is loaded once.
        homes.append([(start + max(run, 1)) % count for run in outline.runs])
        for part, (run, content) in zip(homes[-1], outline.runs.items(), strict=True):
            parts[part].append((outline.document.id, run, content))

    code = [file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py"))]
    recipe = digest(code, unicodedata.unidata_version)
    for part, runs in sorted(parts.items()):
        folder, key = f"search/{part}/", digest(recipe, runs)
        yield Bundle(folder, key, partial(_part, folder, key[:8], runs, load, words))
    yield Bundle("search/folding.gz", recipe, _folding)
    titles = [(each.document.slug, each.document.title) for each in outlines]
    for path, listed in ("search/runs.gz", homes), ("search/documents.gz", titles):
        yield Bundle(path, digest(recipe, listed), partial(_packed, path, listed))


def _folding() -> dict[str, bytes]:
    starts, values = folding.table()
    steps = [after - before for before, after in pairwise([0, *starts])]  # They compress better.
    rules = {"steps": steps, "values": values, "withinWords": WITHIN_WORDS}
    return _packed("search/folding.gz", rules | {"seam": folding.SEAM, "stop": folding.STOP})


def _part(
    folder: str, version: str, runs: Sequence[Run], load: Load, words: Words
) -> dict[str, bytes]:
    """With the version in their names, files of two builds cannot be read together."""
    concordance, lengths = Concordance(), []
    listed: list[object] = []
    for name, own in groupby(runs, lambda run: run[0]):
        passages = runs_of(*load(name), words)
        for _, run, _ in own:
            lengths.append([concordance.add(each) for each in passages[run]])
            listed += [(each.path, each.names, each.description) for each in passages[run]]
    shelves = {least: _gzip(shelf) for least, shelf in concordance.shelves(SHELF)}
    files = {f"{folder}{version}.w{n}.gz": shelf for n, shelf in enumerate(shelves.values())}
    size = PASSAGES_IN_A_FILE
    for start in range(0, len(listed), size):
        files |= _packed(f"{folder}{version}.p{start // size}.gz", listed[start : start + size])
    head = {"version": version, "shelves": list(shelves), "lengths": lengths, "inFile": size}
    # Last, so that it never names a file that is not there yet.
    return files | _packed(f"{folder}part.gz", head)


def _packed(path: str, content: object) -> dict[str, bytes]:
    return {path: _gzip([msgspec.json.encode(content)])}


def _gzip(sections: Sequence[bytes]) -> bytes:
    """Not every host compresses what it sends. Each section gets a code of its own."""
    packer = zlib.compressobj(4, wbits=16 + zlib.MAX_WBITS, strategy=zlib.Z_FILTERED)
    blocks = [packer.compress(section) + packer.flush(zlib.Z_BLOCK) for section in sections]
    return b"".join(blocks) + packer.flush()
