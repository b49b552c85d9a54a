import sys
from pathlib import Path

import click
import msgspec

from ingest import progress
from ingest.cli import parameters
from ingest.cli.report import show
from ingest.pipeline import build as pipeline
from ingest.pipeline.dry_run import dry_run
from ingest.project import Project
from ingest.run import Options
from ingest.wording import plain


@click.command()
@parameters.project
@parameters.raw
@click.option("--out", type=parameters.FOLDER, help="The site.  [default: PROJECT/site]")
@parameters.jobs
@click.option("--strict", is_flag=True, help="Exit with status 3 while pages await review.")
@click.option("--dry-run", is_flag=True, help="Say what would be redone and why; write nothing.")
@click.option("--accept-order", is_flag=True, help="Let entries stand for other scans now.")
@click.option("--accept-removal", is_flag=True, help="Let documents without scans leave the site.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the pages on this Dask scheduler.")
@parameters.as_json
def build(
    project: Path,
    raw: Path | None,
    out: Path | None,
    jobs: int | None,
    strict: bool,
    dry_run: bool,
    accept_order: bool,
    accept_removal: bool,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Build the site from the scans, redoing only what changed."""
    folders = Project.at(project, raw, out)
    options = Options(jobs, scheduler, accept_order, accept_removal, progress.shown)
    if dry_run:
        _dry_run(folders, options, as_json)
        return
    report = pipeline.build(folders, options)
    show(report, as_json)
    sys.exit(report.status(strict=strict))


def _dry_run(project: Project, options: Options, as_json: bool) -> None:
    steps = dry_run(project, options)
    if as_json:
        click.echo(msgspec.json.encode(steps))
        return
    for step in steps:
        click.echo(plain(f"Would {step.action} {step.subject}: {step.why}"))
    if not steps:
        click.echo("Nothing would be redone.")
