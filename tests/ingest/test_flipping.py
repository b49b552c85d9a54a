"""Film that was scanned from the back, and negatives."""

import pytest
from PIL import ImageOps

import ingest
from ingest.editing.as_scanned import as_scanned
from ingest.report.html.leaves import Leaves
from ingest.report.terminal import as_text
from ingest.report.whole import last_build
from tests.ingest.archives import configure, difference, needing, page, published, save


def film(project, flips, turn=0):
    """`flips` has a word for each frame, with m for mirrored and n for negative."""
    for number, flip in enumerate(flips, 1):
        frame = needing(turn, page(number))
        frame = ImageOps.mirror(frame) if "m" in flip else frame
        save(project, f"reel/{number:04}.jpg", ImageOps.invert(frame) if "n" in flip else frame)


def paste(project, report):
    lines = [flip.line for flip in report.documents[0].flips]
    assert all(f"\n  {line}\n" in as_text(report) for line in lines)
    configure(project, "\n".join(["[documents.reel]", *lines]))
    return lines


def test_a_mirrored_negative_reel_on_its_side_is_mended_by_the_suggested_lines(tmp_path):
    film(tmp_path, ["mn"] * 3, turn=90)
    report = ingest.build(tmp_path)
    assert report.documents[0].suggestions == ("mirror", "invert")
    assert report.documents[0].flips[0].turn == 90
    assert report.awaits_review and not any(each.pin for each in report.pages)
    assert 'class="mirror"' in (tmp_path / "report/index.html").read_text()

    assert paste(tmp_path, report) == ["mirror = true", "invert = true"]
    report = ingest.build(tmp_path)
    assert not (report.awaits_review or report.documents[0].suggestions)
    assert [each.turn for each in report.pages] == [90] * 3
    assert difference(published(tmp_path, report.pages[0]), page(1)) < 2
    to_review = as_scanned(last_build(tmp_path)[0], Leaves(report)["reel"][0], "medium")
    assert difference(to_review.image, needing(90, page(1))) < 2


def test_a_run_of_frames_is_named_and_only_those_are_remade(tmp_path):
    film(tmp_path, ["", "m", "m", "m", "", "m", ""])
    assert paste(tmp_path, ingest.build(tmp_path)) == ['mirror = ["0002.jpg-0004.jpg"]']
    report = ingest.build(tmp_path)
    assert (report.summary.pages_read, report.summary.pages_encoded) == (3, 3)
    assert difference(published(tmp_path, report.pages[1]), page(2)) < 2


@pytest.mark.parametrize(("flip", "setting"), [("m", "mirror"), ("n", "invert")])
def test_nothing_is_flipped_unasked_and_false_ends_the_suggestion(tmp_path, flip, setting):
    film(tmp_path, [flip] * 2)
    report = ingest.build(tmp_path)
    assert report.documents[0].suggestions == (setting,)
    assert report.documents[0].awaits_review == (setting == "mirror")
    assert difference(published(tmp_path, report.pages[0]), page(1)) > 4
    configure(tmp_path, f"documents.reel.{setting} = false")
    report = ingest.build(tmp_path)
    assert not (report.documents[0].suggestions or report.summary.pages_encoded)


def test_the_lock_knows_a_page_by_its_scan_however_it_is_flipped(tmp_path):
    film(tmp_path, ["m"])
    rows = []
    for setting in "false", "true":
        configure(tmp_path, f"[documents.reel]\nmirror = {setting}\ninvert = {setting}\nkeep = [1]")
        (tmp_path / "editorial.lock").unlink(missing_ok=True)
        ingest.build(tmp_path)
        rows.append((tmp_path / "editorial.lock").read_text())
    assert rows[0] == rows[1]
