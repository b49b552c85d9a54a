"""One run of `ingest review`: it follows the project's files, and builds when they change."""

import threading
import time
from dataclasses import dataclass

from editorial import Clash, EditorialError
from ingest.editing.pinning import editing_lock
from ingest.editing.review import actions, edits
from ingest.editing.review.built import Built
from ingest.editing.review.states import PageState, page_states
from ingest.errors import IngestError
from ingest.files import digest, fingerprint, signature
from ingest.pipeline import build
from ingest.project import Project
from ingest.publish.ownership import CATALOGUE
from ingest.run import Options
from orientation import ModelError
from site_build.bundle import SiteError

_SECONDS_TO_RETRY = 5
"""What stopped a build may be mended in a file that is not watched, such as a transcript."""


@dataclass(frozen=True, slots=True)
class State:
    revision: str
    """Changes whenever a screen may have to."""
    building: bool
    problem: str


@dataclass(frozen=True, slots=True)
class Saved:
    edit: int | None
    """The number by which to undo it. None if the file said so already."""
    changed: int
    """How many pages it changed."""


class Session:
    """Requests edit on their own threads. Builds run on the one that calls `catch_up`."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.problem = ""
        """Why the last build stopped, if it did."""
        self._made: list[edits.Made] = []
        self._asked = self._builds = 0
        self._retry_at = 0.0
        self._wake = threading.Event()
        self._build()

    @property
    def is_behind(self) -> bool:
        return (self._inputs(), self._outputs()) != self._built_from

    def state(self) -> State:
        building = self.is_behind  # First, so that an idle state never has an older revision.
        revision = fingerprint(self._builds, self._inputs())
        return State(revision, building, "" if building else self.problem)

    def catch_up(self, wait: float) -> None:
        """Build once for all changes so far, waiting up to `wait` seconds for there to be one."""
        self._wake.wait(wait)
        self._wake.clear()
        if not (self.is_behind or (self.problem and time.monotonic() > self._retry_at)):
            return
        inputs = self._inputs()
        try:
            self._build()
        except (IngestError, EditorialError, ModelError, SiteError, OSError) as error:
            self.problem, self._retry_at = str(error), time.monotonic() + _SECONDS_TO_RETRY
            self._built_from = inputs, self._outputs()

    def pages(self, document: str) -> list[PageState]:
        built = self.built
        if document not in built.documents:
            return []
        draft, now = edits.current(built, document)
        return list(page_states(now, built.leaves[document], draft.notes()))

    def edit(self, action: actions.Request) -> Saved:
        with editing_lock(self.project):
            try:
                made = edits.make(self.built, action)
            except edits.ScansChanged:
                self._asked += 1
                raise
            finally:
                self._wake.set()
            if made.edit.after == made.edit.before:
                return Saved(None, 0)
            self._made.append(made)
            return Saved(len(self._made) - 1, len(made.pictures))

    def undo(self, number: int) -> None:
        if number not in range(len(self._made)):
            raise Clash("There is nothing to undo.")
        with editing_lock(self.project):
            edits.take_back(self.built, self._made[number])
        self._wake.set()

    def _build(self) -> None:
        inputs = self._inputs()
        with build.built(self.project, Options()) as result:
            self.built, self.problem = Built.of(self.project, *result), ""
            self._builds += 1
            self._built_from = inputs, self._outputs()

    def _inputs(self) -> object:
        """With the text, since two saves in one tick of the clock can share a signature."""
        path = self.project.editorial
        try:
            return self._asked, signature(path), digest(path.read_bytes())
        except OSError:
            return self._asked, signature(path)

    def _outputs(self) -> object:
        """Another build or a check changes one of these, unless it found nothing new."""
        project = self.project
        paths = project.editorial_lock, project.out / CATALOGUE, project.report
        return list(map(signature, paths))
