"""Finds a document that is published twice, as from a delivery's `master/` and `access/`.

Equal stems alone say little, since every reel counts from 0001. The folders' names or their
formats have to say so too.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import editorial
from ingest.decode.formats import MASTER_SUFFIXES
from ingest.discover.selection import stem_key, suffix
from ingest.report.model import Note

_MASTER = r"masters?|preservation|archival|originals?|tiff?s?|jp2s?|hi(?:gh)?[-_ ]?res"
_COPY = r"access|service|derivatives?|web|thumb(?:nail)?s?|jpe?gs?|pngs?|low?[-_ ]?res"
_ROLE = re.compile(rf"(?<![a-z])(?:({_MASTER})|{_COPY})(?![a-z])", re.IGNORECASE)
_SHARED_STEMS = 0.9
"""Of the longer document's. Targets are often left out of the access copies."""
_FEWEST_BY_FORMAT = 5
"""Two short letters have the same stems by chance, so their formats alone prove nothing."""

Sources = Mapping[str, Sequence[str]]
"""Of each document's scans."""


def doubles(published: Sources) -> Iterator[Note]:
    """For the lesser of each pair; or for its folder, if that holds nothing else."""
    found: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for (above, below), folders in _siblings(published).items():
        own = {above + folder: published[above + folder + below] for folder in folders}
        for copy, master in _pairs(own, len(above)):
            found[copy, master].append(below)
    said = set()
    below_it = Counter(
        name[: end.start()] for name in published for end in re.finditer("/|$", name)
    )
    for (copy, master), endings in found.items():
        is_all = below_it[copy] == len(endings)
        for ending in [""] if is_all else endings:
            if (name := copy + ending) not in said:
                said.add(name)
                yield Note(
                    name,
                    f"its scans have the names of those in {master}{ending}, and both are "
                    "published. If they are the same pages, withhold these with `publish = false` "
                    f"under `{editorial.table_header(name, '')}`",
                )


def _siblings(published: Sources) -> dict[tuple[str, str], list[str]]:
    """The folders in which alone some documents' ids differ, by what stands around them."""
    groups = defaultdict(list)
    for name in published:
        for folder in re.finditer("[^/]+", name):
            groups[name[: folder.start()], name[folder.end() :]].append(folder[0])
    return {around: folders for around, folders in groups.items() if folders[1:]}


def _pairs(folders: Sources, start: int) -> Iterator[tuple[str, str]]:
    """Each copy with its master. `start` is where the folders' own names begin."""

    def is_master(folder: str) -> bool:
        role = _ROLE.search(folder[start:])
        return bool(role[1]) if role else suffix(folders[folder][0]) in MASTER_SUFFIXES

    by_rest = defaultdict(list)
    for folder in folders:
        if _ROLE.search(folder[start:]):  # `reel1_tiff` goes with `reel1_jpeg`.
            by_rest[_ROLE.sub("", folder[start:]).lower()].append(folder)
    groups = list(by_rest.values())
    is_telling = by_rest or min(map(len, folders.values())) >= _FEWEST_BY_FORMAT
    if len(folders) == 2 and is_telling and sum(map(is_master, folders)) == 1:
        groups = [list(folders)]
    for group in groups:
        master, *copies = sorted(group, key=is_master, reverse=True)
        yield from ((copy, master) for copy in copies if _alike(folders[copy], folders[master]))


def _alike(one: Sequence[str], other: Sequence[str]) -> bool:
    stems, others = ({stem_key(source)[1] for source in each} for each in (one, other))
    return len(stems & others) >= _SHARED_STEMS * max(len(stems), len(others))
