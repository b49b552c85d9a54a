"""Tells the files that we wrote from anyone else's, by what is in them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from site_build.bundle import digest

_MARK = re.compile(
    rb'archive-ingest (scan=|sitemap)|<meta name="generator" content="archive-ingest">'
    rb'|^\{"generator":"archive-ingest"'
)
_MAY_BE_MARKED = re.compile(
    r"(index|[a-z]+(-\w+)?-\d+|(images|tiles|documents|search)/.*)\.(jpg|html)"
    r"|sitemap(-\d+)?\.xml|texts/.*\.json"
)
"""A copy that somebody keeps in a folder of their own is theirs."""
_ASSET = re.compile(rb'(assets/[^"?]+)\?v=(\w{8})"')
_UNMARKED = re.compile(
    r"search/(folding|runs|documents|\d+/(part|\w{8}\.[wp]\d+))\.gz"
    r"|search/\d+/(.*pagefind.*|.*\.pf_\w+)"  # The index of version 0.1.0.
    r"|tiles/.*\.\w{8}/info\.json"
)
_IIIF = re.compile(r"iiif/(collection|.*/manifest)\.json")
_PDF = re.compile(r"pdf/.*\.pdf")
_PDF_INDEX = 1 << 22
"""Bytes. Only the index follows a PDF's mark, and this holds that of 100,000 pages."""
_LINES = re.compile(r"iiif/.*\.lines\.json")


def is_marked(data: bytes) -> bool:
    return _MARK.search(data, endpos=4096) is not None


def ours_among(folder: Path, paths: Sequence[str]) -> set[str]:
    """A file that carries no mark counts only in a folder where some other file does."""
    found, assets = set(), set[tuple[str, str]]()
    for path in filter(_MAY_BE_MARKED.fullmatch, paths):
        with (folder / path).open("rb") as file:
            # A page may ask for a script at its very end.
            head = file.read(-1 if path.endswith(".html") else 4096)
        if is_marked(head):
            found.add(path)
            assets.update((name.decode(), v.decode()) for name, v in _ASSET.findall(head))

    def is_ours(path: str) -> bool:
        if _PDF.fullmatch(path):
            with (folder / path).open("rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - _PDF_INDEX))
                return b"/Producer (archive-ingest)" in file.read()
        if _IIIF.fullmatch(path):
            return b'/iiif/collection.json","type":"Collection"' in (folder / path).read_bytes()
        if _LINES.fullmatch(path):
            return b".lines.json?v=" in (folder / path).read_bytes()
        if path.startswith("assets/"):  # Our pages ask for an asset by a hash of its content.
            return (path, digest((folder / path).read_bytes())[:8]) in assets
        return bool(_UNMARKED.fullmatch(path))

    return found and found | set(filter(is_ours, paths))
