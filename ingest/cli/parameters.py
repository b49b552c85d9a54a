"""Arguments and options that several commands take."""

from pathlib import Path

import click

FOLDER = click.Path(file_okay=False, path_type=Path)

project = click.argument(
    "project", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
raw = click.option("--raw", type=FOLDER, help="The scans.  [default: PROJECT/raw]")
jobs = click.option(
    "--jobs", "-j", type=click.IntRange(1), help="Worker processes.  [default: one for each core]"
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
