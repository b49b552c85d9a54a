"""The Pagefind index of titles and transcripts, in parts that the browser searches together.

Pagefind holds about 100 bytes of memory for each byte of text, and cannot update an index. Parts
bound both that memory and the cost of an edit.
"""

import html
import math
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from importlib.metadata import version
from pathlib import Path

import xxhash

from site_build import addresses
from site_build.bundle import Bundle, SiteError, digest
from site_build.catalogue import Catalogue, Document, Texts
from site_build.languages import primary_language

PART_UNIT = 64_000
"""Characters. n² of these make n parts, which weighs an edit's time against a search's requests:
4 parts for 450 transcribed pages, and 32 for 40,000."""
RUN = 50
"""Pages that stay in one part, since an edit tends to touch neighbours."""
FRAGMENT_FILES = 64
"""For each part. Pagefind's default is a file for every page, and hosts limit files."""

_READY_MADE_INTERFACES = re.compile(r"pagefind-(.*ui|highlight)\.(js|css)")
_RUNTIME = re.compile(r"wasm\..*|.*\.js")
_NOTE_LINK = re.compile(r"<a [^>]*>[^<]*</a>")
# Pagefind fails on a part without one, such as a page transcribed as "[…]".
_HAS_A_WORD = re.compile(rf"(?:{_NOTE_LINK.pattern}|<[^>]*>|&#?\w+;|[\W_])*+\w")
# Pagefind finds "har-bour" by "harbour", once the line break is out of it.
_BROKEN_WORD = re.compile(r"[-¬⸗\u00ad]<br>(?=\w)")
# Kana and Han are written without spaces, so each sign is indexed as a word. search.js does
# the same to a query.
_UNSPACED = re.compile("([\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff])")

Entry = tuple[int | None, str]
"""A page's number and HTML, or None and the words that describe a document."""


def search_bundles(catalogue: Catalogue, texts: Texts) -> list[Bundle]:
    """One bundle for each part, named by its folder. The first also holds Pagefind's scripts."""
    size = sum(map(len, texts.values()))
    count = 1 << math.isqrt(size // PART_UNIT).bit_length()
    parts: dict[int, dict[str, Entry]] = defaultdict(dict)
    for document in catalogue.documents:
        start = xxhash.xxh3_64_intdigest(document.slug.encode())
        for path, (number, text) in _entries(document, texts):
            if _HAS_A_WORD.match(text):
                parts[(start + (number or 0) // RUN) % count][path] = number, text

    # Pagefind searches one language at a time, and readers expect to search every document.
    language = primary_language(catalogue.language)
    recipe = version("pagefind_bin"), Path(__file__).read_bytes()
    bundles: list[Bundle] = []
    for part, entries in sorted(parts.items()):
        inputs = f"search/{part}/", entries, language, not bundles
        bundles.append(Bundle(inputs[0], digest(recipe, inputs), partial(_index, *inputs)))
    return bundles


def _entries(document: Document, texts: Texts) -> Iterator[tuple[str, Entry]]:
    details = filter(None, [document.shelfmark, document.date, document.description])
    about = f"<h1>{html.escape(document.title)}</h1><p>{html.escape(' · '.join(details))}</p>"
    yield addresses.document_path(document), (None, about)
    # The halves of a spread share a transcript, which is found once, on the first.
    for number, page in {page.number: page for page in reversed(document.pages)}.items():
        if text := texts.get((document.id, number)):
            yield addresses.page_path(document, page), (number, text)


def _index(
    folder: str, entries: Mapping[str, Entry], language: str, with_runtime: bool
) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory(prefix="ingest-search-") as scratch:
        for path, entry in entries.items():
            file = Path(scratch, "site", path)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(_indexable(entry).encode())
        _run_pagefind(scratch, language)
        index = Path(scratch, "index")
        return {
            folder + file.relative_to(index).as_posix(): file.read_bytes()
            for file in sorted(index.rglob("*.*"))
            if not _READY_MADE_INTERFACES.fullmatch(file.name)
            and (with_runtime or not _RUNTIME.fullmatch(file.name))
        }


def _indexable(entry: Entry) -> str:
    number, text = entry
    words = _BROKEN_WORD.sub("-", _NOTE_LINK.sub("", text)).replace("\u00ad", "")
    words = _UNSPACED.sub(r" \1 ", words)
    meta = "" if number is None else f' data-pagefind-meta="page:{number}"'
    return f"<html><body{meta}>{words}</body></html>"


def _run_pagefind(scratch: str, language: str) -> None:
    from pagefind_bin import get_executable

    # Run from the scratch folder, where no pagefind.yml of the project's can steer it.
    command = [
        str(get_executable()),
        "--site=site",
        "--output-path=index",
        "--keep-index-url",
        "--silent",
        f"--force-language={language}",
        f"--max-fragments={FRAGMENT_FILES}",
    ]
    result = subprocess.run(command, cwd=scratch, capture_output=True, encoding="utf-8")
    if result.returncode:
        cause = result.stderr.strip() or f"exit status {result.returncode}"
        raise SiteError(
            f"Pagefind could not build the search index: {cause}. "
            f"Check that {tempfile.gettempdir()} has room, and build again."
        )
