"""`python -m benchmarks.likeness`: how well a likeness tells the `check` pages apart."""

import csv
from collections import Counter
from itertools import groupby, pairwise
from pathlib import Path

import click
import cv2
import numpy as np
from PIL import Image

from orientation.likeness import lies_alike, likeness_of, resemblance


def as_jpeg(tones: np.ndarray, quality: int) -> np.ndarray:
    encoded = cv2.imencode(".jpg", tones.clip(0, 255).astype(np.uint8), [1, quality])[1]
    return cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE)


def saved_again(page: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    scale = chance.uniform(0.6, 1)
    smaller = cv2.resize(page, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return as_jpeg(smaller * chance.uniform(0.85, 1.03), int(chance.integers(50, 90)))


def scanned_again(page: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    size = np.array(page.shape[::-1])
    move = cv2.getRotationMatrix2D(size / 2, chance.uniform(-1, 1), chance.uniform(0.98, 1.02))
    move[:, 2] += chance.uniform(-0.02, 0.02, 2) * size
    moved = cv2.warpAffine(page, move, size, borderMode=cv2.BORDER_REPLICATE)
    lit = 255 * (moved / 255) ** chance.uniform(0.8, 1.25)
    return as_jpeg(lit + chance.normal(0, 3, page.shape), 80)


@click.command()
@click.option("--shared", default="../shared", type=click.Path(exists=True, path_type=Path))
def main(shared: Path) -> None:
    chance, hits, trials = np.random.default_rng(0), Counter(), Counter()

    def count(name: str, hit: object) -> None:
        hits[name] += bool(hit)
        trials[name] += 1

    for folder in (shared / "corpus", shared / "material"):
        with (folder / "pages.csv").open(encoding="utf-8") as file:
            rows = [row for row in csv.DictReader(file) if row["split"] == "check"]
        for _, collection in groupby(rows, lambda row: row["collection"]):
            likenesses = []
            for row in collection:
                page = np.asarray(Image.open(folder / row["file"]).convert("L"))
                likenesses.append(old := likeness_of(page))
                count(
                    "saved again, recognised",
                    resemblance(old, likeness_of(saved_again(page, chance))),
                )
                rescan = scanned_again(page, chance)
                for quarters in range(4):
                    name = "rescan turned" if quarters else "rescan the same way up"
                    count(
                        f"{name}, lies alike",
                        lies_alike(old, likeness_of(np.rot90(rescan, quarters))),
                    )
            for pair in pairwise(likenesses):
                count("neighbour, taken for it", resemblance(*pair))
    for name, total in trials.items():
        click.echo(f"{name}: {hits[name]} of {total}")


if __name__ == "__main__":
    main()
