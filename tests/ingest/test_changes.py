"""Nothing enters, changes or leaves the site without being named."""

import json
import shutil

import pytest

import ingest
from tests.ingest.archives import blank, configure, contents, page, reel, run, save
from tests.ingest.secrets import WORD, leaks


@pytest.fixture
def built(tmp_path):
    reel(tmp_path)
    reel(tmp_path, "box/letters", first_seed=10)
    (tmp_path / "raw/box/letters/transcript.txt").write_text(f"[page 1] {WORD}")
    configure(tmp_path, '[site]\nbase_url = "https://example.org/"')
    ingest.build(tmp_path)
    return tmp_path


def changes(project, *options):
    said = run("build", project, *options).stdout
    section = said.partition("Changed since the last build\n")[2].partition("\n\n")[0]
    return [line.strip() for line in section.splitlines()]


@pytest.mark.parametrize("lost", [[], [".ingest"], [".ingest", "site"]], ids=str)
def test_a_document_whose_scans_are_gone_stays_until_that_is_accepted(built, lost):
    shutil.rmtree(built / "raw/box")
    for folder in lost:
        shutil.rmtree(built / folder)
    before = contents(built / "site"), (built / "editorial.lock").read_bytes()
    stopped = run("build", built, "--accept-order")
    assert stopped.returncode == 2
    assert '"box/letters"' in stopped.stderr
    assert "--accept-removal" in stopped.stderr
    assert (contents(built / "site"), (built / "editorial.lock").read_bytes()) == before
    assert run("build", built, "--accept-removal").returncode == 0
    assert not leaks(built)
    assert "letters" not in (built / "editorial.lock").read_text()
    assert run("build", built).returncode == 0


def test_another_delivery_does_not_replace_the_archive(built):
    save(built / "feb", "reel/0101.jpg", page(30))
    with pytest.raises(ingest.IngestError, match='2 published documents are gone: "box/letters"'):
        ingest.build(built, raw=built / "feb/raw")


def test_an_identical_document_elsewhere_is_not_a_move(built):
    reel(built, "copy")
    ingest.build(built)
    shutil.rmtree(built / "raw/copy")
    with pytest.raises(ingest.IngestError, match='"copy"'):
        ingest.build(built)


def test_a_moved_document_needs_no_consent_and_is_named(built):
    (built / "raw/box/letters").rename(built / "raw/post")
    assert changes(built) == [
        "post: moved here, with 3 pages (box/letters/0001.jpg to 0001.jpg and 2 more)"
    ]


@pytest.mark.parametrize("cache_lost", [False, True])
def test_the_report_names_what_was_added_replaced_moved_and_removed(built, cache_lost):
    save(built, "reel/0001.jpg", page(20))
    (built / "raw/reel/0002.jpg").rename(built / "raw/reel/0005.jpg")
    (built / "raw/reel/0003.jpg").unlink()
    save(built, "reel/0004.jpg", page(21))
    configure(built, "[documents.box]\npublish = false")
    if cache_lost:
        shutil.rmtree(built / ".ingest")
    assert changes(built) == [
        "reel: added 0004.jpg",
        "reel: replaced 0001.jpg",
        "reel: moved 0002.jpg to 0005.jpg",
        "box/letters: removed, with 3 pages",
        "reel: removed 0003.jpg",
    ]
    assert json.loads(run("report", built, "--json").stdout)["changes"][2] == {
        "document": "reel",
        "change": "moved",
        "sources": ["reel/0005.jpg"],
        "moved_from": ["reel/0002.jpg"],
        "whole": False,
    }
    assert changes(built) == []
    assert "moved 0002.jpg to 0005.jpg" in (built / "report/index.html").read_text()


def test_a_large_change_takes_few_lines(tmp_path):
    for number in range(45):
        save(tmp_path, f"item-{number}/1.png", blank((40, 50 + number)))
    assert len(changes(tmp_path)) == 11
    assert len(json.loads(run("report", tmp_path, "--json").stdout)["changes"]) == 45


@pytest.mark.parametrize("cache_lost", [False, True])
def test_without_its_top_level_files_the_site_is_still_known_to_be_ours(built, cache_lost):
    (built / "templates/assets").mkdir(parents=True)
    (built / "templates/assets/custom.css").write_text("a {}")
    ingest.build(built)
    theirs = {"iiif/theirs/manifest.json": b"{}", "assets/theirs.css": b"", "search/a.js": b""}
    for path, data in theirs.items():
        (built / "site" / path).parent.mkdir(exist_ok=True)
        (built / "site" / path).write_bytes(data)
    for path in (path for path in (built / "site").iterdir() if path.is_file()):
        path.unlink()
    if cache_lost:
        shutil.rmtree(built / ".ingest")
    (built / "templates/assets/custom.css").write_text("b {}")
    configure(built, 'site.base_url = "https://example.org/"\ndocuments.box.publish = false')
    ingest.build(built)
    left = contents(built / "site")
    shutil.rmtree(built / "site")
    ingest.build(built)
    assert left == contents(built / "site") | theirs
