"""Finds the texts that a recogniser left in an export folder, and the pictures that they are of."""

import posixpath
from collections import defaultdict

from editorial.pages import fold
from ingest.discover.archive import Archive
from ingest.discover.selection import stem_key
from ingest.errors import IngestError
from ingest.export.record import Frame, Record, pages_named_by, read_record
from ingest.files import fingerprint
from ingest.project import Project
from ingest.report.model import Note
from ingest.texts.files import TranscriptFile, Transcripts, richness, texts_under


def add_exported(
    found: Transcripts, project: Project, typed: str, archive: Archive, closed: set[str]
) -> None:
    """`typed` is what `texts` says. The `closed` documents take none of its files."""
    if not (top := project.root / typed).is_dir() and not project.export:
        raise IngestError(
            f'{project.editorial}: the folder "{typed}" that `texts` names is not there. '
            f"Make it with `ingest export --to {typed}`, or take out that line."
        )
    found.record = record = read_record(top) or Record()
    names = {fold(name): name for name in record.pages}
    documents = {source: name for name, own in archive.sources.items() for source in own}
    holders, namesakes = defaultdict(list), defaultdict(list)
    for source in documents:
        holders[archive.headers[source].digest].append(source)
        namesakes[fold(posixpath.join(*stem_key(source)))].append(source)

    def scans_of(frame: Frame) -> list[str]:
        same = holders[frame.scan]
        return [frame.source] if frame.source in same else same or namesakes[_name(frame)]

    found.scans_of = scans_of
    for path, seen in sorted(
        texts_under(top) if top.is_dir() else (), key=lambda text: richness(text[0])
    ):
        whole, files = (top / path).as_posix(), []
        if name := next((names[each] for each in pages_named_by(path) if each in names), ""):
            said = name, fingerprint(record.pages[name], sorted(record.awaited(name, ())))
            scans = {scan for showing in record.pages[name] for scan in scans_of(showing.frame)}
            files = [TranscriptFile(whole, seen, scan, False, "export", said) for scan in scans]
        elif own := next((namesakes[each] for each in pages_named_by(path) if namesakes[each]), []):
            files = [TranscriptFile(whole, seen, scan, len(own) > 1, "folder") for scan in own]
        else:
            why = "not used: no exported page has its name"
            found.unused.append(Note(project.relative(top / path), why))
        for file in sorted(files, key=lambda file: file.scan):
            if documents[file.scan] not in closed:
                found.files[documents[file.scan]].append(file)


def _name(frame: Frame) -> str:
    """Of a scan without its suffix. A page of a longer file has its number after that."""
    return fold(posixpath.join(*stem_key(frame.source)))
