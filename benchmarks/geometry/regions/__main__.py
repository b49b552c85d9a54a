"""`python -m benchmarks.geometry.regions`"""

from pathlib import Path

import click
import numpy as np

from benchmarks.geometry.learning import begin, follow
from benchmarks.geometry.regions import fitting
from benchmarks.geometry.regions.scenes import sources_of
from orientation.geometry.regions import WEIGHTS


@click.command()
@click.option("--shared", default="../shared", type=click.Path(exists=True, path_type=Path))
@click.option("--steps", default=10000)
@click.option("--to", default=WEIGHTS, type=click.Path(path_type=Path))
def main(shared: Path, steps: int, to: Path) -> None:
    """Train the region network on the tuning collections, and write its weights."""
    sources, model = sources_of(begin(shared)), fitting.Network()
    follow(fitting.fit(model, sources, steps, np.random.default_rng(1)), steps)
    fitting.export(model, to)


main()
