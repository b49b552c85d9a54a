"""Measurements of our own commands, small and large. Each yields the lines that it prints."""

import itertools
import json
import os
import shutil
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.speed import inputs
from benchmarks.speed.scans import Bench
from benchmarks.speed.timing import (
    INGEST,
    WORKERS,
    build,
    clear,
    cold_build,
    seconds,
    side_by_side,
    watched_build,
)


def rebuilds(bench: Bench) -> Iterator[str]:
    project = bench.work / "edited"
    shutil.rmtree(project, ignore_errors=True)
    shutil.copytree(bench.archive("medium") / "raw", project / "raw")
    for folder in (project / "raw").iterdir():
        inputs.write_transcript(folder)

    def pin() -> float:
        (project / "editorial.toml").write_text('[documents.reel-000.pins]\n"00007.jpg" = 90')
        return build(project)

    def transcript() -> float:
        inputs.write_transcript(project / "raw/reel-003", time.time_ns())
        return build(project)

    def checkout() -> float:
        for path in project.rglob("*"):
            os.utime(path)
        return build(project)

    times = side_by_side(
        bench.rounds,
        cold=partial(cold_build, project),
        idle=partial(build, project),
        pin=pin,
        transcript=transcript,
        checkout=checkout,
    )
    for name, taken in times.items():
        yield f"{name}: {taken:.2f} s ({taken / times['cold']:.1%} of cold)"
    summary = json.loads(subprocess.check_output([*INGEST, "report", project, "--json"]))["summary"]
    yield f"after the checkout: {summary}"


def workers(bench: Bench) -> Iterator[str]:
    project = bench.archive("frames")
    one, two = side_by_side(
        bench.rounds, one=partial(cold_build, project, 1), two=partial(cold_build, project, 2)
    ).values()
    yield f"{project.name}: one worker {one:.2f} s, two {two:.2f} s ({one / two:.2f}×)"
    yield f"largest worker: {max(peak for peak, _ in watched_build(project)[2]):.0f} MB"
    taken, _, crew = watched_build(inputs.many_small(2000, bench.frames, bench.work, as_pdf=True))
    shares = ", ".join(f"{cpu:.1f} s of CPU and {peak:.0f} MB" for peak, cpu in crew)
    yield f"a PDF of 2,000 pages: {taken:.1f} s; its workers: {shares}"


def scale(bench: Bench) -> Iterator[str]:
    cold = {}
    for count in (4000, 40_000):
        project = inputs.many_small(count, bench.frames, bench.work)
        cold[count], memory, _ = watched_build(project)
        yield f"{count:,} frames: cold {cold[count]:.1f} s, main process {memory:.0f} MB"
        yield from small_changes(project)
        yield from _editors_commands(project)
    yield f"ten times the frames take {cold[40_000] / cold[4000]:.1f} times as long"


def small_changes(project: Path) -> Iterator[str]:
    turns, broken = itertools.cycle((90, 180)), project / "raw/reel-005/broken.jpg"

    def pin() -> float:
        line = f'"00007.jpg" = {next(turns)}'
        (project / "editorial.toml").write_text(f"[documents.reel-000.pins]\n{line}")
        return build(project)

    def transcript() -> float:
        inputs.write_transcript(project / "raw/reel-003", time.time_ns())
        return build(project)

    def failure() -> float:
        """The second build with a scan that fails only when it is decoded."""
        broken.write_bytes((project / "raw/reel-000/00000.jpg").read_bytes()[:-2000])
        *_, taken = (seconds(*INGEST, "build", project, status=(1,)) for _ in range(2))
        broken.unlink()
        build(project)
        return taken

    find = partial(seconds, "find", project, "-type", "f", "-printf", "%s %T@\n")
    times = side_by_side(
        5, idle=partial(build, project), find=find, pin=pin, transcript=transcript, failure=failure
    )
    for name, taken in times.items():
        yield f"  {name} {taken:.2f} s ({taken / times['idle']:.2f}× idle)"


def documents(bench: Bench) -> Iterator[str]:
    for kind in ("named transcripts", "namesake PDFs"):
        for count in (2500, 5000, 10_000, 20_000):
            project = inputs.many_documents(kind, count, bench.work)
            plan, cold = seconds(*INGEST, "build", project, "--dry-run"), build(project)
            times = f"first dry run {plan:.1f} s, cold {cold:.1f} s, idle {build(project):.2f} s"
            yield f"{count:,} documents with {kind}: {times}"


def check(bench: Bench) -> Iterator[str]:
    """With no checksums, which cost what `md5sum` does."""

    def checked(project: Path) -> float:
        return seconds(*INGEST, "check", project, "--jobs", WORKERS, status=(0, 3))

    def first(project: Path) -> float:
        clear(project)
        return checked(project)

    for project in (bench.archive("frames"), bench.archive("medium")):
        steps = {"build": cold_build, "first": first, "second": checked}
        times = side_by_side(bench.rounds, **{n: partial(f, project) for n, f in steps.items()})
        yield f"{project.name}: " + ", ".join(f"{n} {taken:.2f} s" for n, taken in times.items())
    for count in (4000, 40_000):
        project = inputs.many_small(count, bench.frames, bench.work)
        yield f"{count:,} frames: first {first(project):.1f} s, second {checked(project):.1f} s"


def commands(bench: Bench) -> Iterator[str]:
    for project in (bench.archive("frames"), bench.archive("medium")):
        scans = sorted(project.glob("raw/*/*.jpg"))
        one, every = (seconds(*INGEST, "detect", *files) for files in (scans[:1], scans))
        yield f"{project.name}: detect one {one:.2f} s, all {every:.2f} s"
        yield f"  cold {cold_build(project):.2f} s"
        yield from _editors_commands(project)
        checked = (f"documents.{reel.name}.turn = 0" for reel in (project / "raw").iterdir())
        (project / "editorial.toml").write_text("\n".join(checked))
        yield f"  train {seconds(*INGEST, 'train', project):.2f} s"


def _editors_commands(project: Path) -> Iterator[str]:
    start = time.perf_counter()
    command = [*INGEST, "review", project, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        address = server.stdout.readline().decode().strip()
        with urllib.request.urlopen(address) as page:
            page.read()
        review = time.perf_counter() - start
        saves = _saves_while_rebuilding(address, min(project.glob("raw/*/")).name)
        server.kill()
    yield f"  report {seconds(*INGEST, 'report', project):.2f} s, review opens in {review:.2f} s"
    yield f"  a pin is saved in {statistics.median(saves):.3f} s, at worst {max(saves):.3f} s"


def _saves_while_rebuilding(address: str, document: str) -> list[float]:
    """Each pin starts a rebuild, which the next must not wait for. They are undone afterwards."""

    def call(path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        url = address.replace("index.html", f"api/{path}")
        request = urllib.request.Request(url, data, {"Origin": address.rsplit("/", 2)[0]})
        with urllib.request.urlopen(request) as reply:
            return json.load(reply)

    taken, edits = [], []
    for page in call(f"pages?document={document}")[:10]:
        target = {"name": page["name"], "seen": page["seen"], "turn": (page["turn"] + 90) % 360}
        start = time.perf_counter()
        edits.append(call("edit", {"action": "pin", "document": document, "pages": [target]}))
        taken.append(time.perf_counter() - start)
        time.sleep(0.2)
    for saved in reversed(edits):
        call("undo", saved["edit"])
    while call("state")["building"]:
        time.sleep(0.2)
    return taken
