"""Builds on a real Dask scheduler and workers, all on the loopback interface."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ingest
import orientation
from ingest.workers import cluster
from ingest.workers.job import Job
from tests.ingest.archives import INGEST, blank, contents, reel, run, save
from tests.ingest.test_interruptions import staged, until

pytest.importorskip("distributed", reason='needs pip install ".[cluster]"')


@pytest.fixture
def processes():
    """The scheduler, and then its workers."""
    return []


@pytest.fixture
def dask(tmp_path_factory, processes):
    """The scheduler's address, and a function that starts a worker and waits for it."""
    folder = tmp_path_factory.mktemp("dask")

    def start(program, *arguments, ready, **environment):
        log = folder / f"{len(processes)}.log"
        command = [sys.executable, "-P", "-m", "dask", program, *arguments, "--host", "127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with log.open("wb") as file:
            options = {"stderr": file, "cwd": folder, "env": os.environ | environment}
            processes.append(subprocess.Popen(command, **options))
        until(lambda: ready in log.read_text() or processes[-1].poll() is not None)
        assert ready in log.read_text()
        return processes[-1]

    try:
        start("scheduler", "--port", "0", "--scheduler-file", "at.json", ready="Scheduler at")
        until(
            lambda: (folder / "at.json").exists() and (folder / "at.json").read_text().endswith("}")
        )
        address = json.loads((folder / "at.json").read_text())["address"]
        worker = ("worker", address, "--no-nanny", "--nthreads", "1")
        yield address, lambda **environment: start(*worker, ready="Registered to", **environment)
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_bytes_of_a_local_build(dask, tmp_path):
    address, start_worker = dask
    doomed, _ = start_worker(), start_worker()
    reel(tmp_path / "there", turns=[90] * 30)
    save(tmp_path / "there", "reel/blank.png", blank())
    (tmp_path / "there/raw/reel/empty.jpg").touch()
    shutil.copytree(tmp_path / "there", tmp_path / "here")
    command = [*INGEST, "build", tmp_path / "there", "--scheduler", address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as build:
        until(lambda: staged(tmp_path / "there") >= 9 or build.poll() is not None)
        assert build.poll() is None
        doomed.kill()
        assert "reel/empty.jpg: the file is empty" in build.communicate()[0]
    ingest.build(tmp_path / "here")
    assert contents(tmp_path / "there/site") == contents(tmp_path / "here/site")


IMPATIENT = """
from ingest import cli
from ingest.workers import cluster
cluster._PATIENCE = 4
cli.main()
"""


@pytest.mark.parametrize(("victim", "said"), [(0, "scheduler is gone"), (1, "has no workers")])
def test_a_cluster_that_dies_stops_the_build_and_its_work_is_kept(
    dask, processes, tmp_path, victim, said
):
    address, start_worker = dask
    start_worker()
    reel(tmp_path, turns=[0] * 12)
    command = [sys.executable, "-c", IMPATIENT, "build", tmp_path, "--scheduler", address]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as build:
        until(lambda: staged(tmp_path) >= 12 or build.poll() is not None)
        processes[victim].kill()
        message = build.communicate(timeout=100)[1]
    assert (build.returncode, said in message, "Traceback" in message) == (2, True, False), message
    summary = ingest.build(tmp_path, jobs=1).summary
    assert 0 < summary.pages_encoded <= summary.pages_read < 12


CUT_OFF = """
from distributed import Client
from distributed.comm import CommClosedError
from ingest import cli

async def broken(*_):
    raise CommClosedError("Connection reset by peer")

Client._gather_remote = broken
cli.main()
"""


HUNG_UP = """
from distributed import Client
from ingest import cli

submit, message = Client.submit, {"op": "heartbeat-client"}

def hang_up(client):
    client.scheduler_comm.send(message)  # One waits in the batch, and one comes too late for it.
    client.scheduler_comm.comm.abort()
    client._send_to_scheduler_safe(message)

def submit_and_hang_up(client, *arguments, **options):
    Client.submit = submit
    task = submit(client, *arguments, **options)
    client.loop.add_callback(hang_up, client)
    return task

Client.submit = submit_and_hang_up
cli.main()
"""


@pytest.mark.parametrize("script", [CUT_OFF, HUNG_UP], ids=["fetching", "sending"])
def test_a_connection_that_breaks_while_it_is_in_use_stops_the_build(dask, tmp_path, script):
    address, start_worker = dask
    start_worker()
    reel(tmp_path)
    command = [sys.executable, "-c", script, "build", tmp_path, "--scheduler", address]
    stopped = subprocess.run(command, capture_output=True, text=True, timeout=100)
    assert stopped.returncode == 2
    assert "scheduler is gone" in stopped.stderr
    assert "Traceback" not in stopped.stderr


def test_a_worker_with_another_model_gets_a_clear_error(dask, tmp_path):
    address, start_worker = dask
    other = shutil.copytree(Path(orientation.__file__).parent, tmp_path / "other/orientation")
    with (other / "models.py").open("a") as file:
        file.write("REVISION += 1\n")
    start_worker(PYTHONPATH=str(other.parent))
    reel(tmp_path / "project")
    stopped = run("build", tmp_path / "project", "--scheduler", address)
    assert stopped.returncode == 2
    assert "has model version" in stopped.stderr
    assert "Traceback" not in stopped.stderr


def test_a_worker_that_cannot_see_the_scans_gets_a_clear_error(tmp_path):
    with pytest.raises(ingest.IngestError, match="cannot see the scans"):
        cluster._perform(cluster.Setting(tmp_path, None, ()), Job("operator:neg", 1, 60))
