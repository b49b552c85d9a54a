"""Which files are transcripts, and of which scans. None is opened, so an idle build stays quick."""

import functools
import posixpath
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path

import editorial
from editorial.pages import fold
from ingest.discover.archive import Archive
from ingest.discover.selection import stem_key, suffix
from ingest.discover.tool_folders import text_rank
from ingest.errors import IngestError
from ingest.files import Signature, signature
from ingest.project import Project
from ingest.report.model import Note
from ingest.texts.files import TranscriptFile, Transcripts, stems, texts_under
from ingest.texts.folders import add_tool_folders, matched
from site_build.transcripts import RECOGNISED, SUFFIXES, TYPED

_STEM = "transcript"


def find_transcripts(
    project: Project,
    archive: Archive,
    instructions: Mapping[str, editorial.Instructions],
    export: str = "",
) -> Transcripts:
    """`export` is the folder that `texts` names."""
    names_in, found = functools.cache(_names_in), Transcripts({name: [] for name in archive})
    said = {name: own.settings.get("transcript") for name, own in instructions.items()}
    named = {
        name: _named(project, name, typed, archive.sources[name][0], names_in)
        for name, typed in said.items()
        if typed
    }
    general = {
        name: TranscriptFile(_shown(project, path), signature(path), kind="document")
        for name, path in named.items()
        if path.is_file()
    }
    in_folders = {name: _in_folder(project, named[name]) for name in named.keys() - general.keys()}
    taken = {file.path for file in general.values()}
    texts = [s for s in archive.files.others if suffix(s) in SUFFIXES and s not in taken]

    _add_beside_scans(found, archive, texts, general)
    for name, own in sorted(in_folders.items()):
        files = [file for _, file in matched(own, {name: archive.sources[name]})]
        paths = {file.path for file in (*files, *found.files[name])}
        general_too = general[name].path if name in general else ""
        found.files[name] += files
        found.unused += [
            Note(project.relative(Path(path)), "not used: no scan of its document has its name")
            for path in own
            if path not in paths and path != general_too
        ]
        taken.update(own)
    for name, file in general.items():
        found.files[name].append(file)
    taken.update(file.path for files in found.files.values() for file in files)

    silent = {name for name, typed in said.items() if typed is False}
    closed = silent | in_folders.keys()
    add_tool_folders(found, archive, (text for text in texts if text not in taken), closed)
    if export:
        from ingest.texts.exported import add_exported

        add_exported(found, project, export, archive, closed)
    for name in sorted(silent):
        why = "not used: its document has `transcript = false`"
        found.unused += [Note(file.path, why) for file in found.files[name]]
        found.files[name] = []
    return found


def _add_beside_scans(
    found: Transcripts, archive: Archive, texts: list[str], general: dict[str, TranscriptFile]
) -> None:
    """Each scan's own file. One for a whole folder is added to `general`."""
    files = archive.listing.files
    texts = sorted(texts, key=lambda source: SUFFIXES.index(suffix(source)), reverse=True)
    recognised = (source for source in texts if suffix(source) in RECOGNISED)
    by_stem = {(posixpath.dirname(source), stems(source)[-1]): source for source in recognised}
    by_stem |= {stem_key(source): source for source in texts}
    # A folder's own come out first, or a PDF export, transcript.pdf, would claim one too.
    for name, [first, *_] in archive.sources.items():
        key = first.rpartition("/")[0], _STEM
        if not archive.headers[first].is_pdf and suffix(by_stem.get(key, "")) in TYPED:
            source = by_stem.pop(key)
            general.setdefault(name, TranscriptFile(source, files[source], kind="document"))

    keys = {source: stem_key(source) for source in archive.files.scans if by_stem}
    sharing = Counter(keys.values())
    for name, sources in archive.sources.items() if by_stem else ():
        for scan in (source for source in sources if keys[source] in by_stem):
            if not (archive.headers[scan].is_pdf and name in general):
                text, is_contested = by_stem[keys[scan]], sharing[keys[scan]] > 1
                found.files[name].append(TranscriptFile(text, files[text], scan, is_contested))


def _named(
    project: Project, name: str, typed: str, scan: str, names_in: Callable[[Path], dict[str, str]]
) -> Path:
    """What `transcript =` names, from the project's folder, the scans' or its own."""
    for path in (project.root, project.raw, (project.raw / scan).parent):
        for part in Path(typed).parts:  # A name that opens on a Mac has to open on Linux too.
            if part == "..":
                path = path.parent
            else:
                path /= part if (path / part).exists() else names_in(path).get(fold(part), part)
        if path.is_file() or path.is_dir():
            return path
    raise IngestError(
        f'{project.editorial}: the transcript "{typed}" of "{name}" is not there. '
        "Give its path from the project's folder, such as texts/brief.docx."
    )


def _in_folder(project: Project, folder: Path) -> dict[str, Signature | None]:
    """Its own texts, and those of its `page/`, `alto/` and the like."""
    return {
        _shown(project, folder / path): seen
        for path, seen in texts_under(folder, lambda below: "/" not in below and text_rank(below))
    }


def _shown(project: Project, path: Path) -> str:
    return (path.relative_to(project.raw) if path.is_relative_to(project.raw) else path).as_posix()


def _names_in(folder: Path) -> dict[str, str]:
    return {fold(path.name): path.name for path in sorted(folder.glob("*"), reverse=True)}
