"""`python -m benchmarks.check`: plants faults in real collections, and runs `ingest check`."""

import csv
import json
import shutil
import subprocess
from collections import Counter
from itertools import groupby, product
from pathlib import Path

import click
import numpy as np
from PIL import Image

from benchmarks.check.planting import ILLEGIBLE, filled_in, retaken, showing_through, worn
from benchmarks.speed.timing import INGEST

JUDGED = {"retake", "blur", "exposure"}
PRINTED = {"print", "table", "music"}
EVERY = 5


def collections(shared: Path, split: str) -> dict[str, list[dict]]:
    rows = []
    for folder in (shared / "corpus", shared / "material"):
        with (folder / "pages.csv").open(encoding="utf-8") as file:
            rows += [row | {"path": folder / row["file"]} for row in csv.DictReader(file)]
    chosen = (row for row in rows if row["split"] == split)
    groups = groupby(chosen, lambda row: f"{row['path'].parents[2].name}-{row['collection']}")
    return {name: list(own) for name, own in groups}


def save(project: Path, source: str, page: np.ndarray) -> None:
    (project / "raw" / source).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(page).save(project / "raw" / source, quality=88)


def findings(project: Path) -> list[dict]:
    done = subprocess.run([*INGEST, "check", project, "--json"], capture_output=True)
    assert done.returncode in (0, 3), done.stderr.decode()
    return json.loads(done.stdout)["findings"]


@click.command()
@click.option("--shared", default="../shared", type=click.Path(exists=True, path_type=Path))
@click.option("--work", default="build/check", type=click.Path(path_type=Path))
@click.option("--split", default="check", help="The bars were set on `fit`.")
@click.option("--seed", default=1)
def main(shared: Path, work: Path, split: str, seed: int) -> None:
    shutil.rmtree(work, ignore_errors=True)
    chance, documents, pages = np.random.default_rng(seed), collections(shared, split), {}
    for name, rows in documents.items():
        for number, row in enumerate(rows, 1):
            row["source"] = f"{name}/{number:04}.jpg"
            save(work, row["source"], np.asarray(Image.open(row["path"]).convert("L")))
            pages[row["source"]] = row
    false = [each for each in findings(work) if each["kind"] in JUDGED | {"mirrored", "resolution"}]
    click.echo(f"{len(pages)} sound pages: {dict(Counter(each['kind'] for each in false))}")
    for each in false:
        click.echo(f"  {each['source']}: {each['message']}")

    def grey(row: dict) -> np.ndarray:
        return np.asarray(Image.open(work / "raw" / row["source"]))

    def trial(name: str, offset: int, make, kinds: set[str], wanted, letters: str = "a") -> None:
        """Adds frames after every fifth page, and counts the last ones that get such a finding."""
        rows = (row for own in documents.values() if own[2:] for row in own[offset::EVERY])
        stems = {row["source"].removesuffix(".jpg"): row for row in rows if wanted(row)}
        for stem, letter in product(stems, letters):
            save(work, f"{stem}{letter}.jpg", make(stems[stem]))
        found = {each["source"] for each in findings(work) if each["kind"] in kinds}
        count = sum(f"{stem}{letters[-1]}.jpg" in found for stem in stems)
        click.echo(f"{name}: {count} of {len(stems)} get {sorted(kinds)}")
        for stem, letter in product(stems, letters):
            (work / f"raw/{stem}{letter}.jpg").unlink()

    def is_marked(row: dict) -> bool:
        return row["kind"] not in ("blank", "marked") and row.get("content") != "none"

    for offset in (0, 2, 4):
        trial("retakes", offset, lambda row: retaken(grey(row), chance), {"retake"}, is_marked)
    trial("worn", 1, lambda row: retaken(worn(grey(row), chance), chance), {"retake"}, is_marked)
    for offset, (name, spoil) in enumerate(ILLEGIBLE.items()):
        trial(
            name, offset, lambda row, f=spoil: f(grey(row), chance), JUDGED - {"retake"}, is_marked
        )

    blanks = [row for row in pages.values() if row["kind"] == "blank"]
    hands = [row for row in pages.values() if row["kind"] == "handwritten"]

    def blank(row: dict) -> np.ndarray:
        """In the tone of the paper beside it."""
        leaf = grey(chance.choice(blanks))
        return (leaf * (np.median(grey(row)) / np.median(leaf))).clip(0, 255).astype(np.uint8)

    def form(row: dict) -> np.ndarray:
        return retaken(filled_in(grey(row), grey(chance.choice(hands)), chance), chance)

    def verso(row: dict) -> np.ndarray:
        return showing_through(blank(row), grey(row), chance)

    trial("blank leaves", 1, blank, JUDGED, is_marked)
    trial("blank leaves with show-through", 3, verso, JUDGED, is_marked)
    for offset in (0, 2):
        trial("forms", offset, form, {"retake"}, lambda row: row["kind"] in PRINTED, "ab")


if __name__ == "__main__":
    main()
