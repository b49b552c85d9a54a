"""`python -m orientation.training CORPUS WORK` makes the shipped model from nothing."""

import shutil
from pathlib import Path

import click
import numpy as np

from orientation import models
from orientation.training import fonts
from orientation.training.corpus import CHECK, CorpusPage, corpus_pages
from orientation.training.fit_fusion import fit_fusion
from orientation.training.samples import fold_folder, make_samples
from orientation.training.scripts import FOLDS
from orientation.training.tiles import make_tiles
from orientation.training.workers import workers

STAGES = ("install", "fonts", "networks", "fusion")
_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=_FOLDER)
@click.option("--out", type=_FOLDER, default=models.SHIPPED, show_default="the package's model")
@click.option("--stage", "stages", type=click.Choice(STAGES), multiple=True, default=STAGES)
@click.option("--sheets", default=20000, help="Rendered sheets to cut tiles from.")
@click.option("--steps", default=40000, help="Batches to train on.")
@click.option("--batch", default=1536, help="Patches a step; a multiple of 192.")
@click.option("--pages", "rendered", default=1800, help="Rendered pages for the fusion.")
def main(
    corpus: Path,
    work: Path,
    out: Path,
    stages: tuple[str, ...],
    sheets: int,
    steps: int,
    batch: int,
    rendered: int,
) -> None:
    """Train on the `fit` pages of CORPUS. WORK keeps the fonts and the left-out models."""
    pages = [page for page in corpus_pages(corpus) if page.fold != CHECK]
    if "install" in stages:
        fonts.install(work / "npm")
    if "fonts" in stages:
        fonts.gather(work / "npm", work / "fonts")
    if "networks" in stages:
        _networks(pages, work, sheets, steps, batch)
    if "fusion" in stages:
        _fusion(pages, work, out, rendered)


def _networks(pages: list[CorpusPage], work: Path, sheets: int, steps: int, batch: int) -> None:
    with workers() as pool:
        tiles = make_tiles(pool, pages, work / "fonts", sheets)
    # Imported here, so that neither the workers nor the other stages load PyTorch.
    from orientation.training.architecture import export
    from orientation.training.fit_network import fit_networks

    folders = [*(fold_folder(work, fold) for fold in range(FOLDS)), work]
    for network, folder in zip(fit_networks(tiles, steps, batch, click.echo), folders, strict=True):
        folder.mkdir(exist_ok=True)
        export(network, folder / models.NETWORK)


def _fusion(pages: list[CorpusPage], work: Path, out: Path, rendered: int) -> None:
    with workers() as pool:
        samples = make_samples(pool, pages, work, rendered)
    out.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(work / models.NETWORK, out / models.NETWORK)
    fusion, examples = fit_fusion(samples)
    fusion.save(out / models.FUSION)
    rows = examples.rows.astype(np.float16)
    np.savez_compressed(out / models.EXAMPLES, rows=rows, labels=examples.labels)
    models.seal(out)
    click.echo(fusion.thresholds)
    for fold in range(FOLDS):
        fusion, _ = fit_fusion([sample for sample in samples if sample.fold != fold])
        fusion.save(fold_folder(work, fold) / models.FUSION)
        models.seal(fold_folder(work, fold))


if __name__ == "__main__":
    main()
