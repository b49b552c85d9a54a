"""A build, stage by stage. Documents that have not changed take no part in the middle ones."""

from ingest.discover.archive import discover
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
    project.check()
    try:
        with locked(project):
            return running(project, options, _stages, writes=True)
    except OSError as error:
        raise cannot_write(error, project.root) from None


def _stages(run: Run) -> Report:
    archive = discover(run)
    plan = make_plan(run, archive)  # Every mistake of the user's shows here.

    work = Work(run, plan)
    work.read()
    documents = [settle(run.store, document) for document in plan.changed]
    work.derive(documents)

    lock = write_lock(run, plan.guard)  # The first write outside .ingest/.
    results = {
        document.plan.id: publish(run, plan, work, document, lock[document.plan.id])
        for document in documents
    }
    return finish(run, plan, work, results)
