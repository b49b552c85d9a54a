"""`python -m benchmarks.geometry [flips] [tilts] [spreads] [crops] [blanks] [cost]`"""

from pathlib import Path

import click
import cv2

from benchmarks.geometry import blanks, cost, crops, flips, spreads, tilts
from benchmarks.geometry.corpus import list_material, list_pages, sample

PARTS = ("flips", "tilts", "spreads", "crops", "blanks", "cost")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option(
    "--shared",
    default="../shared",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder that holds corpus/, material/ and frames/.",
)
@click.option("--count", default=200, help="Pages to tilt, and to compose frames from.")
@click.option("--tuning", is_flag=True, help="Use the collections that thresholds are set on.")
def main(parts: tuple[str, ...], shared: Path, count: int, tuning: bool) -> None:
    """Measure each treatment on collections that were not used for tuning."""
    cv2.setNumThreads(1)
    pages = list_pages(shared / "corpus", tuning)
    material = list_material(shared / "material", tuning)
    click.echo(f"{len(pages)} pages of the corpus, and {len(material)} of other material")
    written = [page for page in pages if page.kind != "picture" and page.blank != "both"]
    reports = {
        "flips": flips.report(pages, material),
        "tilts": tilts.report(sample(written, count)),
        "spreads": spreads.report(pages, material, count),
        "crops": crops.report(pages, material, count),
        "blanks": blanks.report(pages, material, count),
        "cost": cost.report(shared / "frames"),
    }
    for part in parts or PARTS:
        click.echo("\n" + "\n".join(reports[part]))


main()
