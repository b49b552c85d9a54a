"""`python -m benchmarks.geometry.marks`"""

from pathlib import Path

import click
import numpy as np

from benchmarks.geometry.learning import begin, follow
from benchmarks.geometry.marks import fitting
from benchmarks.geometry.marks.patches import gather
from orientation.geometry.marks import WEIGHTS


@click.command()
@click.option("--shared", default="../shared", type=click.Path(exists=True, path_type=Path))
@click.option("--steps", default=10000)
@click.option("--to", default=WEIGHTS, type=click.Path(path_type=Path))
def main(shared: Path, steps: int, to: Path) -> None:
    """Train the mark network on the tuning collections, and write its weights."""
    patches, model = gather(begin(shared), np.random.default_rng(0)), fitting.network()
    follow(fitting.fit(model, patches, steps, np.random.default_rng(1)), steps)
    fitting.export(model, to)


main()
