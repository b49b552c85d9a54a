import tomllib

import pytest

import ingest
from ingest.report.doubles import doubles
from tests.ingest.archives import configure, page, save


def published(*documents):
    """Each is a folder and its scans' extension, as in `master/reel.tif`."""
    named = (each.rpartition(".") for each in documents)
    return {name: [f"{name}/{n:04}.{end}" for n in range(20)] for name, _, end in named}


@pytest.mark.parametrize(
    ("documents", "withheld"),
    [
        (["master.tif", "access.jpg"], ["access"]),
        (["a/Masters.jpg", "a/Access.jpg", "a/thumbs.jpg", "a/b.jpg"], ["a/Access", "a/thumbs"]),
        (["r1_tiff.tif", "r1_jpeg.jpg", "r2_tiff.tif", "r2_jpeg.jpg"], ["r1_jpeg", "r2_jpeg"]),
        (["master/a.tif", "master/b.tif", "access/a.jpg", "access/b.jpg"], ["access"]),
        (["master/a.tif", "access/a.jpg", "access/b.jpg"], ["access/a"]),
        (["moeder.tif", "kopie.jpg"], ["kopie"]),
        (["reel1.jpg", "reel2.jpg"], []),
        (["reel1.tif", "reel2.jpg", "reel3.jpg"], []),
        (["a/master.tif", "b/access.jpg"], []),
    ],
)
def test_the_lesser_of_two_folders_with_the_same_stems_is_named(documents, withheld):
    assert [note.source for note in doubles(published(*documents))] == withheld


def test_folders_with_other_stems_are_not_doubles():
    assert not list(doubles({"master": ["master/1.tif"], "access": ["access/2.jpg"]}))


def test_two_short_documents_in_different_formats_are_not_doubles():
    assert not list(doubles({"deed": ["deed/1.tif"], "letter": ["letter/1.jpg"]}))


def test_the_line_in_the_note_withholds_the_double(tmp_path):
    for source in ("box 1/master/1.tif", "box 1/access/1.jpg"):
        save(tmp_path, source, page())
    [note] = ingest.build(tmp_path, jobs=1).notes
    line, header = note.note.split("`")[1::2]
    assert tomllib.loads(header) == {"documents": {"box 1/access": {}}}
    configure(tmp_path, f"{header}\n{line}")
    report = ingest.build(tmp_path, jobs=1)
    assert ([page.source for page in report.pages], report.notes) == (["box 1/master/1.tif"], ())


def test_many_notes_of_one_folder_and_cause_are_one(tmp_path):
    save(tmp_path, "reel/1.jpg", page())
    sidecars = [f"reel/{n:02}.md5" for n in range(88)]
    for source in (*sidecars, "reel/.hidden", "all.md5"):
        (tmp_path / "raw" / source).touch()
    notes = ingest.build(tmp_path, jobs=1).notes
    assert [note.source for note in notes] == ["all.md5", "reel/", "reel/.hidden"]
    assert notes[1].note.endswith("(88 files: 00.md5, 01.md5, 02.md5 and 85 more)")
    assert notes[1].files == tuple(sidecars)


def test_a_build_says_that_lists_of_checksums_are_for_the_check(tmp_path):
    save(tmp_path, "data/1.jpg", page())
    lists = {"bagit.txt", "manifest-md5.txt", "data/1.jpg.md5"}
    for name in (*lists, "notes.txt"):
        (tmp_path / "raw" / name).write_text("words")
    notes = ingest.build(tmp_path, jobs=1).notes
    assert {note.source for note in notes if "`ingest check`" in note.note} == lists
