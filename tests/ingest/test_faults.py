import os
import random
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import ingest
from ingest.files import file_digest
from ingest.pipeline.build import build
from ingest.progress import silent
from ingest.project import Project
from ingest.run import Options
from ingest.workers.job import Job
from ingest.workers.pool import Pool, local_pool
from tests.ingest.archives import (
    INGEST,
    catalogued,
    configure,
    contents,
    dates,
    difference,
    needing,
    page,
    published,
    reel,
    run,
    save,
)
from tests.ingest.pdfs import jpeg_object, sheet, write_pdf

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, limits or links")


@pytest.fixture
def built(tmp_path):
    reel(tmp_path, turns=[90] * 4)
    save(tmp_path, "reel/0002.tif", [needing(90, page(n)) for n in (5, 6)])
    (tmp_path / "raw/reel/0002.jpg").unlink()
    write_pdf(tmp_path / "raw/book.pdf", [sheet(jpeg_object(page(n))) for n in (7, 8)])
    ingest.build(tmp_path)
    return tmp_path


def cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def unplug(path):
    path.unlink()
    path.symlink_to("/nowhere")


@posix
@pytest.mark.parametrize("cache_lost", [False, True])
def test_a_scan_that_cannot_be_opened_keeps_its_number_and_its_last_good_images(built, cache_lost):
    before = contents(built / "site")
    for source in ("book.pdf", "reel/0001.jpg", "reel/0002.tif"):
        unplug(built / "raw" / source)
    if cache_lost:
        shutil.rmtree(built / ".ingest")
    for _ in range(2):
        failed = run("build", built)
        assert failed.returncode == 1
        for source in ("book.pdf", "reel/0001.jpg", "reel/0002.tif"):
            assert f"{source}: the file cannot be opened" in failed.stdout
        assert contents(built / "site") == before


def test_an_unchanged_scan_that_fails_keeps_its_last_good_images(built):
    before = contents(built / "site")
    shutil.rmtree(built / ".ingest")
    configure(built, "build.timeout = 0.001")
    assert len(ingest.build(built).failures) == 5
    assert contents(built / "site") == before


def test_an_image_that_was_made_from_damaged_data_does_not_stay(tmp_path):
    whole = save(tmp_path, "reel/1.jpg", page()).read_bytes()
    ingest.build(tmp_path, jobs=1)
    (scan := tmp_path / "raw/reel/1.jpg").write_bytes(whole[:30000] + whole[-2:])
    # As if an earlier release had published these very bytes.
    listing = tmp_path / "site/catalogue.json"
    hashes = catalogued(tmp_path)[0]["scan_hash"], file_digest(scan)
    listing.write_text(listing.read_text().replace(*hashes))
    assert "part of the picture" in ingest.build(tmp_path, jobs=1).failures[0].error
    assert b"placeholder" in (tmp_path / "site/images/reel/1.large.jpg").read_bytes()


def test_a_failed_scan_still_obeys_publish_and_exclude(built):
    cut_short(built / "raw/book.pdf")
    cut_short(built / "raw/reel/0002.tif")
    configure(built, '[documents]\nbook.publish = false\nreel.exclude = ["0002.tif"]')
    assert not ingest.build(built).failures
    assert [page["number"] for page in catalogued(built)] == [1, 4, 5]
    assert len(list((built / "site").rglob("*.jpg"))) == 9


def test_a_new_bad_file_is_named_and_the_rest_is_built(tmp_path):
    reel(tmp_path)
    (tmp_path / "raw/reel/0000.jpg").write_bytes(b"")
    (tmp_path / "raw/book.pdf").write_text("<html>Not found</html>")
    configure(tmp_path, "[documents.book.pins]\n30 = 90")
    report = ingest.build(tmp_path)
    assert [failure.source for failure in report.failures] == ["book.pdf", "reel/0000.jpg"]
    assert [page.number for page in report.pages] == [2, 3, 4]


def test_a_decoder_that_crashes_or_hangs_costs_that_scan_only():
    jobs = {
        "crash": Job("os:_exit", 11, 60),
        "hang": Job("time:sleep", 600, 1),
        **{n: Job("operator:neg", n, 60) for n in range(8)},
    }
    with local_pool(2, silent) as pool:
        outcomes = dict(pool.run("", list(jobs), jobs.get))
    assert "crashed" in str(outcomes.pop("crash"))
    assert "took over 1 seconds" in str(outcomes.pop("hang"))
    assert outcomes == {n: -n for n in range(8)}


def test_large_scans_do_not_run_at_once_when_memory_would_not_hold_them():
    running, peaks = [], []

    def perform(job):
        running.append(job)
        peaks.append(len(running))
        time.sleep(0.01)
        running.pop()

    with ThreadPoolExecutor(4) as threads:
        pool = Pool(lambda job: threads.submit(perform, job), lambda: 4, lambda: 100, silent)
        done = list(pool.run("", [60, 60, 500, 60], lambda need: Job("", None, 1, need)))
    assert (len(done), max(peaks)) == (4, 1)


@posix
def test_past_the_limits_the_refusal_is_quick_and_small(tmp_path):
    from tests.ingest.test_decoding_images import claiming

    reel(tmp_path, turns=[0])
    claiming(tmp_path / "raw/reel/bomb.png", 200_000, 200_000)
    write_pdf(tmp_path / "raw/long.pdf", [sheet(content=" ")] * 20_001)
    capped = ["sh", "-c", 'ulimit -v 3000000; ulimit -t 60; exec "$@"', "-", *INGEST]
    said = subprocess.run([*capped, "build", tmp_path], capture_output=True, text=True).stdout
    assert "over the limit of 600 megapixels" in said
    assert "more than 20,000 pages" in said
    assert len(catalogued(tmp_path)) == 1


def test_a_scan_that_changes_during_a_build_is_picked_up_by_the_next(tmp_path):
    reel(tmp_path)

    def swap_after_hashing(label, total):
        if label == "Reading pages":
            save(tmp_path, "reel/0002.jpg", page(9))
        return silent(label, total)

    report = build(Project.at(tmp_path), Options(progress=swap_after_hashing))
    assert "changed while it was being read" in report.failures[0].error
    assert difference(published(tmp_path, ingest.build(tmp_path).pages[1]), page(9)) < 2
    save(tmp_path, "reel/0002.jpg", page(2))
    assert difference(published(tmp_path, ingest.build(tmp_path).pages[1]), page(2)) < 2


@pytest.mark.parametrize("seed", range(3))
def test_damage_to_the_cache_and_the_site_heals(built, seed):
    chance, before = random.Random(seed), contents(built / "site")
    victims = [*(built / ".ingest").iterdir(), *chance.sample(sorted(before), 8)]
    for path in (built / "site" / victim for victim in victims):
        data = bytearray(path.read_bytes() or b" ")
        for _ in range(5):
            data[chance.randrange(len(data))] ^= 1
        path.write_bytes(chance.choice([data, data, data[: len(data) // 2]]))
    assert not ingest.build(built).failures
    assert contents(built / "site") == before


@pytest.mark.parametrize("state", ["missing", "empty", "clutter"])
def test_an_unmounted_drive_never_prunes_the_site(built, state):
    before = dates(built / "site")
    shutil.rmtree(built / "raw")
    if state != "missing":
        (built / "raw/reel").mkdir(parents=True)
    if state == "clutter":
        (built / "raw/.DS_Store").write_text("x")
    stopped = run("build", built)
    assert (stopped.returncode, "mounted" in stopped.stderr) == (2, True)
    assert dates(built / "site") == before


@posix
def test_a_linked_folder_that_goes_missing_never_prunes_the_site(tmp_path):
    reel(tmp_path)
    reel(tmp_path / "drive")
    (tmp_path / "raw/linked").symlink_to(tmp_path / "drive/raw/reel")
    assert len(ingest.build(tmp_path).pages) == 6
    shutil.rmtree(tmp_path / "drive")
    with pytest.raises(ingest.IngestError, match="leads nowhere"):
        ingest.build(tmp_path)


@posix
def test_links_and_pipes_cannot_trap_the_walk(tmp_path):
    reel(tmp_path)
    for name, target in {
        "reel/again": ".",
        "reel/up": "../..",
        "a": "reel",
        "self": "self",
    }.items():
        (tmp_path / "raw" / name).symlink_to(target)
    os.mkfifo(tmp_path / "raw/reel/pipe.jpg")
    report = ingest.build(tmp_path)
    assert [page.source for page in report.pages] == [f"reel/000{n}.jpg" for n in (1, 2, 3)]
    assert len(report.notes) == 5


@pytest.mark.parametrize("out", ["raw", "raw/reel/site", ".", "report", ".ingest/site"])
def test_output_among_the_scans_or_the_private_files_is_refused(tmp_path, out):
    reel(tmp_path)
    before = set(tmp_path.rglob("*"))
    with pytest.raises(ingest.IngestError, match="overlaps"):
        ingest.build(tmp_path, out=tmp_path / out)
    assert set(tmp_path.rglob("*")) == before


def test_somebody_elses_home_page_is_not_overwritten(tmp_path):
    reel(tmp_path)
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("mine")
    with pytest.raises(ingest.IngestError, match="did not write"):
        ingest.build(tmp_path)
    assert contents(tmp_path / "site") == {"index.html": b"mine"}


def test_the_list_of_our_files_cannot_reach_outside_the_site(built):
    with (built / "site/ingest-files.txt").open("a") as listed:
        listed.write(f"../raw/book.pdf\n{built / 'raw/book.pdf'}\n")
    ingest.build(built)
    assert (built / "raw/book.pdf").exists()


@pytest.mark.parametrize("text", ["[site\n", "[documents.reel.pins]\n9 = 90", "[documents.rel]"])
def test_bad_configuration_stops_the_run_before_anything_is_written(tmp_path, text):
    reel(tmp_path)
    configure(tmp_path, text)
    stopped = run("build", tmp_path)
    assert stopped.returncode == 2
    assert "editorial.toml" in stopped.stderr
    assert "Traceback" not in stopped.stderr
    assert {path.name for path in tmp_path.iterdir()} == {"raw", "editorial.toml"}


def test_a_failed_tiff_keeps_its_page_count_though_its_last_page_is_excluded(built):
    configure(built, '[documents.reel]\nexclude = ["0002.tif#2"]\npins = {5 = 0}')
    ingest.build(built)
    before = [(page["number"], page["slug"]) for page in catalogued(built)]
    (built / "raw/reel/0002.tif").write_bytes(b"")
    shutil.rmtree(built / ".ingest")
    assert len(ingest.build(built).failures) == 1
    assert [(page["number"], page["slug"]) for page in catalogued(built)] == before


def test_a_new_folder_cannot_take_over_the_turn_of_a_pdf_of_its_name(built):
    configure(built, "[documents.book]\nturn = 180")
    save(built, "book/cover.jpg", page())
    assert "both a folder and a PDF" in run("build", built).stderr
    configure(built, '[documents.book]\nturn = 0\n[documents."book.pdf"]\nturn = 180')
    assert [page.turn for page in ingest.build(built).pages[:3]] == [0, 180, 180]


def test_the_report_is_refreshed_after_its_list_of_files_is_lost(built):
    (built / "report/ingest-files.txt").unlink()
    save(built, "reel/new.jpg", page())
    assert not ingest.build(built).failures
    assert any(b"new.jpg" in data for data in contents(built / "report").values())


def test_a_broken_template_stops_the_run_before_anything_is_written(tmp_path):
    reel(tmp_path)
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates/page.html").write_text("\n{% if %}")
    stopped = run("build", tmp_path)
    assert (stopped.returncode, "page.html, line 2" in stopped.stderr) == (2, True)
    assert {path.name for path in tmp_path.iterdir()} == {"raw", "templates"}
