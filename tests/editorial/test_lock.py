from dataclasses import replace

import pytest

from editorial import EditorialError, Scan, check_lock
from tests.editorial.projects import frames, resolved

PIN = "[documents.d.pins]\n2 = 90\n"
A, B, C = frames(3)


@pytest.fixture
def build(tmp_path):
    def build(scans, text=PIN, markers=(), accept=False):
        path = tmp_path / "editorial.lock"
        documents = resolved(tmp_path, text, {"d": scans})
        lock = check_lock(path, documents, {"d": markers}, accept=accept)
        if lock is not None:
            path.write_text(lock, encoding="utf-8")
        return lock

    return build


def test_pins_by_file_name_need_no_lock(build):
    assert build([A, B], '[documents.d.pins]\n"0002.jpg" = 90') is None


@pytest.mark.parametrize(("text", "markers"), [(PIN, ()), ("", [2])])
def test_an_inserted_cover_stops_the_build_until_it_is_accepted(build, text, markers):
    build([A, B], text, markers)
    scans = [Scan("0000.jpg", digest="cover"), A, B]
    with pytest.raises(EditorialError, match=r"(?s)was 0002.jpg, and is now 0001.jpg.*--accept"):
        build(scans, text, markers)
    assert build(scans, text, markers, accept=True) == build(scans, text, markers)


@pytest.mark.parametrize(
    "second",
    [
        replace(B, digest="rescanned"),
        replace(B, name='renamed\t"2".jpg'),
        Scan("0002.tif", digest="master", aliases=("0002.jpg",)),
    ],
)
def test_a_rescan_or_a_rename_is_the_same_page(build, second):
    before = build([A, B])
    assert before != build([A, second]) == build([A, second])


def test_renumbered_files_are_noticed(build):
    build([A, B])
    with pytest.raises(EditorialError, match=r"now named 0003\.jpg"):
        build([replace(A, digest="new"), replace(B, digest=A.digest), replace(C, digest=B.digest)])


@pytest.mark.parametrize("text", [PIN, '[documents.d.pins]\n"d.pdf#2" = 90'])
def test_a_pdf_that_gained_a_page_is_noticed(build, text):
    build([Scan("d.pdf", 5, "old")], text)
    with pytest.raises(EditorialError, match=r"of 5 pages, and is now d\.pdf#2 of 6"):
        build([Scan("d.pdf", 6, "new")], text)


def test_failed_and_withheld_scans_keep_their_entries(build):
    before = build([Scan("d.pdf", 5, "old")])
    assert build([Scan("d.pdf", 1, "broken", failed=True)]) == before
    assert build([Scan("d.pdf", 5, "broken", failed=True)]) == before
    assert build([Scan("d.pdf", 6, "new")], "[documents.d]\npublish = false") == before


def test_a_newly_typed_number_is_recorded_and_an_unused_one_forgotten(build):
    build([A, B])
    lock = build([C, A, B], "[documents.d.pins]\n3 = 90")
    assert lock.splitlines()[3:] == ["d\t3\t0002.jpg\t1\t1\td2"]


def test_a_lock_checked_out_on_windows_is_read(build, tmp_path):
    lock = build([A, B])
    (tmp_path / "editorial.lock").write_bytes(lock.replace("\n", "\r\n").encode("utf-8-sig"))
    with pytest.raises(EditorialError, match="other scans"):
        build([B, A])


def test_a_merge_conflict_in_the_lock_is_named(build, tmp_path):
    lock = build([A, B])
    (tmp_path / "editorial.lock").write_text(f"{lock}<<<<<<< HEAD\n", encoding="utf-8")
    with pytest.raises(EditorialError, match="line 5: the lock has a merge conflict"):
        build([A, B])
    assert build([A, B], accept=True) == lock
