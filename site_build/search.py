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
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

import xxhash

from site_build import addresses, metadata
from site_build.bundle import Bundle, SiteError, digest
from site_build.catalogue import About, Document, Texts
from site_build.languages import primary_language
from site_build.outline import Outline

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

Passage = tuple[int | None, str]
"""A page's number and HTML, or None and the words that describe a document."""
Load = Callable[[str], tuple[Document, Texts]]


def runs_of(document: Document, texts: Texts) -> dict[int, str]:
    return {run: digest(passages) for run, passages in _passages(document, texts).items()}


def search_bundles(about: About, outlines: Sequence[Outline], load: Load) -> list[Bundle]:
    """One bundle for each part, named by its folder. The first also holds Pagefind's scripts."""
    from importlib.metadata import version

    size = sum(outline.characters for outline in outlines)
    count = 1 << math.isqrt(size // PART_UNIT).bit_length()
    parts: dict[int, list[tuple[str, int, str]]] = defaultdict(list)
    for outline in outlines:
        start = xxhash.xxh3_64_intdigest(outline.document.slug.encode())
        for run, content in outline.runs.items():
            parts[(start + run) % count].append((outline.document.id, run, content))

    # Pagefind searches one language at a time, and readers expect to search every document.
    language = primary_language(about.language)
    recipe = version("pagefind_bin"), Path(__file__).read_bytes()
    bundles: list[Bundle] = []
    for part, runs in sorted(parts.items()):
        inputs = f"search/{part}/", runs, language, not bundles
        bundles.append(Bundle(inputs[0], digest(recipe, inputs), partial(_index, load, *inputs)))
    return bundles


def _passages(document: Document, texts: Texts) -> Mapping[int, dict[str, Passage]]:
    """By run, and then by the address that a result leads to."""
    fields = document.metadata
    details = filter(None, [*metadata.identifying(fields), fields[metadata.DESCRIPTION]])
    about = f"<h1>{html.escape(document.title)}</h1><p>{html.escape(' · '.join(details))}</p>"
    found: dict[str, Passage] = {addresses.document_path(document): (None, about)}
    # The halves of a spread share a transcript, which is found once, on the first.
    for number, page in {page.number: page for page in reversed(document.pages)}.items():
        found[addresses.page_path(document, page)] = number, texts.get(number, "")
    runs: dict[int, dict[str, Passage]] = defaultdict(dict)
    for path, passage in found.items():
        if _HAS_A_WORD.match(passage[1]):
            runs[(passage[0] or 0) // RUN][path] = passage
    return runs


def _index(
    load: Load, folder: str, runs: Sequence[tuple[str, int, str]], language: str, with_runtime: bool
) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory(prefix="ingest-search-") as scratch:
        for name, own in groupby(runs, lambda run: run[0]):
            passages = _passages(*load(name))
            for path, passage in (each for _, run, _ in own for each in passages[run].items()):
                file = Path(scratch, "site", path)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(_indexable(passage).encode())
        _run_pagefind(scratch, language)
        index = Path(scratch, "index")
        return {
            folder + file.relative_to(index).as_posix(): file.read_bytes()
            for file in sorted(index.rglob("*.*"))
            if not _READY_MADE_INTERFACES.fullmatch(file.name)
            and (with_runtime or not _RUNTIME.fullmatch(file.name))
        }


def _indexable(passage: Passage) -> str:
    number, text = passage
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
