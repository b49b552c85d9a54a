import sys
from pathlib import Path

import click
import msgspec

from ingest import progress
from ingest.check import summary
from ingest.check.checking import Verdict, check_delivery
from ingest.cli import parameters
from ingest.errors import IngestError, Status, cannot_write
from ingest.files import write_atomically
from ingest.project import Project
from ingest.run import Options, Run, running
from ingest.state.locking import locked
from ingest.wording import plain


@click.command()
@parameters.project
@parameters.raw
@parameters.jobs
@parameters.as_json
@click.option(
    "--csv",
    type=click.Path(dir_okay=False, resolve_path=True, path_type=Path),
    help="Also write the findings to this file, for the bureau.",
)
def check(
    project: Path, raw: Path | None, jobs: int | None, as_json: bool, csv: Path | None
) -> None:
    """Look for faults in a delivery of scans. Nothing is published."""
    from ingest.check.page import write_page

    def stages(run: Run) -> tuple[Verdict, Path]:
        verdict = check_delivery(run)
        return verdict, write_page(run, verdict)

    folders = Project.at(project, raw)
    folders.check()
    if csv and (csv.is_relative_to(folders.raw) or csv.is_relative_to(folders.out)):
        raise IngestError(f"{csv} lies among the scans or in the site. Name a file elsewhere.")
    if csv and csv.is_file() and csv.stat().st_size and not summary.is_ours(csv.read_bytes()):
        raise IngestError(f"{csv} is there already, and is no list of findings. Name another file.")
    try:
        # The lock would take away a store that it made, and hours of work with it, on any error.
        folders.state.mkdir(exist_ok=True)
        with locked(folders):
            verdict, page = running(
                folders, Options(jobs, progress=progress.shown), stages, writes=True
            )
        if csv:
            write_atomically(csv, summary.as_csv(verdict.findings))
    except OSError as error:
        raise cannot_write(error, folders.root) from None
    if as_json:
        click.echo(msgspec.json.encode({"findings": verdict.findings}))
    else:
        click.echo(summary.as_text(verdict))
        if verdict.findings:
            click.echo(plain(f"Open {page} to see them."))
    sys.exit(Status.REVIEW if verdict.findings else Status.DONE)
