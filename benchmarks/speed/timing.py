"""Times whole commands, as a user would run them."""

import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import psutil

INGEST = [sys.executable, "-m", "ingest"]
WORKERS = 2


def seconds(*command: object, status: tuple[int, ...] = (0,)) -> float:
    start = time.perf_counter()
    done = subprocess.run(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    if done.returncode not in status:
        raise RuntimeError(done.stderr.decode())
    return time.perf_counter() - start


def clear(project: Path) -> None:
    for name in ("site", "report", "model", ".ingest"):
        shutil.rmtree(project / name, ignore_errors=True)
    for name in ("editorial.toml", "editorial.lock"):
        (project / name).unlink(missing_ok=True)


def build(project: Path, jobs: int = WORKERS) -> float:
    return seconds(*INGEST, "build", project, "--jobs", jobs)


def cold_build(project: Path, jobs: int = WORKERS, settings: str = "") -> float:
    clear(project)
    (project / "editorial.toml").write_text(settings)
    return build(project, jobs)


def peer(method: str, project: Path) -> float:
    shutil.rmtree(project / method, ignore_errors=True)
    script = Path(__file__).with_name("peer.py")
    return seconds(sys.executable, script, method, project / "raw", project / method, WORKERS)


def side_by_side(rounds: int, **contenders: Callable[[], float]) -> dict[str, float]:
    """The median of each, taken in turns so that all suffer the same noise."""
    times = [{name: run() for name, run in contenders.items()} for _ in range(rounds)]
    return {name: statistics.median(round_[name] for round_ in times) for name in contenders}


def watched_build(project: Path) -> tuple[float, float, list[tuple[float, float]]]:
    clear(project)
    return watched([*INGEST, "build", project, "--jobs", str(WORKERS)])


def watched(command: list) -> tuple[float, float, list[tuple[float, float]]]:
    """Its seconds, its main process's peak MB, and each worker's peak MB and CPU."""
    start, main, workers = time.perf_counter(), 0.0, {}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen(command, **quiet)
    while process.poll() is None:
        try:
            main = max(main, _peak(process))
            for child in process.children():
                if "ingest.workers.child" in child.cmdline():
                    workers[child.pid] = _peak(child), sum(child.cpu_times()[:2])
        except (psutil.Error, OSError, StopIteration):  # It has just ended.
            pass
        time.sleep(0.1)
    assert process.returncode == 0
    return time.perf_counter() - start, main, list(workers.values())


def _peak(process: psutil.Process) -> float:
    """The kernel's own high-water mark, so that no peak falls between two looks."""
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) * 1024 / 1e6
