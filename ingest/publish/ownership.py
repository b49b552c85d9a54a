"""Which files in an output folder are ours."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from site_build.bundle import digest
from site_build.catalogue import listings_of

LIST = "ingest-files.txt"
"""Not a hidden file, because CI artifacts and uploads tend to leave those out."""
LIST_HEADING = "# The files that archive-ingest wrote here. It deletes no others."
CATALOGUE = "catalogue.json"

_LEADS_OUTSIDE = re.compile(r"^/|[\\:\0]|(^|/)\.\.?(/|$)")
_OUR_MARK = re.compile(rb'archive-ingest scan=|<meta name="generator" content="archive-ingest">')
_MAY_BE_MARKED = re.compile(
    r"(index|[a-z]+(-\w+)?-\d+|(images|tiles|documents|search)/.*)\.(jpg|html)"
)
"""A copy that somebody keeps in a folder of their own is theirs."""
_ASSET = re.compile(rb'(assets/[^"?]+)\?v=(\w{8})"')
_UNMARKED = re.compile(r"search/\d+/(.*pagefind.*|.*\.pf_\w+)|tiles/.*\.\w{8}/info\.json")
_IIIF = re.compile(r"iiif/(collection|.*/manifest)\.json")


def as_list(paths: Iterable[str]) -> bytes:
    return "\n".join([LIST_HEADING, *sorted(paths), ""]).encode()


def listed_files(folder: Path) -> list[str] | None:
    """None if the list is missing or damaged."""
    try:
        heading, *paths, _ = (folder / LIST).read_text(encoding="utf-8").split("\n")
    except (OSError, ValueError):
        return None
    return paths if heading == LIST_HEADING else None


def is_inside(path: str) -> bool:
    """Somebody may have edited the list."""
    return bool(path) and not _LEADS_OUTSIDE.search(path)


def listings_in(folder: Path) -> dict[str, bytes] | None:
    """None if the folder has no catalogue of ours."""
    try:
        return listings_of((folder / CATALOGUE).read_bytes())
    except (OSError, ValueError):
        return None


def recognised_files(folder: Path) -> set[str]:
    """Without the list, a withdrawn document would stay published, so go by our files' marks."""
    paths = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths += [Path(parent, name).relative_to(folder).as_posix() for name in names]
    found = set() if listings_in(folder) is None else {CATALOGUE}
    assets: set[tuple[str, str]] = set()
    for path in filter(_MAY_BE_MARKED.fullmatch, paths):
        with (folder / path).open("rb") as file:
            head = file.read(4096)
        if _OUR_MARK.search(head):
            found.add(path)
            assets.update((name.decode(), v.decode()) for name, v in _ASSET.findall(head))

    def is_ours(path: str) -> bool:
        if _IIIF.fullmatch(path):
            return b'/iiif/collection.json","type":"Collection"' in (folder / path).read_bytes()
        if path.startswith("assets/"):  # Our pages ask for an asset by a hash of its content.
            return (path, digest((folder / path).read_bytes())[:8]) in assets
        return bool(_UNMARKED.fullmatch(path))

    return found and found | set(filter(is_ours, paths))
