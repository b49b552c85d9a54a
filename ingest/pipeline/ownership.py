"""Which files in an output folder are ours."""

import os
import re
from pathlib import Path

import msgspec

from site_build.catalogue import Catalogue

LIST = "ingest-files.txt"
"""Not a hidden file, because CI artifacts and uploads tend to leave those out."""
LIST_HEADING = "# The files that archive-ingest wrote here. It deletes no others."
CATALOGUE = "catalogue.json"

_LEADS_OUTSIDE = re.compile(r"^/|[\\:\0]|(^|/)\.\.?(/|$)")
_OUR_MARK = re.compile(rb'archive-ingest scan=|<meta name="generator" content="archive-ingest">')
_OUR_UNMARKED = re.compile(
    r"catalogue\.json|search/.*pagefind.*|search/.*\.pf_\w+|iiif/.*\.json|tiles/.*/info\.json"
)


def listed_files(folder: Path) -> list[str] | None:
    """None if the list is missing or damaged."""
    try:
        heading, *paths, _ = (folder / LIST).read_text(encoding="utf-8").split("\n")
    except (OSError, ValueError):
        return None
    return paths if heading == LIST_HEADING else None


def owned_files(folder: Path) -> set[str]:
    paths = listed_files(folder)
    if paths is None:
        return _recognised(folder)
    return {path for path in paths if path and not _LEADS_OUTSIDE.search(path)}


def last_catalogue(folder: Path) -> Catalogue | None:
    try:
        return msgspec.json.decode((folder / CATALOGUE).read_bytes(), type=Catalogue)
    except (OSError, ValueError):
        return None


def _recognised(folder: Path) -> set[str]:
    """Without the list, a withdrawn document would stay published, so go by our files' marks."""
    is_our_site = last_catalogue(folder) is not None
    found = set()
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for file in (Path(parent, name) for name in names):
            path = file.relative_to(folder).as_posix()
            if (is_our_site and _OUR_UNMARKED.fullmatch(path)) or _is_marked(file, path):
                found.add(path)
    return found


def _is_marked(file: Path, path: str) -> bool:
    """A copy that somebody keeps in a folder of their own is theirs."""
    if not re.fullmatch(
        r"(index|[a-z]+(-\w+)?-\d+|(images|tiles|documents|search)/.*)\.(jpg|html)", path
    ):
        return False
    with file.open("rb") as opened:
        return _OUR_MARK.search(opened.read(1024)) is not None
