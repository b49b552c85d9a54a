import sys
from dataclasses import replace
from pathlib import Path

import click

from ingest import progress
from ingest.cli import parameters
from ingest.editing.pinning import last_folders
from ingest.errors import IngestError, Status
from ingest.export import exporting
from ingest.export.order import SUFFIXES, Format
from ingest.project import Project
from ingest.run import Options
from ingest.wording import counted, listed, plain


@click.command()
@parameters.project
@click.option("--to", required=True, type=parameters.FOLDER, help="The folder to export to.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(list(SUFFIXES), case_sensitive=False),
    default="tiff",
    show_default=True,
    help="A file for each page or, with pdf, for each document.",
)
@click.option("--document", metavar="ID", help="Only this document, as the report has it.")
@parameters.raw
@parameters.jobs
def export(
    project: Path, to: Path, kind: Format, document: str | None, raw: Path | None, jobs: int | None
) -> None:
    """Write the published pages upright and at full size, as for a recogniser."""
    try:
        last = last_folders(project)
    except IngestError:
        last = Project.at(project)
    replace(last, export=to.resolve()).check()
    folders = replace(Project.at(project, raw or last.raw, last.out), export=to.resolve())
    done = exporting.export(folders, Options(jobs, progress=progress.shown), kind, document)
    for failure in done.failures:
        click.echo(plain(f"{failure.source}: {failure.error}"), err=True)
    if done.removed:
        click.echo(plain(f"Removed as withheld, gone or outdated: {listed(done.removed)}."))
    if done.written or done.unchanged or done.failures:
        click.echo(
            plain(f"Wrote {counted(len(done.written), 'file')} to {to}")
            + f", and left {done.unchanged:,} unchanged" * bool(done.unchanged)
            + "."
        )
    else:
        click.echo("There is no published page to export.")
    sys.exit(Status.FAILURES if done.failures else Status.DONE)
