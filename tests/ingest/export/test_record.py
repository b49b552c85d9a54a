"""A recogniser's file leads to the picture that it describes, whatever was exported since."""

import random
from dataclasses import replace

import pytest

from ingest.affine import Affine
from ingest.errors import IngestError
from ingest.export.record import RECORD, File, Frame, Record, read_record

UPRIGHT = Frame("a/1.jpg", "hash", 0, None, (80, 100), Affine(1, 0, 0, 0, 1, 0))
INVERTED = replace(UPRIGHT, transform=Affine(-1, 0, 80, 0, -1, 100))
SIDEWAYS = replace(UPRIGHT, size=(100, 80), transform=Affine(0, 1, 0, -1, 0, 100))


def exported(record, frame, texts, digest=None):
    record.begin_round(texts)
    record.show("a/1", frame, digest or repr(frame))
    return record


def seen_by(record, *text):
    return next((each.frame for each in reversed(record.candidates(*text))), None)


def test_a_text_keeps_the_frame_that_it_was_recognised_in():
    record = exported(exported(Record(), INVERTED, {}), UPRIGHT, {"a/1.hocr": "old"})
    assert seen_by(record, "a/1", "a/1.hocr", "old", (80, 100)) == INVERTED
    assert seen_by(record, "a/1", "a/1.hocr", "new", (80, 100)) == UPRIGHT
    assert seen_by(record, "a/1", "a/hocr/1.hocr", "old") == INVERTED
    exported(record, SIDEWAYS, {"a/hocr/1.hocr": "old"})
    assert seen_by(record, "a/1", "a/hocr/1.hocr", "old") == INVERTED


def test_a_text_that_arrives_late_is_known_by_its_size():
    record = exported(exported(Record(), SIDEWAYS, {}), UPRIGHT, {})
    assert seen_by(record, "a/1", "a/1.xml", "late", (100, 80)) == SIDEWAYS


def test_a_text_from_before_the_first_export_is_of_no_known_picture():
    record = exported(Record(), UPRIGHT, {"a/1.hocr": "older"})
    assert seen_by(record, "a/1", "a/1.hocr", "older") is None


def test_a_text_stays_with_a_scan_whose_metadata_alone_changed():
    retagged = replace(UPRIGHT, scan="another hash")
    record = exported(exported(Record(), UPRIGHT, {}, "same"), retagged, {"a/1.txt": "x"}, "same")
    assert seen_by(record, "a/1", "a/1.txt", "x") == retagged


@pytest.mark.parametrize("seed", range(5))
def test_any_order_of_exporting_and_recognising(seed, tmp_path):
    chance, record, shown, truth = random.Random(seed), Record(), {}, {}
    for _ in range(60):
        name = f"a/{chance.randrange(3)}"
        if name in shown and chance.random() < 0.4:
            truth[name] = shown[name]
        else:
            record.begin_round({f"{own}.txt": repr(frame) for own, frame in truth.items()})
            if chance.random() < 0.2:
                shown.pop(name, None)
            else:
                frame = chance.choice([UPRIGHT, INVERTED])
                shown[name] = replace(frame, scan=chance.choice("xyz"))
                record.show(name, shown[name], repr(shown[name]))
            record.files = {f"{own}.tif": File("a", "", "", ()) for own in shown}
            record.forget_gone()
            (tmp_path / RECORD).write_bytes(bytes(record))
            record = read_record(tmp_path)
            assert record.pages.keys() == shown.keys() | truth.keys()
        for own, frame in truth.items():
            assert seen_by(record, own, f"{own}.txt", repr(frame)) == frame


@pytest.mark.parametrize(
    ("content", "cause"), [(b'{"format": 2}', "later release"), (b"<<<<<<< HEAD", "cannot be read")]
)
def test_a_record_that_cannot_be_used_is_refused(content, cause, tmp_path):
    assert read_record(tmp_path) is None
    (tmp_path / RECORD).write_bytes(content)
    with pytest.raises(IngestError, match=cause):
        read_record(tmp_path)
