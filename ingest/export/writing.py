"""The stage in which workers make the missing files. Each arrives once all its pages are staged."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ingest.document.page import Page, content_key
from ingest.errors import ScanError
from ingest.export.folder import ExportFolder
from ingest.export.order import Format, Made, Order
from ingest.export.pdfs import bind
from ingest.export.pieces import Errors, Piece
from ingest.export.record import Frame
from ingest.export.wanted import Wanted
from ingest.files import file_digest
from ingest.run import Run
from ingest.workers.job import Job
from site_build.site import Site


@dataclass(slots=True)
class Writing:
    run: Run
    site: Site
    folder: ExportFolder
    kind: Format
    errors: Errors
    encoded: int = 0
    """How many pages and halves the workers saved."""
    _made: dict[Piece, Made] = field(default_factory=dict)

    def write(self, files: Sequence[Wanted]) -> Iterator[str]:
        """Yields the path of each as it is written."""
        homes, awaited = dict[Piece, Wanted](), dict.fromkeys(files, 0)
        for file in files:
            for piece in (piece for piece in file.shown if not self._is_staged(piece)):
                homes[piece] = file
                awaited[file] += 1
            if not awaited[file]:
                yield from self._deliver(file)
        for piece in self._stage(list(homes)):
            awaited[homes[piece]] -= 1
            if not awaited[homes[piece]]:
                yield from self._deliver(homes[piece])

    def _is_staged(self, piece: Piece) -> bool:
        path = self.folder.staging / piece.staged_name(self.kind)
        made = self.run.store.get("exported", piece.key(self.kind), Made) if path.exists() else None
        if made and made.digest == file_digest(path):
            self._made[piece] = made
        return piece in self._made

    def _stage(self, pieces: Sequence[Piece]) -> Iterator[Piece]:
        """Yields each once it is made or has failed. Halves share one decoding."""
        of_page = defaultdict(list)
        for piece in pieces:
            of_page[piece.page].append(piece)

        def job(page: Page) -> Job:
            scan, staging = page.jobs.page(page.scan, page.index), self.folder.staging
            files = [(own.treatment, staging / own.staged_name(self.kind)) for own in of_page[page]]
            order = Order(scan, page.scan.signature, self.kind, files)
            return page.jobs.decoding(scan, "ingest.export.making:make", order)

        outcome: list[Made] | ScanError
        for page, outcome in self.run.perform("Exporting pages", list(of_page), job):
            if isinstance(outcome, ScanError):
                self.errors[page] = outcome
            else:
                self.encoded += len(outcome)
                for piece, made in zip(of_page[page], outcome, strict=True):
                    self._made[piece] = made
                    self.run.store.put("exported", piece.key(self.kind), made)
            yield from of_page[page]

    def _deliver(self, file: Wanted) -> Iterator[str]:
        sound = [piece for piece in file.pieces if piece.is_blank or piece in self._made]
        if len(sound) < len(file.pieces):  # Without its key, the next export tries again.
            file = replace(file, key=f"{file.key}-incomplete", pieces=sound)
        if not file.shown:
            return
        if self.kind == "pdf":
            bind(self.run, self.site, self.folder, file, self._made)
        else:
            [piece] = file.pieces
            staged, made = self.folder.staging / piece.staged_name(self.kind), self._made[piece]
            self.folder.add(file.path, staged, file.recorded(made.digest), self._frame(piece))
        yield file.path

    def _frame(self, piece: Piece) -> Frame:
        page, made = piece.page, self._made[piece]
        likeness = self.run.store.get("likeness", content_key(page.scan, page.index), str) or ""
        own = piece.treatment.half, made.size, made.transform, likeness
        return Frame(page.source, page.scan.digest, page.index, *own)
