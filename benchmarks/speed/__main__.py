"""`python -m benchmarks.speed [PART…]`"""

from pathlib import Path

import click

from benchmarks.speed import parts

PARTS = ("jpeg", "formats", "rebuilds", "workers", "commands", "scale", "documents", "check")
FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("chosen", nargs=-1, type=click.Choice(PARTS))
@click.option("--frames", default="../shared/frames", type=FOLDER, help="Full-size JPEG frames.")
@click.option("--work", default="build/speed", type=FOLDER, help="Room for about 12 GB of inputs.")
@click.option("--rounds", default=3, help="Each figure is the median of this many runs.")
def main(chosen: tuple[str, ...], frames: Path, work: Path, rounds: int) -> None:
    """Time builds beside their peers. Needs Linux and an otherwise idle machine."""
    bench = parts.Bench(sorted(frames.glob("*.jpg")), work.resolve(), rounds)
    if not bench.frames:
        raise click.UsageError(f"no JPEG frames in {frames}")
    for name in chosen or PARTS:
        click.echo(f"\n== {name}")
        for line in getattr(parts, name)(bench):
            click.echo(line)


if __name__ == "__main__":
    main()
