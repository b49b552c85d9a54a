"""The picture on which an editor judges a page: its whole frame, not turned, cut or levelled."""

from contextlib import suppress

from ingest.editing.review.built import Built
from ingest.errors import IngestError
from ingest.project import Project
from ingest.report.html.leaves import Leaf
from ingest.workers.page_task import DecodedPage, PageJobs, Reader
from ingest.workers.processes import Processes

Flips = tuple[bool, bool]
"""Whether to mirror it, and whether to invert it."""


class Pictures:
    """The image libraries are imported late, so that the report opens without them."""

    def __init__(self, project: Project) -> None:
        self._project, self._workers = project, Processes()

    def close(self) -> None:
        self._workers.stop()

    def thumb(self, leaf: Leaf) -> bytes:
        from ingest.editing.as_scanned import as_scanned

        return as_scanned(self._project, leaf, "thumb").jpeg()

    def frame(self, built: Built, leaf: Leaf, flips: Flips) -> bytes:
        """From its derivative if that shows it all, which is quicker than from a master."""
        from ingest.editing.as_scanned import as_scanned

        scan, index = built.scan(leaf.page.document, leaf.page.name)
        if leaf.is_whole_frame and not any(flips):
            with suppress(IngestError):  # A build may just be replacing it.
                shown = as_scanned(self._project, leaf, "large")
                if shown.made_from == (scan.digest, index):
                    return shown.jpeg()
        build = built.settings.build
        unused = Reader(build.profile, "horizontal", None, "")
        jobs = PageJobs(self._project.raw, unused, build.timeout)
        result = self._workers.perform(jobs.job(scan, index, f"{__name__}:flipped", flips))
        if not isinstance(result, bytes):
            raise IngestError(f"{leaf.page.source}: {result}.")
        return result


def flipped(page: DecodedPage, flips: Flips) -> bytes:
    """On a worker."""
    from PIL import Image

    from ingest.derivatives.shaping import upright
    from ingest.derivatives.treatment import Treatment
    from ingest.editing.as_scanned import AsScanned

    pixels, _ = upright(page.picture, Treatment(*flips))
    return AsScanned(Image.fromarray(pixels), (page.page.header.digest, page.page.index)).jpeg()
