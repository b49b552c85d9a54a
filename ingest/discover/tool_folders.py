"""The folders that Transkribus, eScriptorium, OCR-D and their like leave among the scans."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from editorial.pages import fold

_BY_PREFERENCE = re.compile(
    r"(page|page-?xml)|(alto|alto-?xml)|(hocr)"
    r"|((?:ocr-d-)?gt-.+)|(ocr-d-cor.*)|(ocr-d-ocr.*)|(ocr-d-(?!img).+|fulltext)|(txt)",
    re.IGNORECASE,
)
"""What editors have corrected comes before what a program read, and plain text comes last."""
_ORIGINALS = "ocr-d-img"
_COPIES = ("page", "alto", "txt", "thumbs")


def text_rank(folder: str) -> int:
    """From 1 for a folder in which a tool keeps texts, the best first. 0 for any other."""
    found = _BY_PREFERENCE.fullmatch(folder.rpartition("/")[2])
    return (found.lastindex or 0) if found else 0


def working_copies(
    scans: Iterable[str], files: Collection[str], named: Collection[str]
) -> set[str]:
    """The images that a tool made from scans nearby, which would show an excluded page too.

    A folder that editorial.toml has `named` is a document whatever it holds.
    """
    in_folder = defaultdict(list)
    for source in scans:
        in_folder[source.rpartition("/")[0]].append(source)
    names = {folder: posixpath.basename(folder).lower() for folder in in_folder}
    originals = {
        posixpath.dirname(folder)
        for folder, name in names.items()
        if name == _ORIGINALS or (not name.startswith("ocr-d-") and _mets_beside(folder, files))
    }
    copies, kept = set(), {fold(name.strip("/")) for name in named}
    for folder, name in names.items():
        parent = posixpath.dirname(folder)
        if name.startswith("ocr-d-") and name != _ORIGINALS:
            is_copy = parent in originals or (parent in in_folder and _mets_beside(folder, files))
        elif name in _COPIES and parent in in_folder:
            stems = _stems(in_folder[folder])
            has_texts = any(
                posixpath.join(parent, "page", f"{stem}.xml") in files for stem in stems
            )
            is_copy = has_texts and stems <= _stems(in_folder[parent])
        else:
            continue
        if is_copy and fold(folder) not in kept:
            copies.update(in_folder[folder])
    return copies


def _mets_beside(folder: str, files: Collection[str]) -> bool:
    return posixpath.join(posixpath.dirname(folder), "mets.xml") in files


def _stems(sources: Iterable[str]) -> set[str]:
    return {posixpath.splitext(posixpath.basename(source))[0] for source in sources}
