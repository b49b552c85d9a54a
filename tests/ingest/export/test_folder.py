"""An export costs what changed, holds nothing withheld, and harms no other file."""

import os
import random
import shutil
import subprocess
import time

import pytest

import ingest
from editorial import EditorialError
from ingest.errors import IngestError
from ingest.export.folder import STAGING
from ingest.export.record import RECORD, read_record
from ingest.files import file_digest
from tests.ingest.archives import (
    INGEST,
    blank,
    configure,
    contents,
    dates,
    page,
    reel,
    rewritten,
    run,
    save,
)
from tests.ingest.export.exports import exported, files, frames
from tests.ingest.secrets import WORD, leaks, save_pdf
from tests.site_build.pdf_reading import by_pdfium, check


@pytest.fixture
def project(tmp_path):
    reel(tmp_path, turns=[90, 90, 0])
    reel(tmp_path, "diary", turns=[0], first_seed=10)
    return tmp_path


def test_files_keep_their_folders_and_stems(tmp_path):
    for seed, source in enumerate(["Box 1/Brief é.v2.jpg", "a/1.jpg", "a/1.png", "loose.jpg"]):
        save(tmp_path, source, page(seed))
    save(tmp_path, "a/many.tif", [page(5), page(6)])
    save(tmp_path, "a/many-0001.png", page(7))
    save_pdf(tmp_path, "a/book.pdf", [page(8)])
    exported(tmp_path)
    assert files(tmp_path) == [
        "Box 1/Brief é.v2.tif",
        "a/1.jpg.tif",
        "a/1.png.tif",
        "a/book/0001.tif",
        "a/many-0001.png.tif",
        "a/many-0002.tif",
        "a/many.tif-0001.tif",
        "loose.tif",
    ]
    exported(tmp_path, "pdf", to="pdf")
    assert files(tmp_path, "pdf") == ["Box 1.pdf", "Loose pages.pdf", "a.pdf", "a/book.pdf"]
    assert not (tmp_path / "site").exists()


def test_only_what_changed_is_written(project):
    assert exported(project).encoded == 4
    before = dates(project / "ocr")
    assert exported(project).unchanged == 4
    shutil.rmtree(project / ".ingest")
    assert exported(project).unchanged == 4
    assert not rewritten(project / "ocr", before)

    configure(project, "[documents.reel.pins]\n2 = 270")
    (project / "ocr/diary/0001.tif").unlink()
    assert exported(project).written == ["diary/0001.tif", "reel/0002.tif"]
    exported(project, to="clean")
    kept, clean = (contents(project / folder) | {RECORD: b""} for folder in ("ocr", "clean"))
    assert kept == clean


def test_a_changed_text_or_title_encodes_no_image_again(project):
    save(project, "reel/0004.tif", page(4).convert("1", dither=0))
    (text := project / "raw/reel/0002.txt").write_text("The first reading")
    assert exported(project, "pdf").encoded == 5
    assert exported(project, "pdf").unchanged == 2
    text.write_text("The second reading")
    configure(project, '[documents.reel]\ntitle = "Harbour"\nlabels = {"1-4" = "1r"}')
    done = exported(project, "pdf")
    assert (done.written, done.encoded) == (["reel.pdf"], 0)
    assert by_pdfium(project / "ocr/reel.pdf") == ["The second reading"]
    exported(project, "pdf", to="clean")
    assert (project / "ocr/reel.pdf").read_bytes() == (project / "clean/reel.pdf").read_bytes()
    check(project / "ocr/reel.pdf")


def test_excluded_and_blank_pages_and_withheld_documents_never_go_out(project):
    save(project, "reel/0004.jpg", blank())
    (project / "raw/reel/0002.txt").write_text("Xanthippe")
    configure(
        project,
        "documents.reel = {exclude = [2], drop_blank = true}\ndocuments.diary.publish = false",
    )
    exported(project, "jpeg")
    exported(project, "pdf")
    assert files(project) == ["reel.pdf", "reel/0001.jpg", "reel/0003.jpg"]
    assert (project / "ocr/reel.pdf").read_bytes().count(b"/Subtype /Image") == 2
    assert not by_pdfium(project / "ocr/reel.pdf")
    assert exported(project, document="diary").written == []


@pytest.mark.parametrize(("kind", "document"), [("tiff", None), ("png", "diary"), ("pdf", "diary")])
def test_what_is_withheld_later_is_removed_by_any_export(project, kind, document):
    reel(project, "private/Xanthippe", turns=[0], first_seed=20)
    exported(project)
    exported(project, "pdf")
    configure(project, "documents.reel.exclude = [2]\ndocuments.private.publish = false")
    gone = ["private/Xanthippe.pdf", "private/Xanthippe/0001.tif", "reel.pdf", "reel/0002.tif"]
    assert exported(project, kind, document).removed == gone
    assert not (project / "ocr/private").exists()
    assert {"diary.pdf", "reel/0001.tif", "reel/0003.tif"} <= set(files(project))
    assert b"Xanthippe" not in (project / "ocr" / RECORD).read_bytes()


def test_an_entry_that_has_slid_stops_an_export_as_it_does_a_build(project):
    configure(project, "documents.reel.exclude = [2]")
    exported(project)
    before = contents(project / "ocr")
    save(project, "reel/0000.jpg", page(30))
    with pytest.raises(EditorialError, match="now land on other scans"):
        exported(project)
    assert contents(project / "ocr") == before


def test_losing_the_settings_releases_nothing(project):
    configure(project, "documents.diary.publish = false")
    exported(project)
    (project / "editorial.toml").unlink()
    with pytest.raises(EditorialError, match="used to withhold"):
        exported(project)


def test_a_text_stays_with_its_picture_when_scans_are_renumbered(project):
    exported(project)
    first = frames(project)["reel/0001"]
    (text := project / "ocr/reel/0001.hocr.txt").write_text("Of the first picture")
    (project / "raw/reel/0001.jpg").rename(project / "raw/reel/0009.jpg")
    save(project, "reel/0001.jpg", page(30))
    exported(project)
    record = read_record(project / "ocr")
    [seen] = record.candidates("reel/0001", "reel/0001.hocr.txt", file_digest(text))
    assert seen.frame == first
    assert frames(project)["reel/0009"].scan == first.scan != frames(project)["reel/0001"].scan


def test_a_text_from_before_the_export_counts_once_it_is_recognised_again(project):
    configure(project, 'build.texts = "ocr"')
    (project / "ocr/diary").mkdir(parents=True)
    (text := project / "ocr/diary/0001.txt").write_text(WORD)
    exported(project)
    [note] = ingest.build(project, jobs=1).notes
    assert "older than its page's export" in str(note)
    text.unlink()
    exported(project)
    text.write_text(WORD)
    assert not ingest.build(project, jobs=1).notes
    assert leaks(project)
    configure(project, 'build.texts = "ocr"\ndocuments.diary.publish = false')
    ingest.build(project, jobs=1)
    assert not leaks(project)


def test_files_of_others_are_neither_replaced_nor_deleted(project):
    (project / "ocr/diary").mkdir(parents=True)
    (project / "ocr/diary/0001.tif").write_bytes(b"a stranger")
    [failure] = exported(project).failures
    assert "which it did not write" in failure.error
    (project / "ocr/reel/0001.tif").write_bytes(b"retouched")
    (project / "ocr/reel/0002.txt").write_bytes(b"recognised")
    configure(project, "documents.reel.publish = false\ndocuments.diary.publish = false")
    [failure] = exported(project).failures
    assert "delete it yourself" in failure.error
    left = contents(project / "ocr")
    assert sorted(left[path] for path in files(project)) == [
        b"a stranger",
        b"recognised",
        b"retouched",
    ]


def test_a_scan_that_fails_is_named_and_the_rest_goes_out(project):
    (project / "raw/reel/0002.jpg").write_bytes(b"")
    done = run("export", project, "--to", project / "ocr", "--format", "pdf", "--jobs", 1)
    assert done.returncode == 1
    assert "reel/0002.jpg: the file is empty" in done.stderr
    assert "Wrote 2 files" in done.stdout


@pytest.mark.parametrize("to", [".", "..", "raw", "raw/reel/out", "site/ocr", "report", ".ingest"])
def test_a_folder_that_a_build_uses_is_refused(project, to):
    before = contents(project)
    with pytest.raises(IngestError, match="would overlap"):
        exported(project, to=to)
    assert contents(project) == before


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_links_lead_no_export_among_the_scans(project):
    (project / "drive").mkdir()
    (project / "raw/more").symlink_to(project / "drive")
    with pytest.raises(IngestError, match="would overlap"):
        exported(project, to="drive/ocr")
    assert not (project / "drive/ocr").exists()
    (project / "ocr").mkdir()
    (project / "ocr/diary").symlink_to(project / "raw/diary")
    assert "is a link" in exported(project).failures[0].error
    assert list(contents(project / "raw/diary")) == ["0001.jpg"]


def test_the_folders_of_the_last_build_are_used_and_refused(project):
    (project / "raw").rename(project / "scans")
    ingest.build(project, raw=project / "scans", out=project / "public", jobs=1)
    assert "would overlap" in run("export", project, "--to", project / "public/ocr").stderr
    done = run("export", project, "--to", project / "ocr", "--document", "diary", "--jobs", 1)
    assert "Reading pages" not in done.stderr
    assert files(project) == ["diary/0001.tif"]


def test_another_projects_export_and_an_unknown_document_are_refused(project, tmp_path_factory):
    exported(project)
    reel(other := tmp_path_factory.mktemp("other"), "ledger", turns=[0], first_seed=50)
    with pytest.raises(IngestError, match="an export of other scans"):
        exported(other, to=project / "ocr")
    with pytest.raises(IngestError, match='Did you mean "diary"'):
        exported(project, document="dairy")


@pytest.mark.parametrize("kind", ["png", "pdf"])
def test_an_export_that_is_killed_is_finished_by_the_next(project, kind):
    reel(project, "long", turns=[90] * 12, first_seed=40)
    total = exported(project, kind, to="clean").encoded
    command = [*INGEST, "export", "--to", "ocr", "--format", kind, "--jobs", "1"]
    for staged in sorted(random.Random(1).sample(range(3, 9), 2)):
        with subprocess.Popen(command, cwd=project, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and len(list(project.glob(f"ocr/{STAGING}/*"))) < staged:
                time.sleep(0.002)
            process.kill()
    done = exported(project, kind)
    assert not done.failures
    assert done.encoded < total
    kept, clean = (contents(project / folder) | {RECORD: b""} for folder in ("ocr", "clean"))
    assert kept == clean
