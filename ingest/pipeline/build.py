"""The way into a build: take the lock, and stop there if nothing has changed."""

from contextlib import ExitStack

from ingest.errors import cannot_write
from ingest.pipeline import stamp
from ingest.pipeline.locking import locked
from ingest.pipeline.options import Options
from ingest.project import Project
from ingest.report import store
from ingest.report.model import Report
from ingest.scans.walk import walk


def build(project: Project, options: Options) -> Report:
    project.check()
    try:
        with ExitStack() as held:
            listing = None
            if project.state.is_dir():
                held.enter_context(locked(project))
                listing = walk(project)
                if stamp.is_current(project, listing) and (report := store.repeat(project)):
                    return report
            from ingest.pipeline import stages  # A build with nothing to do never loads them.

            return stages.run(project, options, listing)
    except OSError as error:
        raise cannot_write(error, project.root) from None
