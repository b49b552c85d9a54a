from dataclasses import dataclass, replace

import pytest

from editorial import TEXT, EditorialError, Guard, Lock, Scan, claims_of, load
from tests.editorial.projects import frames, resolved

PIN = "[documents.d.pins]\n2 = 90\n"
A, B, C = frames(3)


@dataclass
class Unseen:
    """Pictures of which nothing is known but their files' hashes."""

    def likenesses(self, numbers):
        return dict.fromkeys(numbers, "")

    def history(self, number):
        return "new"

    def unsuited(self, rescans):
        return []


@pytest.fixture
def build(tmp_path):
    def build(scans, text=PIN, markers=(), accept=False):
        lock = Lock.read(tmp_path / "editorial.lock", lenient=accept)
        document = resolved(tmp_path, text, {"d": scans})["d"]
        texts = list(claims_of(TEXT, "", markers, by_number=True))
        guard = Guard(load(tmp_path / "editorial.toml"), lock, ["d"], {})
        guard.follow(document, texts, False, Unseen())
        guard.check(accept=accept)
        if (new := lock.replacing(guard.sections())) is not None:
            lock.path.write_bytes(new)
        return Lock.read(lock.path).rows("d")

    return build


def test_without_entries_or_markers_there_is_no_lock(build, tmp_path):
    build([A, B], '[documents.d]\ntitle = "Brief"')
    assert not (tmp_path / "editorial.lock").exists()


@pytest.mark.parametrize(
    "text",
    [PIN, "documents.d.keep = 2", "documents.d.order = [2, 1]", "documents.d.skews.2-2 = 1", ""],
)
def test_an_inserted_cover_stops_the_build_until_it_is_accepted(build, text):
    markers = () if text else [2]
    build([A, B], text, markers)
    scans = [Scan("0000.jpg", digest="cover"), A, B]
    with pytest.raises(EditorialError, match=r"(?s)0002.jpg, which is now .*page 3.*--accept"):
        build(scans, text, markers)
    assert build(scans, text, markers, accept=True) == build(scans, text, markers)


@pytest.mark.parametrize(
    "second",
    [
        replace(B, digest="rescanned"),
        replace(B, name='renamed\t"2"\n.jpg'),
        Scan("0002.tif", digest="master"),
    ],
)
def test_a_rescan_or_a_rename_is_the_same_page(build, second):
    before = build([A, B])
    assert before != build([A, second]) == build([A, second])


@pytest.mark.parametrize("text", [PIN, '[documents.d.pins]\n"0002.jpg" = 90'])
def test_renumbered_files_are_noticed(build, text):
    build([A, B], text)
    scans = [replace(A, digest="new"), replace(B, digest=A.digest), replace(C, digest=B.digest)]
    with pytest.raises(EditorialError, match=r"which is now 0003\.jpg"):
        build(scans, text)


def test_a_deleted_scan_does_not_hand_its_number_to_the_next(build):
    build([A, B, C])
    with pytest.raises(EditorialError, match=r"now lands on 0003\.jpg"):
        build([A, C])


@pytest.mark.parametrize("text", [PIN, '[documents.d.pins]\n"d.pdf#2" = 90'])
def test_a_pdf_that_gained_a_page_is_noticed(build, text):
    build([Scan("d.pdf", 5, "old", is_pdf=True)], text)
    with pytest.raises(EditorialError, match=r"d\.pdf#2 of 5 pages, and now lands"):
        build([Scan("d.pdf", 6, "new", is_pdf=True)], text)


def test_failed_and_withheld_scans_keep_their_entries(build):
    before = build([Scan("d.pdf", 5, "old", is_pdf=True)])
    assert build([Scan("d.pdf", 1, "broken", failed=True, is_pdf=True)]) == before
    assert build([Scan("d.pdf", 5, "broken", failed=True, is_pdf=True)]) == before
    assert before[0] in build(
        [Scan("d.pdf", 6, "new", is_pdf=True)], "documents.d = {publish = false, pins.2 = 90}"
    )


def test_a_newly_typed_number_is_recorded_and_an_unused_one_forgotten(build):
    build([A, B])
    [row] = build([C, A, B], "[documents.d.pins]\n3 = 90")
    assert (row.scan, row.labels, row.digest) == ("0002.jpg", ("pins 3 = 90",), "d2")


def test_a_lock_checked_out_on_windows_is_read(build, tmp_path):
    build([A, B])
    path = tmp_path / "editorial.lock"
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    with pytest.raises(EditorialError, match="other scans"):
        build([B, A])


@pytest.mark.parametrize(
    ("line", "cause"), [("<<<<<<< HEAD", "has a merge"), ("[1]", "is damaged")]
)
def test_damage_to_the_lock_is_named(build, tmp_path, line, cause):
    rows, path = build([A, B]), tmp_path / "editorial.lock"
    path.write_text(f"{path.read_text()}{line}\n")
    with pytest.raises(EditorialError, match=f"line 7: the lock {cause}"):
        build([A, B])
    assert build([A, B], accept=True) == rows


def test_a_lock_from_a_later_release_is_never_overwritten(build, tmp_path):
    (tmp_path / "editorial.lock").write_text("# format 3\n")
    with pytest.raises(EditorialError, match="newer"):
        build([A, B], accept=True)
