"""A build, stage by stage. Documents that have not changed take no part in the middle ones."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from editorial import Editorial
from ingest.discover.archive import Archive, discover
from ingest.document.pictures import write_lock
from ingest.document.plan import make_plan
from ingest.document.settle import settle
from ingest.document.work import Work
from ingest.errors import cannot_write
from ingest.project import Project
from ingest.publish.documents import publish
from ingest.publish.shared import finish
from ingest.report.model import Report
from ingest.run import Options, Run, running
from ingest.state.locking import locked


def build(project: Project, options: Options) -> Report:
    with built(project, options) as (report, _, _):
        return report


@contextmanager
def built(project: Project, options: Options) -> Iterator[tuple[Report, Archive, Editorial]]:
    """The report and what it was made from. No other build starts until the block ends."""
    project.check()
    try:
        with locked(project):
            yield running(project, options, _stages, writes=True)
    except OSError as error:
        raise cannot_write(error, project.root) from None


def _stages(run: Run) -> tuple[Report, Archive, Editorial]:
    archive = discover(run)
    plan = make_plan(run, archive)  # Every mistake of the user's shows here.

    work = Work(run, plan)
    work.read()
    documents = deque(settle(run.store, document) for document in plan.changed)
    work.derive(documents)

    lock = write_lock(run, plan.guard)  # The first write outside .ingest/.
    results = {}
    plan.changed.clear()
    while documents:  # Each is let go as its result takes its place in memory.
        name = documents[0].plan.id
        results[name] = publish(run, plan, work, documents.popleft(), lock[name])
    return finish(run, plan, work, results), archive, run.settings
