import os
import sys
from contextlib import closing
from pathlib import Path

import click

from ingest.cli import parameters
from ingest.errors import IngestError, Status
from ingest.report.whole import last_build
from ingest.wording import counted, plain

KEY_VARIABLE = "INGEST_CONFIRM_KEY"


@click.command(epilog=f"The endpoint's key, if it needs one, is read from {KEY_VARIABLE}.")
@parameters.project
@click.option("--endpoint", required=True, metavar="URL", help="An OpenAI-compatible base address.")
@click.option("--model", required=True, help="A vision model that the endpoint serves.")
@click.option("--limit", type=click.IntRange(1), help="Send at most this many pages.")
@click.option("--jobs", type=click.IntRange(1, 64), default=4, help="Pages at a time (4).")
@click.option("--timeout", type=click.FloatRange(0.1), default=90, help="Seconds to wait (90).")
@click.option("--yes", is_flag=True, help="Send without asking first.")
def confirm(
    project: Path,
    endpoint: str,
    model: str,
    limit: int | None,
    jobs: int,
    timeout: float,
    yes: bool,
) -> None:
    """Ask a vision model about the unsure pages, and pin them."""
    from ingest.editing.confirm import asking
    from ingest.editing.confirm.endpoint import Endpoint
    from ingest.editing.pinning import current_scans

    service = Endpoint(endpoint, model, os.environ.get(KEY_VARIABLE, "").strip(), timeout, jobs)
    folders, report = last_build(project)
    scans = current_scans(folders)
    pages = asking.open_pages(folders, report, scans)[:limit]
    if not pages:
        click.echo("No page is unsure, so nothing was sent.")
        return
    click.echo(
        f"{counted(len(pages), 'unsure page')} will be sent to {service.host}, "
        f"each twice, at up to {asking.SIDE} pixels.",
        err=True,
    )
    if not (yes or (sys.stdin.isatty() and click.confirm("Send?", err=True))):
        raise IngestError("Nothing was sent. To send without being asked, add --yes.")

    pinned = failed = 0
    with closing(service):
        for outcome in asking.confirm(folders, scans, pages, service, jobs):
            turn, doubt = outcome.verdict.turn, outcome.verdict.doubt
            result = f"not pinned: {doubt}" if turn is None else f"pinned at {turn}"
            click.echo(plain(f"{outcome.leaf.page.source}: {result}"))
            pinned, failed = pinned + (turn is not None), failed + outcome.failed
    click.echo(f"Pinned {pinned} of {len(pages)}." + " Run `ingest build` to apply." * bool(pinned))
    sys.exit(Status.FAILURES if failed else Status.DONE)
