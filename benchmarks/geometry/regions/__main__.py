"""`python -m benchmarks.geometry.regions`"""

from pathlib import Path

import click
import cv2
import numpy as np
import torch

from benchmarks.geometry.corpus import list_material, list_pages
from benchmarks.geometry.regions import fitting
from benchmarks.geometry.regions.scenes import sources_of
from orientation.geometry.regions import WEIGHTS


@click.command()
@click.option("--shared", default="../shared", type=click.Path(exists=True, path_type=Path))
@click.option("--steps", default=14000)
@click.option("--to", default=WEIGHTS, type=click.Path(path_type=Path))
def main(shared: Path, steps: int, to: Path) -> None:
    """Train the region network on the tuning collections, and write its weights."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    pages = list_pages(shared / "corpus", True) + list_material(shared / "material", True)
    model = fitting.Network()
    losses = fitting.fit(model, sources_of(pages), steps, np.random.default_rng(1))
    with click.progressbar(losses, steps, "Training") as bar:
        last = list(bar)[-200:]
    click.echo(f"The loss ended at {np.mean(last):.3f}.")
    fitting.export(model, to)


main()
