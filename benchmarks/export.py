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


def hocr(size: tuple[int, int], number: int) -> str:
    def span(kind: str, left: int, top: int, width: int, text: str) -> str:
        box = left, top, left + width, top + 20
        return f"<span class='{kind}' title='bbox {' '.join(map(str, box))}'>{text} </span>"

    words, lines = f"the harbour court met again on that first Monday {number}".split(), []
    for top in range(50, 800, 30):
        own = (span("ocrx_word", 50 + 70 * n, top, 60, word) for n, word in enumerate(words))
        lines.append(span("ocr_line", 50, top, 690, "".join(own)))
    page = f"<div class='ocr_page' title='bbox 0 0 {size[0]} {size[1]}'>{''.join(lines)}</div>"
    return f"<html><body>{page}</body></html>"


def memory(frames: list[Path], work: Path, rounds: int) -> Iterator[str]:
    """One document, whose pages are all the same size and each have 250 words with boxes."""
    yield "pages, format, MB written, peak MB of the main process and of the worker, idle CPU s"
    for count in (200, 2000):
        project, to = work / f"book-{count}", work / "exported"
        if not project.exists():
            (project / "raw/book").mkdir(parents=True)
            (image := scans.variant(frames, 2, 1200)).save(work / "page.jpg", quality=95)
            for number in range(count):
                scan = project / f"raw/book/{number:04}.jpg"
                scan.write_bytes((work / "page.jpg").read_bytes() + b"%d" % number)
                scan.with_suffix(".hocr").write_text(hocr(image.size, number))
        clear(project)
        (project / "editorial.toml").write_text(f'documents.book.pins."1-{count}" = 0')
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
