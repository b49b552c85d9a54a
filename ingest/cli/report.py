from pathlib import Path

import click
import msgspec

from ingest.cli import parameters
from ingest.report.model import Report
from ingest.report.terminal import as_text
from ingest.report.whole import last_build


@click.command()
@parameters.project
@parameters.as_json
def report(project: Path, as_json: bool) -> None:
    """Print the last build's report again."""
    show(last_build(project)[1], as_json)


def show(report: Report, as_json: bool) -> None:
    click.echo(msgspec.json.encode(report) if as_json else as_text(report))
