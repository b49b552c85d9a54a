"""Cold builds beside the peer script, and what settings add to them."""

import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.speed import quality
from benchmarks.speed.scans import KINDS, Bench
from benchmarks.speed.timing import cold_build, peer, side_by_side

RELEASED = "7756c22"
SETTINGS = ("split", "deskew", "split deskew", "crop", "drop_blank")


def jpeg(bench: Bench) -> Iterator[str]:
    for name in (name for name, kind in KINDS.items() if kind.format in ("camera", "jpeg")):
        yield _beside(bench, name, "script", "codecs")
        yield from quality.compare(bench.archive(name), 16)


def formats(bench: Bench) -> Iterator[str]:
    for name in (name for name, kind in KINDS.items() if kind.format not in ("camera", "jpeg")):
        yield _beside(bench, name, "script")


def tiles(bench: Bench) -> Iterator[str]:
    for name in ("frames", "large", "medium"):
        yield _beside(bench, name, "dzsave", settings="site.tiles = true")


def settings(bench: Bench) -> Iterator[str]:
    for name in ("frames", "large"):
        build = partial(cold_build, bench.archive(name))
        lines = {keys: "\n".join(f"build.{k} = true" for k in keys.split()) for keys in SETTINGS}
        builds = {keys: partial(build, settings=text) for keys, text in lines.items()}
        times = side_by_side(bench.rounds, plain=build, **builds)
        added = ", ".join(f"{keys} {times[keys] / times['plain'] - 1:+.0%}" for keys in SETTINGS)
        yield f"{name}: {times['plain']:.2f} s; {added}"


def library(bench: Bench) -> Iterator[str]:
    """`orientation.detect` on decoded Pillow images, beside the first release's."""
    ours, released = Path(__file__).parents[2], bench.work / RELEASED
    command = ["git", "archive", RELEASED, "orientation"]
    with (
        subprocess.Popen(command, cwd=ours, stdout=subprocess.PIPE) as git,
        tarfile.open(fileobj=git.stdout, mode="r|") as files,
    ):
        files.extractall(released, filter="data")

    def milliseconds(source: Path, scans: list[Path]) -> float:
        script = [sys.executable, "-P", Path(__file__).with_name("library_call.py"), *scans]
        return float(subprocess.check_output(script, env=os.environ | {"PYTHONPATH": str(source)}))

    for name in ("frames", "large", "medium"):
        scans = sorted(bench.archive(name).glob("raw/*/*.jpg"))[:40]
        now, then = side_by_side(
            bench.rounds,
            now=partial(milliseconds, ours, scans),
            then=partial(milliseconds, released, scans),
        ).values()
        yield f"{name}: {now:.1f} ms; {RELEASED} {then:.1f} ms ({now / then:.2f} of it)"


def _beside(bench: Bench, name: str, *methods: str, settings: str = "") -> str:
    project = bench.archive(name)
    peers = {method: partial(peer, method, project) for method in methods}
    times = side_by_side(
        bench.rounds, ours=partial(cold_build, project, settings=settings), **peers
    )
    others = ", ".join(f"{m} {times[m]:.2f} s ({times[m] / times['ours']:.2f}×)" for m in peers)
    return f"{name}: ours {times['ours']:.2f} s; {others}"
