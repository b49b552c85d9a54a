"""The notes on files that were not used, and one note for many that say the same."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from ingest.check.manifests import is_for_checking
from ingest.discover.archive import Archive
from ingest.discover.selection import suffix
from ingest.report.model import Note
from ingest.texts.files import Transcripts
from ingest.wording import counted, listed
from site_build.transcripts import SUFFIXES

_MOST_APART = 3
"""So many notes of one folder and cause stand by themselves."""


def unused_files(archive: Archive, transcripts: Transcripts) -> Iterator[Note]:
    for source, why in archive.listing.skipped.items():
        yield Note(source, f"not used: {why}")
    files = archive.files
    masters = {copy: master for master, copies in files.copies.items() for copy in copies}
    for called, scans in (("master", masters), ("twin", files.twins)):
        in_folder = Counter(map(_folder, scans))
        for source, scan in scans.items():
            # Among many, each one's own name would keep the notes from being grouped.
            which = (
                f", {scan}" if in_folder[_folder(source)] <= _MOST_APART else " of the same name"
            )
            yield Note(source, f"not used: the page comes from its {called}{which}")
    used = {file.path for file in chain.from_iterable(transcripts.files.values())}
    yield from (note for note in transcripts.unused if note.source not in used)
    used.update(files.twins, (note.source for note in transcripts.unused))
    for source in (source for source in files.others if source not in used):
        if source in files.working_copies:
            yield Note(source, "not used: it is a recogniser's working copy of a scan")
        elif is_for_checking(source.rpartition("/")[2]):
            yield Note(source, "not used: it is for `ingest check`, which verifies checksums")
        elif suffix(source) in SUFFIXES:
            yield Note(source, "not used: it is not the transcript of any document or scan")
        else:
            yield Note(source, "not used: it is not a scan or a transcript of a kind we read")


def grouped(notes: Iterable[Note]) -> Iterator[Note]:
    alike = defaultdict(list)
    for note in notes:
        alike[_folder(note.source), note.note].append(note)
    for (folder, said), group in alike.items():
        if len(group) <= _MOST_APART:
            yield from group
            continue
        sources = tuple(sorted(note.source for note in group))
        names = listed([source.rpartition("/")[2] for source in sources], _MOST_APART)
        yield Note(f"{folder or '.'}/", f"{said} ({counted(len(group), 'file')}: {names})", sources)


def _folder(source: str) -> str:
    return source.rpartition("/")[0]
