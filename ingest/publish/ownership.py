"""Which files in an output folder are ours."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from site_build.catalogue import listings_of
from site_build.recognising import ours_among

LIST = "ingest-files.txt"
"""Not a hidden file, because CI artifacts and uploads tend to leave those out."""
LIST_HEADING = "# The files that archive-ingest wrote here. It deletes no others."
CATALOGUE = "catalogue.json"

_LEADS_OUTSIDE = re.compile(r"^/|[\\:\0]|(^|/)\.\.?(/|$)")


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
    return ours_among(folder, paths) | ({CATALOGUE} if listings_in(folder) is not None else set())
