"""`python -m benchmarks.geometry [tilts] [spreads] [blanks]`"""

from pathlib import Path

import click
import cv2

from benchmarks.geometry import blanks, spreads, tilts
from benchmarks.geometry.corpus import list_pages, sample

PARTS = ("tilts", "spreads", "blanks")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option(
    "--corpus",
    default="../shared/corpus",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@click.option("--count", default=200, help="Pages to tilt, and to compose frames from.")
@click.option("--tuning", is_flag=True, help="Use the collections that thresholds are set on.")
def main(parts: tuple[str, ...], corpus: Path, count: int, tuning: bool) -> None:
    """Measure straightening, splitting and blank pages on collections not used for tuning."""
    cv2.setNumThreads(1)
    pages = list_pages(corpus, tuning)
    click.echo(f"{len(pages)} pages from {len({page.collection for page in pages})} collections")
    written = [page for page in pages if page.kind != "picture" and page.blank != "both"]
    reports = {
        "tilts": tilts.report(sample(written, count)),
        "spreads": spreads.report(pages, count),
        "blanks": blanks.report(pages, count),
    }
    for part in parts or PARTS:
        click.echo("\n" + "\n".join(reports[part]))


main()
