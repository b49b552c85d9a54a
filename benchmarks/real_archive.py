"""`python -m benchmarks.real_archive`: builds about 450 real pages whose turns are known."""

import csv
import itertools
import json
import random
import shutil
from collections import defaultdict
from pathlib import Path

import click
from PIL import Image

import ingest
from tests.ingest.archives import needing, save

FOLDER = click.Path(file_okay=False, path_type=Path)


def check_pages(corpus: Path) -> list[list[Path]]:
    """The `check` split by collection, the largest first."""
    collections = defaultdict(list)
    with (corpus / "pages.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row["split"] == "check":
                collections[row["collection"]].append(corpus / row["file"])
    return sorted(collections.values(), key=len, reverse=True)


def make(shared: Path, project: Path) -> dict[str, int]:
    """Write the archive. Returns each page's right turn by its source."""
    first, second, third, *others = check_pages(shared / "corpus")
    chance, truth = random.Random(0), {}

    def frame(source: str, page: Path, turn: int, tag: int | None = None) -> None:
        save(project, source, needing(turn, Image.open(page).convert("RGB")), tag, quality=85)
        truth[source] = 0 if tag else turn

    tagged = chance.sample(range(65), 21)
    for number, page in enumerate(first + others[0][:5]):
        frame(f"left-reel/{number:04}.jpg", page, 90, 6 if number in tagged else None)
    for number, page in enumerate(second):
        frame(f"right-reel/{number:04}.jpg", page, 270)
    for at, pages in enumerate([third, *others, second]):
        for number, page in enumerate(pages):
            frame(f"volume-{at}/{number:04}.jpg", page, 0)

    sheets = list(itertools.chain(third[:30], others[1][:20], others[2][:14]))
    inverted = chance.sample(range(len(sheets)), 4)
    turns = [180 * (number in inverted) for number in range(len(sheets))]
    cover, *rest = (
        needing(t, Image.open(p).convert("RGB")) for t, p in zip(turns, sheets, strict=True)
    )
    cover.save(project / "raw/bundle.pdf", save_all=True, append_images=rest, resolution=200)
    truth |= {f"bundle.pdf#{number}": turn for number, turn in enumerate(turns, 1)}

    for path in (shared / "frames").glob("*.jpg"):
        shutil.copy(path, project / "raw")
        truth[path.name] = 0
    return truth


@click.command()
@click.option("--shared", default="../shared", type=FOLDER, help="Holds corpus/ and frames/.")
@click.option("--project", default="build/real-archive", type=FOLDER)
def main(shared: Path, project: Path) -> None:
    """Exits with 1 if a page is turned wrongly or more than 2% are unsure."""
    if not (project / "truth.json").exists():
        truth = make(shared, project)
        (project / "truth.json").write_text(json.dumps(truth))
    truth = json.loads((project / "truth.json").read_text())
    report = ingest.build(project)
    wrong = [page for page in report.pages if page.turn != truth[page.source]]
    unsure = [page for page in report.pages if page.unsure]
    for page in dict.fromkeys(page.source for page in wrong + unsure):
        found = next(each for each in report.pages if each.source == page)
        click.echo(f"{page}: turn {found.turn}, rightly {truth[page]}; {found.reason}")
    share = len(unsure) / len(truth)
    click.echo(
        f"{len(report.pages)} of {len(truth)} pages built: {len(wrong)} at a wrong turn, "
        f"{len(unsure)} unsure ({share:.1%})"
    )
    raise SystemExit(bool(wrong or report.failures or share > 0.02))


if __name__ == "__main__":
    main()
