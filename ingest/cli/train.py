import sys
from pathlib import Path

import click

from ingest.cli import parameters
from ingest.errors import Status
from ingest.progress import shown
from ingest.project import Project
from ingest.wording import plain

_ROWS = {
    "sure_and_wrong": "Sure and wrong",
    "wrong": "Likeliest turn wrong",
    "not_sure": "Not sure",
}


@click.command()
@parameters.project
@parameters.raw
@click.option(
    "--page-model",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
    help="A whole-page ONNX classifier to add as a voter, such as PP-LCNet_x1_0_doc_ori.",
)
@parameters.jobs
def train(project: Path, raw: Path | None, page_model: Path | None, jobs: int | None) -> None:
    """Refit the detector to this archive's pinned pages."""
    from ingest.run import Options, running
    from ingest.training import train  # `ingest --help` should not wait for scikit-learn.

    folders = Project.at(project, raw)
    folders.check()
    result = running(folders, Options(jobs, progress=shown), lambda run: train(run, page_model))
    for failure in result.failures:
        click.echo(plain(f"{failure.source}: {failure.error}"), err=True)
    click.echo(
        f"{result.after.pages} pinned pages with writing in {result.documents} documents, "
        "each judged by a refit that left its document out.\n"
    )
    click.echo(f"{'':22}before   after")
    for field, label in _ROWS.items():
        click.echo(f"{label:22}{getattr(result.before, field):6}{getattr(result.after, field):8}")
    click.echo()
    if result.saved:
        click.echo(plain(f"Saved the new model in {folders.model}. Commit it, and build again."))
    else:
        click.echo("The new model is no better, so the old one stays.")
    sys.exit(Status.FAILURES if result.failures else Status.DONE)
