"""Picks the scans out of a listing, and gathers them into documents."""

import functools
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from editorial.pages import fold
from ingest.decode import formats
from ingest.discover.tool_folders import working_copies
from ingest.discover.walk import Listing
from ingest.errors import IngestError
from site_build.transcripts import SUFFIXES as TEXT_SUFFIXES

LOOSE = "."
"""The id of the document that the images directly in `raw/` form."""

_SPARE = re.compile(
    rf"(?:{'|'.join(map(re.escape, formats.SCAN_SUFFIXES))})[^a-z]"
    r"|(?:~|_original|\.(?:ba?c?k(?:up)?|copy|old|orig(?:inal)?|save|te?mp)\d*"
    r"|\.\w*(?:part|partial|download))$",
    re.IGNORECASE,
)
"""A name that goes on after a scan's extension, or that ends as those of spare copies do."""
_RANKS = dict.fromkeys(formats.SECOND_CHOICE_SUFFIXES, 1) | dict.fromkeys(
    formats.UNREADABLE_SUFFIXES, 2
)


@dataclass(frozen=True, slots=True)
class ScanFiles:
    scans: list[str]
    copies: dict[str, list[str]]
    """For a master, the JPEGs of the same stem, which are the same page."""
    others: list[str]
    twins: dict[str, str]
    """For those of the `others` that are a page in a less usable format, the scan of that page."""
    working_copies: set[str]
    """Those of the `others` that a recogniser made from the scans."""


def suffix(source: str) -> str:
    """As `posixpath.splitext` has it, which is too slow for every file of an idle build."""
    ending = source[source.rfind(".") :]
    return ending.lower() if ending[:1] == "." and "/" not in ending else ""


def stem_key(source: str) -> tuple[str, str]:
    """Equal for files in one folder whose stems differ only in case or Unicode form."""
    folder, _, name = source.rpartition("/")
    return folder, fold(name.rpartition(".")[0] or name)


def select(raw: Path, listing: Listing, named: Collection[str] = ()) -> ScanFiles:
    """`named` are the documents and folders that editorial.toml has a table for."""
    found = _without_namesakes([source for source in listing.files if _is_scan(raw, source)])
    if not any(listing.files[source] for source in found):
        raise IngestError(
            f"{raw}: no scans found. Nothing was changed. "
            "Check that the drive is mounted, or name the folder with --raw."
        )
    twins = _twins(found)
    made = working_copies(found, listing.files, named)
    found = [source for source in found if source not in twins and source not in made]
    pages = set(found)
    others = [source for source in listing.files if source not in pages]
    masters = {stem_key(s): s for s in found if suffix(s) in formats.MASTER_SUFFIXES}
    scans, copies = [], defaultdict(list)
    for source in found:
        if masters and suffix(source) in formats.JPEG_SUFFIXES and stem_key(source) in masters:
            copies[masters[stem_key(source)]].append(source)
        else:
            scans.append(source)
    return ScanFiles(scans, dict(copies), others, twins, made)


def _twins(found: list[str]) -> dict[str, str]:
    """A raw file yields to a HEIC of the same stem, and either to a commoner format."""
    lesser = [source for source in found if suffix(source) in _RANKS]
    if not lesser:
        return {}
    ranked = sorted(found, key=lambda source: _RANKS.get(suffix(source), 0), reverse=True)
    best = {
        stem_key(source): source for source in ranked if suffix(source) in formats.SCAN_SUFFIXES
    }
    # Converters also keep the whole name, as in `0002.cr2.jpg`.
    twins = {
        source: best.get(stem_key(f"{source}.")) or best[stem_key(source)] for source in lesser
    }
    return {source: twin for source, twin in twins.items() if suffix(twin) != suffix(source)}


def _is_scan(raw: Path, source: str) -> bool:
    ending = suffix(source)
    if ending in formats.SCAN_SUFFIXES:
        return True
    if ending in formats.LOOKALIKE_SUFFIXES or ending in TEXT_SUFFIXES:
        return False
    if _SPARE.search(posixpath.basename(source)):
        return False
    try:
        return formats.sniff(raw / source) is not None
    except OSError:
        return False


def _without_namesakes(found: list[str]) -> list[str]:
    """`0002.prev` beside `0002.jpg` or `0002` is a copy of it, whereas `reel.001` is a frame."""
    odd = {s for s in found if suffix(s) not in formats.SCAN_SUFFIXES and suffix(s)[1:2].isalpha()}
    if not odd:
        return found
    names = {stem_key(f"{s}.") for s in found}
    names |= {stem_key(s) for s in found if suffix(s) in formats.SCAN_SUFFIXES}
    return [source for source in found if source not in odd or stem_key(source) not in names]


def gather(is_pdf: Mapping[str, bool]) -> dict[str, list[str]]:
    """Each document's scans by its id. The ids are in natural order."""
    documents = defaultdict(list)
    pdfs = defaultdict(list)
    for source in is_pdf:
        if is_pdf[source]:
            pdfs[posixpath.splitext(source)[0]].append(source)
        else:
            documents[source.rpartition("/")[0] or LOOSE].append(source)
    for stem, sources in pdfs.items():
        clash = stem in documents or len(sources) > 1
        for source in sources:
            documents[source if clash else stem].append(source)
    _check_spellings(documents)
    return {name: documents[name] for name in in_natural_order(documents)}


def _check_spellings(documents: Iterable[str]) -> None:
    """Linux can hold both Unicode forms of a name, as after copying from a Mac twice."""
    seen: dict[str, str] = {}
    for name in documents:
        if seen.setdefault(unicodedata.normalize("NFC", name), name) != name:
            raise IngestError(
                f'Two documents are called "{name}", and differ only in how the accents are '
                "stored. Nothing was changed. Rename one, or put their scans together."
            )


def in_natural_order(paths: Iterable[str]) -> list[str]:
    natural = functools.cache(_natural)  # A folder's name comes up once for each file in it.
    return sorted(paths, key=lambda path: ([natural(part) for part in path.split("/")], path))


def _natural(name: str) -> list[str | int]:
    """`p2` sorts before `p10`, and `12` before `12a` and `12-bis`, in any case or Unicode form."""
    stem, ending = posixpath.splitext(name)
    if ending.lower() not in formats.SCAN_SUFFIXES:
        stem = name
    runs = re.split(r"(\d+)", unicodedata.normalize("NFD", fold(stem)))
    return [int(run) if position % 2 else run for position, run in enumerate(runs)]
