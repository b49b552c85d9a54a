"""The texts of one document's pages, as they are gathered from its files."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from editorial import Claim, Document
from ingest.affine import Affine
from ingest.files import file_digest, fingerprint
from ingest.report.model import Failure, Note
from ingest.run import Run
from ingest.texts.files import TranscriptFile
from site_build.transcripts import (
    REVISION,
    NotATranscript,
    ScanNames,
    Transcript,
    TranscriptError,
    read_transcript,
)


@dataclass(frozen=True, slots=True)
class Exported:
    size: tuple[int, int]
    to_scans: tuple[Affine, ...]
    """From its pixels to the scan's stored pixels: each way it was exported, the last first."""
    is_sure: bool
    """Nothing else was exported under its name that the recogniser may have seen."""


@dataclass(frozen=True, slots=True)
class Piece:
    """The text of a page, or of one half that was exported by itself."""

    html: str
    layout: bytes = b""
    """Packed. Empty if its file gives no coordinates."""
    seen: Exported | Literal["shown"] | None = None
    """What its coordinates are of: an export, or the page as a viewer shows it. None is unknown."""


Pieces = dict[int, list[Piece]]
"""By page number."""


@dataclass(slots=True)
class Texts:
    run: Run
    document: Document
    pieces: Pieces = field(default_factory=dict)
    """For published pages only."""
    claims: list[Claim] = field(default_factory=list)
    """Which pages the transcripts name, withheld ones included."""
    has_transcript: bool = False
    has_more: bool = False
    """A transcript that cannot be read may name others."""
    notes: list[Note] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)

    def published(self, numbers: Iterable[int]) -> set[int]:
        pages = self.document.pages
        return {n for n in numbers if self.document.publish and not pages[n - 1].excluded}

    def note(self, file: TranscriptFile, numbers: Iterable[int], *problems: str) -> None:
        """Nothing is said of a file that has only withheld pages."""
        if problems and any(self.published([number]) for number in numbers):
            self.notes += [Note(self._source(file), problem) for problem in problems]

    @contextmanager
    def reading(self, file: TranscriptFile, numbers: Iterable[int]) -> Iterator[None]:
        """A file that cannot be read is a result, and ends the block."""
        try:
            yield
        except NotATranscript as error:  # Scanners write XML of their own beside each image.
            self.note(file, numbers, str(error))
        except (OSError, TranscriptError) as error:
            if self.published(numbers):
                self.failures.append(Failure(self._source(file), str(error)))
            self.has_more = True

    def read(self, file: TranscriptFile, names: ScanNames | None = None) -> tuple[str, Transcript]:
        """With its content hash. Without `names` for its markers, it is the whole of one page."""
        path, store = self.run.project.raw / file.path, self.run.store
        content = file_digest(path)
        key = fingerprint(REVISION, names and names.key, content)
        known = store.get("transcript", file.path, tuple[str, Transcript])
        if not known or known[0] != key:
            known = key, read_transcript(path, whole=names is None, names=names)
            store.put("transcript", file.path, known)
        return content, known[1]

    def _source(self, file: TranscriptFile) -> str:
        return self.run.project.relative(Path(file.path))
