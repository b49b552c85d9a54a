"""`python -m benchmarks.export [turning|memory]`: an export beside libvips, and at 2,000 pages."""

import resource
import shutil
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.speed import scans
from benchmarks.speed.timing import INGEST, clear, seconds, watched

FOLDER = click.Path(file_okay=False, resolve_path=True, path_type=Path)
FRAMES = 32
SAVING = {
    "tiff": ".tif",
    "jpeg": ".jpg[Q=95,subsample-mode=on]",
    "png": ".png[compression=1,filter=up]",
}
"""What makes libvips write as an export does."""

PEER = """
import pathlib, sys, pyvips
raw, to, ending = sys.argv[1:]
pyvips.cache_set_max(0)
pyvips.concurrency_set(1)
for path in sorted(pathlib.Path(raw).rglob("*.jpg")):
    pyvips.Image.new_from_file(path, memory=True).rot90().write_to_file(f"{to}/{path.stem}{ending}")
"""


def cpu_seconds(*command: object) -> float:
    """Of the command and its workers. It varies far less on a busy machine than the clock does."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    seconds(*command)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def turning(frames: list[Path], work: Path, rounds: int) -> Iterator[str]:
    """Every frame is pinned to a quarter turn, so that none is merely copied."""
    project = scans.archive(scans.Kind("camera", FRAMES, None), frames, work / f"frames-{FRAMES}")
    to = work / "exported"

    def timed(*command: object) -> float:
        shutil.rmtree(to, ignore_errors=True)
        to.mkdir()
        return cpu_seconds(*command)

    yield f"CPU seconds for {FRAMES} frames: libvips, a first export, one with the pages read"
    for kind, ending in SAVING.items():
        export, times = [*INGEST, "export", project, "--to", to, "--format", kind, "--jobs", 1], []
        for _ in range(rounds):
            clear(project)
            (project / "editorial.toml").write_text(f'documents.reel-000.pins."1-{FRAMES}" = 90')
            peer = timed(sys.executable, "-c", PEER, project / "raw", to, ending)
            times.append((peer, timed(*export), timed(*export)))
        yield f"{kind:5}" + "".join(
            f"{statistics.median(t):8.2f}" for t in zip(*times, strict=True)
        )
    shutil.rmtree(to)


def memory(frames: list[Path], work: Path, rounds: int) -> Iterator[str]:
    """One document, whose pages are all the same size and each have 250 words."""
    yield "pages, format, MB written, peak MB of the main process and of the worker, idle CPU s"
    words = "\n".join(["the harbour court met again on the first Monday of"] * 25)
    for count in (200, 2000):
        project, to = work / f"book-{count}", work / "exported"
        if not project.exists():
            (project / "raw/book").mkdir(parents=True)
            scans.variant(frames, 1, 1200).save(work / "page.jpg", quality=95)
            for number in range(count):
                scan = project / f"raw/book/{number:04}.jpg"
                scan.write_bytes((work / "page.jpg").read_bytes() + b"%d" % number)
                scan.with_suffix(".txt").write_text(f"{number} {words}")
        clear(project)
        for kind in ("tiff", "pdf"):
            shutil.rmtree(to, ignore_errors=True)
            export = [*INGEST, "export", project, "--to", to, "--format", kind, "--jobs", "1"]
            _, main, workers = watched(export)
            size = sum(path.stat().st_size for path in to.rglob("*")) / 1e6
            worker, idle = max(peak for peak, _ in workers), cpu_seconds(*export)
            yield f"{count:5} {kind:5}{size:8.0f}{main:8.0f}{worker:8.0f}{idle:8.2f}"
        shutil.rmtree(to)


@click.command()
@click.argument("chosen", nargs=-1, type=click.Choice(["turning", "memory"]))
@click.option("--frames", default="../shared/frames", type=FOLDER, help="Full-size JPEG frames.")
@click.option("--work", default="build/export", type=FOLDER, help="Room for about 10 GB.")
@click.option("--rounds", default=3, help="Each time is the median of this many runs.")
def main(chosen: tuple[str, ...], frames: Path, work: Path, rounds: int) -> None:
    """Time an export beside a libvips script that only turns, and watch its memory. Needs Linux."""
    if not (paths := sorted(frames.glob("*.jpg"))):
        raise click.UsageError(f"no JPEG frames in {frames}")
    for part in (turning, memory):
        for line in part(paths, work, rounds) if not chosen or part.__name__ in chosen else ():
            click.echo(line)


if __name__ == "__main__":
    main()
