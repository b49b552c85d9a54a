"""A recogniser may answer after the pages that it was sent have been exported again."""

import pytest

from tests.ingest.archives import configure, page, save
from tests.ingest.export.exports import exported, opened
from tests.ingest.secrets import WORD, leaks
from tests.ingest.texts.recognising import build, write
from tests.ingest.texts.test_boxes import check_boxes, recognised, spread

SETTINGS = '[build]\ntexts = "ocr"\n[documents.d]\n'


@pytest.fixture
def project(tmp_path):
    for number in 1, 2, 3:
        save(tmp_path, f"d/{number}.png", page(number, (300, 400)))
    configure(tmp_path, SETTINGS + "turn = 0")
    exported(tmp_path, "png")
    return tmp_path


def rescan(project):
    save(project, "d/1.png", page(9, (300, 400)))
    exported(project, "png")


def held_back(project):
    notes = build(project)[1]
    return not leaks(project) and ["another picture" in note for note in notes] == [True]


def test_the_text_of_a_replaced_scan_is_not_taken_for_that_of_the_new_one(project):
    rescan(project)
    write(project, "ocr/d/1.txt", WORD)
    assert held_back(project)

    (project / "ocr/d/1.png").unlink()
    exported(project, "png")
    assert held_back(project)

    for name in "1.png", "1.txt":
        (project / "ocr/d" / name).unlink()
    exported(project, "png")
    write(project, "ocr/d/1.txt", WORD)
    assert not build(project)[1] and leaks(project)


def test_a_rescan_of_a_page_that_had_its_text_is_simply_recognised_again(project):
    write(project, "ocr/d/1.txt", "the first reading")
    rescan(project)
    write(project, "ocr/d/1.txt", WORD)
    assert not build(project)[1] and leaks(project)


def test_a_name_that_lay_unused_for_a_while_is_no_safer(project):
    (project / "raw/d/1.png").unlink()
    exported(project, "png")
    rescan(project)
    write(project, "ocr/d/1.txt", WORD)
    assert held_back(project)


def test_a_page_that_was_excluded_for_a_while_takes_its_text(project):
    for lines in 'turn = 0\nexclude = ["1.png"]', "turn = 0":
        configure(project, SETTINGS + lines)
        exported(project, "png")
    write(project, "ocr/d/1.txt", WORD)
    assert not build(project)[1] and leaks(project)


def test_a_corrected_text_of_an_excluded_page_does_not_pass_to_its_successor(project):
    write(project, "ocr/d/1.txt", "the first reading")
    (project / "raw/d/1.png").rename(project / "raw/d/4.png")
    configure(project, SETTINGS + 'turn = 0\nexclude = ["4.png"]')
    rescan(project)
    write(project, "ocr/d/1.txt", WORD)
    assert held_back(project)


@pytest.mark.parametrize("recognised_at", [0, 180])
def test_boxes_find_which_way_up_their_page_was_exported(tmp_path, recognised_at):
    save(tmp_path, "d/a.png", spread(0))
    texts = {}
    for turn in 180, 0:
        configure(tmp_path, SETTINGS + f"turn = {turn}")
        exported(tmp_path, "png")
        texts[turn] = recognised(opened(tmp_path, "d/a.png"))
    write(tmp_path, "ocr/d/a.xml", texts[recognised_at])
    assert not [note for note in build(tmp_path)[1] if "boxes" in note]
    assert len(check_boxes(tmp_path)) == 24
