"""`python -m orientation.training WORK PAGES...` makes the shipped model."""

import shutil
from pathlib import Path

import click
import numpy as np

from orientation import models
from orientation.contents import has_writing
from orientation.training import fonts
from orientation.training.corpus import CHECK, CorpusPage, corpus_pages
from orientation.training.fit_fusion import fit_fusion
from orientation.training.samples import fold_folder, make_samples
from orientation.training.scripts import FOLDS
from orientation.training.tile_files import save_tiles
from orientation.training.tiles import make_tiles
from orientation.training.workers import workers

STAGES = ("install", "fonts", "tiles", "networks", "finders", "fusion")
_FOLDER = click.Path(file_okay=False, path_type=Path)
_EXISTING = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.argument("work", type=_FOLDER)
@click.argument("folders", metavar="PAGES...", type=_EXISTING, nargs=-1, required=True)
@click.option("--out", type=_FOLDER, default=models.SHIPPED, show_default="the package's model")
@click.option("--stage", "stages", type=click.Choice(STAGES), multiple=True, default=STAGES)
@click.option("--start", type=_EXISTING, help="An earlier WORK, whose networks to go on from.")
@click.option("--sheets", default=7200, help="Rendered sheets to cut tiles from.")
@click.option("--steps", default=40000, help="Batches to train on.")
@click.option("--batch", default=1536, help="Patches a step; a multiple of 192.")
@click.option("--lessons", default=60000, help="Tiles that each finder learns from.")
@click.option("--pages", "rendered", default=1200, help="Rendered pages for the fusion.")
def main(
    work: Path,
    folders: tuple[Path, ...],
    out: Path,
    stages: tuple[str, ...],
    start: Path | None,
    sheets: int,
    steps: int,
    batch: int,
    lessons: int,
    rendered: int,
) -> None:
    """Train on the `fit` pages in the PAGES folders. WORK keeps what each stage makes."""
    pages = [page for page in corpus_pages(*folders) if page.fold != CHECK]
    if "install" in stages:
        fonts.install(work / "npm")
    if "fonts" in stages:
        fonts.gather(work / "npm", work / "fonts")
    if "tiles" in stages:
        with workers() as pool:
            save_tiles(make_tiles(pool, pages, work / "fonts", sheets), work)
    if {"networks", "finders"} & set(stages):
        # Imported here, so that neither the workers nor the other stages load PyTorch.
        from orientation.training import networks

        if "networks" in stages:
            networks.train(work, start, steps, batch, click.echo)
        if "finders" in stages:
            networks.finish(work, lessons)
    if "fusion" in stages:
        _fusion(pages, work, out, rendered)


def _fusion(pages: list[CorpusPage], work: Path, out: Path, rendered: int) -> None:
    with workers() as pool:
        samples = make_samples(pool, pages, work, rendered)
    out.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(work / models.NETWORK, out / models.NETWORK)
    samples = [sample for sample in samples if has_writing(sample.evidence.survey)]
    fusion, examples = fit_fusion(samples)
    fusion.save(out / models.FUSION)
    rows, folds = examples.rows.astype(np.float16), [sample.fold for sample in samples]
    np.savez_compressed(out / models.EXAMPLES, rows=rows, labels=examples.labels, folds=folds)
    models.seal(out)
    click.echo(fusion.thresholds)
    for fold in range(FOLDS):
        fusion, _ = fit_fusion([sample for sample in samples if sample.fold != fold])
        fusion.save(fold_folder(work, fold) / models.FUSION)
        models.seal(fold_folder(work, fold))


if __name__ == "__main__":
    main()
