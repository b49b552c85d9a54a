import threading
import webbrowser
from pathlib import Path

import click

from ingest.cli import parameters
from ingest.editing.pinning import last_folders


@click.command()
@parameters.project
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def review(project: Path, port: int, no_browser: bool) -> None:
    """Open the report in a browser, where a key press writes a pin."""
    from ingest.editing.review.server import serving
    from ingest.editing.review.session import Session

    folders = last_folders(project)
    click.echo("Bringing the build up to date…", err=True)
    session = Session(folders)
    try:
        with serving(session, port) as address:
            click.echo(address)
            click.echo("Review at this address. Press Ctrl-C here when you are done.", err=True)
            if not no_browser:
                # Some browsers return only when they are closed.
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            while True:
                session.catch_up(wait=0.5)  # Windows notices Ctrl-C only between waits.
    finally:
        if session.is_behind or session.problem:
            click.echo("Your pins are saved. Run `ingest build` to apply the last ones.", err=True)
