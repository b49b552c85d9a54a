import json
import sys
from pathlib import Path

import click

from ingest.cli import parameters
from ingest.detection import Detection, detect_files
from ingest.errors import Status
from ingest.report.model import Failure
from ingest.wording import plain
from ingest.workers.page_task import Reader
from orientation import model_id
from orientation.reading import Profile, Writing


@click.command()
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, readable=False)
)
@parameters.as_json
@click.option("--profile", type=click.Choice(["conservative", "balanced"]), default="conservative")
@click.option("--writing", type=click.Choice(["horizontal", "vertical"]), default="horizontal")
@click.option("--model", type=parameters.FOLDER, help="A folder written by `ingest train`.")
@parameters.jobs
def detect(
    files: tuple[str, ...],
    as_json: bool,
    profile: Profile,
    writing: Writing,
    model: Path | None,
    jobs: int | None,
) -> None:
    """Say which way up each page is, on its own evidence. Nothing is written."""
    status = Status.DONE
    for found in detect_files(files, Reader(profile, writing, model, model_id(model)), jobs):
        if isinstance(found, Failure):
            click.echo(plain(f"{found.source}: {found.error}"), err=True)
            status = Status.FAILURES
        else:
            click.echo(_as_json(found) if as_json else _as_text(found))
    sys.exit(status)


def _as_json(found: Detection) -> str:
    reading = found.reading
    fields = {"source": found.source, "turn": reading.turn, "sure": reading.sure}
    return json.dumps(fields | {"state": reading.state, "score": reading.score, "skew": found.skew})


def _as_text(found: Detection) -> str:
    reading = found.reading
    doubt = f" ({reading.doubt})" if reading.doubt else ""
    return plain(
        f"{found.source}: turn {reading.turn}, {reading.state}{doubt}, "
        f"score {reading.score:.2f}, skew {found.skew:.1f}°"
    )
