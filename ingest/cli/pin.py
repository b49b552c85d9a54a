from difflib import unified_diff
from pathlib import Path

import click

from editorial import Edit
from ingest.cli import parameters
from ingest.editing.pinning import current_scans, drafting, last_folders
from ingest.errors import IngestError
from ingest.project import Project
from ingest.wording import plain


@click.command()
@parameters.project
@click.option("--document", required=True, metavar="ID", help="The document, as the report has it.")
@click.option("--page", required=True, help='A file name, a number, "20-31" or "40-60 even".')
@click.option("--turn", metavar="T", help="Clockwise degrees to upright: 0, 90, 180 or 270.")
@click.option("--why", default="", help="Kept as the pin's comment.")
@click.option("--remove", is_flag=True, help="Take the pin out.")
def pin(project: Path, document: str, page: str, turn: str | None, why: str, remove: bool) -> None:
    """Add, change or remove a pin in editorial.toml."""
    if remove == (turn is not None):
        raise click.UsageError("Give either --turn or --remove.")
    try:
        folders = last_folders(project)
    except IngestError:
        folders = Project.at(project)
    spared: list[int] = []
    with drafting(folders, current_scans(folders), document) as draft:
        if not remove:
            spared = draft.pin(page, turn, why)
        elif not draft.unpin(page):
            raise IngestError(
                f'{folders.editorial}: "{page}" has no pin of its own. To remove a range, give it '
                "as it is written there. To take one page out of a range, pin that page."
            )
        changes = _changed_lines(draft.save())
    for line in changes:
        click.echo(plain(line))
    if spared:
        click.echo(f"Pages whose own pin beats this range: {', '.join(map(str, spared))}.")
    click.echo("Run `ingest build` to apply it." if changes else "It is pinned so already.")


def _changed_lines(edit: Edit) -> list[str]:
    lines = list(unified_diff(edit.before.splitlines(), edit.after.splitlines(), n=0))[2:]
    return [f"{line[0]} {line[1:]}" for line in lines if line[0] != "@" and line[1:]]
