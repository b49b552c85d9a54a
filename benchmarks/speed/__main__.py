"""`python -m benchmarks.speed [PART…]`"""

import random
from pathlib import Path

import click

from benchmarks.speed import beside, parts
from benchmarks.speed.scans import Bench
from orientation.training.corpus import CHECK, corpus_pages

PARTS = {
    part.__name__: part
    for part in (
        *(beside.jpeg, beside.formats, beside.tiles, beside.settings, beside.library),
        *(parts.rebuilds, parts.workers, parts.commands, parts.scale, parts.documents, parts.check),
    )
}
FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("chosen", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--shared", default="../shared", type=FOLDER, help="frames/, corpus/ and material/.")
@click.option("--work", default="build/speed", type=FOLDER, help="Room for about 12 GB of inputs.")
@click.option("--rounds", default=3, help="Each figure is the median of this many runs.")
def main(chosen: tuple[str, ...], shared: Path, work: Path, rounds: int) -> None:
    """Time builds beside their peers. Needs Linux and an otherwise idle machine."""
    frames = sorted(shared.glob("frames/*.jpg"))
    if not frames:
        raise click.UsageError(f"no JPEG frames in {shared / 'frames'}")
    pages = corpus_pages(shared / "corpus", shared / "material")
    kept_out = [page.path for page in pages if page.fold == CHECK]
    random.Random(0).shuffle(kept_out)
    bench = Bench(frames, kept_out, work.resolve(), rounds)
    for name in chosen or PARTS:
        click.echo(f"\n== {name}")
        for line in PARTS[name](bench):
            click.echo(line)


if __name__ == "__main__":
    main()
