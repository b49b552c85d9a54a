"""Finds texts in the folders where recognisers put them, and in one that `transcript` names."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ingest.discover.archive import Archive
from ingest.discover.selection import in_natural_order, stem_key, suffix
from ingest.discover.tool_folders import text_rank
from ingest.files import Signature
from ingest.report.model import Note
from ingest.texts.files import TranscriptFile, Transcripts, richness, stems
from site_build.transcripts import RECOGNISED

_RECORDS = ("mets", "metadata", "doc")
"""The stems of what Transkribus and OCR-D write about a whole document."""
_WHOSE = (
    "not used: the scans of several documents beside its folder have the same names. "
    "Name the folder with `transcript` in the table of the one that it belongs to."
)


def add_tool_folders(
    found: Transcripts, archive: Archive, texts: Iterable[str], closed: set[str]
) -> None:
    """`texts` are under `raw/`. The `closed` documents take none of them."""
    in_folder = defaultdict(list)
    for source in texts:
        in_folder[source.rpartition("/")[0]].append(source)
    folders = [folder for folder in in_folder if text_rank(folder) and folder not in archive]
    pdfs, images = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for name, [first, *_] in archive.sources.items() if folders else ():
        (pdfs if archive.headers[first].is_pdf else images)[posixpath.dirname(first)].append(name)
    by_parent: dict[str, list[str]] = defaultdict(list)
    for folder in folders:
        by_parent[posixpath.dirname(folder)] += in_folder[folder]
    below: dict[str, list[str]] = defaultdict(list)
    for folder in filter(None, images):
        below[posixpath.dirname(folder)] += images[folder]

    for parent, sources in by_parent.items():
        owners = images.get(parent) or below[parent]
        own_stems = [{stem_key(scan)[1] for scan in archive.sources[name]} for name in owners]
        # Were one of two namesakes deleted, its text would go to the other.
        if sum(map(len, own_stems)) > len(set().union(*own_stems)):
            found.unused += [Note(source, _WHOSE) for source in sources]
            continue
        scans = {name: archive.sources[name] for name in owners + pdfs[parent]}
        for name, file in matched({s: archive.listing.files[s] for s in sources}, scans):
            if name not in closed:
                found.files[name].append(file)


def matched(
    texts: Mapping[str, Signature | None], scans: Mapping[str, Sequence[str]]
) -> Iterator[tuple[str, TranscriptFile]]:
    """Each text with the document whose scan has its stem, the best first.

    A recogniser's file that has no scan's stem may name one inside, so every document gets it.
    """
    by_stem = defaultdict(list)
    for name, sources in scans.items():
        for source in sources:
            by_stem[stem_key(source)[1]].append((name, source))
    # Of two runs of one step, the later name is taken for the later run.
    folders = in_natural_order({posixpath.dirname(path) for path in texts})[::-1]
    ranks = {folder: (text_rank(folder), place) for place, folder in enumerate(folders)}

    def preference(path: str) -> tuple[bool, tuple[int, int], int, str]:
        return suffix(path) == ".txt", ranks[posixpath.dirname(path)], richness(path), path

    for path in sorted(texts, key=preference):
        owners = next((by_stem[stem] for stem in stems(path) if stem in by_stem), [])
        for name, source in owners:
            yield name, TranscriptFile(path, texts[path], source, len(owners) > 1, "folder")
        if not owners and suffix(path) in RECOGNISED and stems(path)[0] not in _RECORDS:
            file = TranscriptFile(path, texts[path], kind="folder")
            yield from ((name, file) for name in scans if suffix(scans[name][0]) != ".pdf")
