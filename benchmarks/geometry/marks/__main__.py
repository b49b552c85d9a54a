"""`python -m benchmarks.geometry.marks`"""

from pathlib import Path

import click
import cv2
import numpy as np
import torch

from benchmarks.geometry.corpus import UNSEEN_LEAVES, list_material, list_pages
from benchmarks.geometry.marks import fitting
from benchmarks.geometry.marks.patches import gather
from orientation.geometry.marks import WEIGHTS


@click.command()
@click.option("--shared", default="../shared", type=click.Path(exists=True, path_type=Path))
@click.option("--steps", default=6000)
@click.option("--to", default=WEIGHTS, type=click.Path(path_type=Path))
def main(shared: Path, steps: int, to: Path) -> None:
    """Train the mark network on the tuning collections, and write its weights."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    pages = list_pages(shared / "corpus", True) + list_material(shared / "material", True)
    pages = [page for page in pages if page.collection not in UNSEEN_LEAVES]
    patches, model = gather(pages, np.random.default_rng(0)), fitting.network()
    losses = fitting.fit(model, patches, steps, np.random.default_rng(1))
    with click.progressbar(losses, steps, "Training") as bar:
        last = list(bar)[-200:]
    click.echo(f"The loss ended at {np.mean(last):.3f}.")
    fitting.export(model, to)


main()
