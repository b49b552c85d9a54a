"""Finds the lists of checksums in a delivery, and the files that they name.

A name is only ever looked up among the delivery's own files, so a list cannot lead outside it.
"""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from editorial.pages import fold
from ingest.check import manifests
from ingest.check.manifests import Checksum
from ingest.discover.archive import Archive
from ingest.discover.selection import suffix

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/|~/")
_ACCENTS = re.compile(r"[^\x00-\x7f]+")
_SET_APART = re.compile(r"(^|/)(md5|sha-?\d+|checksum|hash|fixity)(sums?|e?s)?(/|$)", re.IGNORECASE)
_NOT_UTF_8 = "some of its names are not UTF-8 text; save it again as UTF-8"


@dataclass(slots=True)
class ChecksumList:
    source: str
    is_of_bag: bool = False
    payload: str = ""
    """For a bag's manifest, the folder of which it must list every file."""
    found: list[tuple[str, Checksum]] = field(default_factory=list)
    missing: list[tuple[str, str]] = field(default_factory=list)
    """Each file's source, and what to say of it."""
    problem: str = ""


def checksum_lists(raw: Path, archive: Archive) -> Iterator[ChecksumList]:
    files, bags = _Files(raw, archive), dict[str, bool]()
    for source in archive.files.others:
        folder, name = posixpath.split(source)
        is_of_bag = bool(manifests.BAG_MANIFEST.fullmatch(name))
        is_sure = manifests.is_for_checking(name)
        if name == manifests.BAG_DECLARATION:
            bags.setdefault(folder, False)
        elif is_sure or manifests.PERHAPS_A_LIST.fullmatch(name):
            own = _read(files, ChecksumList(source, is_of_bag))
            if is_of_bag and not name.lower().startswith("tag"):
                own.payload, bags[folder] = posixpath.join(folder, "data"), True
            if is_sure or own.found or own.missing or own.problem == _NOT_UTF_8:
                yield own
        elif suffix(source) in manifests.PLAIN_TEXT and _begins_with_a_checksum(raw / source):
            own = _read(files, ChecksumList(source))
            if own.found:
                yield own
    for folder in (folder for folder, has_manifest in bags.items() if not has_manifest):
        lost = posixpath.join(folder, "manifest-*.txt"), "the bag has no manifest"
        yield ChecksumList(posixpath.join(folder, manifests.BAG_DECLARATION), True, missing=[lost])


def _begins_with_a_checksum(file: Path) -> bool:
    with suppress(OSError), file.open("rb") as text:
        return any(each.path for each in manifests.checksums_in(text.read(2048), is_bag=False))
    return False


class _Files:
    """The delivery's files, by any spelling that another system may have given them."""

    def __init__(self, raw: Path, archive: Archive) -> None:
        self.raw, self.signatures = raw, archive.listing.files
        self._folded = {fold(source): source for source in self.signatures}
        self._scans_by_stem, self._by_outline = defaultdict(list), defaultdict(list)
        self._by_name, self._others = defaultdict(list), set(archive.files.others)
        for source in self.signatures:
            self._by_name[posixpath.basename(source)].append(source)
            if not source.isascii():
                self._by_outline[_outline(source)].append(source)
        for source in archive.files.scans:
            self._scans_by_stem[fold(posixpath.splitext(source)[0])].append(source)

    def at(self, folder: str, path: str) -> str | None:
        source = posixpath.normpath(posixpath.join(folder, path))
        if found := source if source in self.signatures else self._folded.get(fold(source)):
            return found
        # Windows tools write accents in one of many code pages, so the other letters must decide.
        if "\ufffd" in source:
            return _only(self._by_outline.get(_outline(source), []))
        # A list also names what the walk passes over, such as Thumbs.db.
        is_within = not _leads_out(source) and "\0" not in source and len(source) < 1000
        file = self.raw / source
        return source if is_within and os.path.isfile(file) and file.resolve() == file else None  # noqa: PTH113

    def beside(self, checksum_file: str) -> str | None:
        """`0001.tif` for `0001.tif.md5`, and also for `0001.md5`."""
        name, ending = posixpath.splitext(checksum_file)
        scans = self._scans_by_stem.get(fold(name), ())
        return self.at("", name) or next(iter(scans), None) if ending else None

    def is_link_out(self, source: str) -> bool:
        """A linked scan is read in any case, but any other link only because a list names it."""
        file = self.raw / source
        is_link = source in self._others and file.is_symlink()
        return is_link and not Path(os.path.realpath(file)).is_relative_to(self.raw)

    def called(self, name: str) -> str | None:
        return _only(self._by_name.get(name, []))


def _outline(source: str) -> str:
    return _ACCENTS.sub("?", unicodedata.normalize("NFC", source)).lower()


def _only(sources: list[str]) -> str | None:
    return sources[0] if len(sources) == 1 else None


def _read(files: _Files, own: ChecksumList) -> ChecksumList:
    try:
        if (files.raw / own.source).stat().st_size > manifests.LARGEST_MB * 1e6:
            own.problem = f"it is over the limit of {manifests.LARGEST_MB} MB; divide the list"
            return own
        data = (files.raw / own.source).read_bytes()
    except OSError as error:
        own.problem = f"the file cannot be opened ({str(error.strerror).lower()})"
        return own
    checksums = list(manifests.checksums_in(data, is_bag=own.is_of_bag))
    if not checksums:
        own.problem = "it holds no checksum in a form that can be read"
    folder, dropped = _base(files, own, checksums)
    # As in md5/0001.tif.md5, beside masters/.
    is_kept_apart = len(checksums) == 1 and _SET_APART.search(posixpath.dirname(own.source))
    for checksum in checksums:
        path = checksum.path.split("/", dropped)[-1]
        source = files.at(folder, path) if path else None
        if not source and len(checksums) == 1 and not own.is_of_bag:
            source = files.beside(own.source)
        if not source and is_kept_apart:
            source = files.called(posixpath.basename(path or posixpath.splitext(own.source)[0]))
        if source and files.is_link_out(source):
            own.missing.append((source, "it is a link to a file outside the delivery"))
        elif source:
            own.found += [(source, checksum)] if source != own.source else []
        elif "\ufffd" in path:
            own.problem = _NOT_UTF_8
        elif _leads_out(named := posixpath.normpath(posixpath.join(folder, path))):
            own.missing.append(
                (own.source, f'it names "{checksum.path}", which is outside the delivery')
            )
        else:
            named = named if path else posixpath.splitext(own.source)[0]
            own.missing.append((named, f"it is listed in {own.source}, but is not there"))
    return own


def _base(files: _Files, own: ChecksumList, checksums: list[Checksum]) -> tuple[str, int]:
    """The folder that the list's paths start from, and how many of their first parts to drop.

    A list may have been made from a folder higher up, in the folder that it is named after, or
    with the full paths of another machine.
    """
    parts, sample = own.source.split("/")[:-1], checksums[:: len(checksums) // 20 + 1]
    if own.is_of_bag:
        return "/".join(parts), 0
    folders = ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]
    stem = posixpath.splitext(posixpath.basename(own.source))[0]
    folders += [posixpath.join(folder, stem) for folder in folders]
    deepest = max((checksum.path.count("/") for checksum in sample), default=0)

    def matches(base: tuple[str, int]) -> int:
        return sum(
            bool(files.at(base[0], c.path.split("/", base[1])[-1])) for c in sample if c.path
        )

    return max(
        ((folder, n) for n in range(min(deepest, 20) + 1) for folder in folders), key=matches
    )


def _leads_out(source: str) -> bool:
    return source.partition("/")[0] == ".." or bool(_ABSOLUTE.match(source))
