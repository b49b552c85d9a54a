"""Builds that are killed, interrupted, out of space or run at once."""

import errno
import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

import ingest
from tests.ingest.archives import INGEST, blank, configure, contents, needing, page, reel, save

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals or resource limits")
KILLS = int(os.environ.get("INGEST_KILLS", "6"))
PAGES = 16


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    """A project edited since its build, the site it should give, and the time that takes."""
    project, clean = tmp_path_factory.mktemp("edited"), tmp_path_factory.mktemp("clean")
    reel(project, "gone", first_seed=40)
    reel(project, turns=[90] * 4)
    ingest.build(project)
    (project / "raw/gone").rename(project / "raw/moved")
    (project / "raw/moved/0003.jpg").unlink()
    (project / "raw/reel/0001.jpg").rename(project / "raw/reel/0000.jpg")
    reel(project, "new", [270] * PAGES, first_seed=10)
    save(project, "new/blank.jpg", needing(90, blank()))
    save(project, "reel/0001.jpg", needing(90, page(99)))
    configure(project, "[documents.reel.pins]\n3 = 0  # kept")
    shutil.copytree(
        project, clean, dirs_exist_ok=True, ignore=lambda *_: ["site", ".ingest", "report"]
    )
    began = time.monotonic()
    assert start(clean).wait() == 0
    return project, contents(clean / "site"), time.monotonic() - began


@pytest.fixture
def project(template, tmp_path):
    return shutil.copytree(template[0], tmp_path / "project")


def start(project, *prefix, **options):
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
    return subprocess.Popen([*prefix, *INGEST, "build"], cwd=project, **options)


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def processes_in(project):
    everyone = psutil.process_iter(["cwd"])
    return [process for process in everyone if process.info["cwd"] == str(project)]


def staged(project):
    return len(list(project.glob(".ingest/staged/*.jpg")))


@pytest.mark.parametrize("seed", range(KILLS))
def test_after_a_kill_at_any_moment_the_next_build_is_as_good_as_a_clean_one(
    template, project, seed
):
    chance, (_, clean, seconds) = random.Random(seed), template
    if seed % 3 == 0:
        shutil.rmtree(project / chance.choice([".ingest", "site"]))
    build = start(project)
    if seed % 2:  # Publishing is brief, and the part with most to lose.
        until(lambda: (project / "editorial.lock").exists())
        time.sleep(chance.uniform(0, 0.5) ** 2 * seconds / 2)
    else:
        time.sleep(chance.uniform(0, seconds))
    build.kill()
    build.wait()
    until(lambda: not processes_in(project))
    assert not ingest.build(project).failures
    assert contents(project / "site") == clean
    assert {path.name for path in project.iterdir()} == {
        *("raw", "site", "report", ".ingest", "editorial.toml", "editorial.lock")
    }


@posix
@pytest.mark.parametrize(("stop", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_stopped_build_keeps_its_finished_work_and_leaves_no_worker(
    template, project, stop, status
):
    before = contents(project / "site")
    with start(project, stderr=subprocess.PIPE, start_new_session=True) as build:
        until(lambda: staged(project) >= 15)
        (os.killpg if stop == "SIGINT" else os.kill)(build.pid, getattr(signal, stop))
        assert b"Traceback" not in build.communicate()[1]
    assert build.returncode == status
    until(lambda: not processes_in(project))
    assert contents(project / "site") == before
    assert ingest.build(project).summary.pages_encoded < PAGES
    assert contents(project / "site") == template[1]


def test_a_worker_that_is_killed_costs_nothing(template, project):
    build = start(project)
    until(lambda: staged(project) >= 3)
    psutil.Process(build.pid).children()[0].kill()
    assert build.wait() == 0
    assert contents(project / "site") == template[1]


@posix
def test_a_worker_that_cannot_write_stops_the_build_with_a_message(template, project):
    limited = ("sh", "-c", 'ulimit -f 90; exec "$@"', "-")
    with start(project, *limited, stderr=subprocess.PIPE) as build:
        assert b"Make room and build again" in build.communicate()[1]
    assert build.returncode == 2
    ingest.build(project)
    assert contents(project / "site") == template[1]


@pytest.mark.parametrize("writes", [0, 2, 9, 25])
def test_a_disk_that_fills_while_publishing_loses_nothing(template, project, monkeypatch, writes):
    write_bytes, room = Path.write_bytes, iter(range(writes))

    def until_full(path, data):
        if next(room, None) is None:
            write_bytes(path, data[: len(data) // 2])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, data)

    with monkeypatch.context() as patch, pytest.raises(ingest.IngestError, match="Make room"):
        patch.setattr(Path, "write_bytes", until_full)
        ingest.build(project)
    assert ingest.build(project).summary.pages_encoded == 0
    assert contents(project / "site") == template[1]


@pytest.mark.parametrize("first_ever", [True, False])
def test_builds_started_together_take_turns(template, project, first_ever):
    if first_ever:
        shutil.rmtree(project / ".ingest")
    builds = [start(project, stdout=subprocess.PIPE) for _ in range(2)]
    reports = [build.communicate()[0] for build in builds]
    assert [build.returncode for build in builds] == [0, 0]
    assert sum(b"Nothing had changed" in report for report in reports) == 1
    assert contents(project / "site") == template[1]
