"""The stage in which workers make the missing files. Each arrives once all its pages are staged."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ingest.document.page import Page, content_key
from ingest.errors import ScanError
from ingest.export.folder import ExportFolder
from ingest.export.order import Format, Made, Order
from ingest.export.pdfs import bind
from ingest.export.plates import Errors, Plate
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
    _made: dict[Plate, Made] = field(default_factory=dict)

    def write(self, files: Sequence[Wanted]) -> Iterator[str]:
        """Yields the path of each as it is written."""
        homes, awaited = dict[Plate, Wanted](), dict.fromkeys(files, 0)
        for file in files:
            for plate in (plate for plate in file.shown if not self._is_staged(plate)):
                homes[plate] = file
                awaited[file] += 1
            if not awaited[file]:
                yield from self._deliver(file)
        for plate in self._stage(list(homes)):
            awaited[homes[plate]] -= 1
            if not awaited[homes[plate]]:
                yield from self._deliver(homes[plate])

    def _is_staged(self, plate: Plate) -> bool:
        path = self.folder.staging / plate.staged_name(self.kind)
        made = self.run.store.get("exported", plate.key(self.kind), Made) if path.exists() else None
        if made and made.digest == file_digest(path):
            self._made[plate] = made
        return plate in self._made

    def _stage(self, plates: Sequence[Plate]) -> Iterator[Plate]:
        """Yields each once it is made or has failed. Halves share one decoding."""
        of_page = defaultdict(list)
        for plate in plates:
            of_page[plate.page].append(plate)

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
                for plate, made in zip(of_page[page], outcome, strict=True):
                    self._made[plate] = made
                    self.run.store.put("exported", plate.key(self.kind), made)
            yield from of_page[page]

    def _deliver(self, file: Wanted) -> Iterator[str]:
        sound = [plate for plate in file.plates if plate.is_blank or plate in self._made]
        if len(sound) < len(file.plates):  # Without its key, the next export tries again.
            file = replace(file, key=f"{file.key}-incomplete", plates=sound)
        if not file.shown:
            return
        if self.kind == "pdf":
            bind(self.run, self.site, self.folder, file, self._made)
        else:
            [plate] = file.plates
            staged, made = self.folder.staging / plate.staged_name(self.kind), self._made[plate]
            self.folder.add(file.path, staged, file.recorded(made.digest), self._frame(plate))
        yield file.path

    def _frame(self, plate: Plate) -> Frame:
        page, made = plate.page, self._made[plate]
        likeness = self.run.store.get("likeness", content_key(page.scan, page.index), str) or ""
        own = plate.treatment.half, made.size, made.transform, likeness
        return Frame(page.source, page.scan.digest, page.index, *own)
