"""A withheld picture stays off the site when two things happen to the scans at once."""

import shutil

import pytest
from PIL import Image

import ingest
from editorial import EditorialError
from tests.ingest.archives import configure, page, save
from tests.ingest.secrets import WORD, leaks, save_pdf, secret
from tests.ingest.test_withholding import NEW, A, B, builds, frames, stops


def broken_tiff(project, source):
    (project / "raw" / source).write_bytes(b"II*\0" + bytes(50))


def fresh_checkout(project):
    for folder in ("site", "report", ".ingest"):
        shutil.rmtree(project / folder)


def form(name):
    """Copies differ only in a small mark."""
    image = A.copy()
    image.paste((230, 20, 200), (100 + 60 * name, 400, 122 + 60 * name, 412))
    return image


def test_an_unreadable_tiff_does_not_let_an_exclusion_slip_past_the_end(tmp_path):
    frames(tmp_path, [A, B, NEW, secret()])
    broken_tiff(tmp_path, "reel/0005.tif")
    configure(tmp_path, "[documents.reel]\nexclude = [4]")
    builds(tmp_path)
    for name in ("0001.jpg", "0002.jpg"):
        (tmp_path / "raw/reel" / name).unlink()
    stops(tmp_path, r"`exclude 4` was written for 0004.jpg, which is now 0004.jpg \(page 2\)")


def test_a_number_that_depends_on_an_unreadable_tiff_stops_even_a_first_build(tmp_path):
    save(tmp_path, "a/2.jpg", secret())
    broken_tiff(tmp_path, "a/1.tif")
    configure(tmp_path, "[documents.a]\nexclude = [4]")
    with pytest.raises(EditorialError, match=r"could be any page after 1\.tif"):
        ingest.build(tmp_path)


def test_an_unreadable_tiff_does_not_let_its_neighbour_leave_a_withheld_folder(tmp_path):
    frames(tmp_path, [A])
    frames(tmp_path, [secret()], "sealed")
    broken_tiff(tmp_path, "sealed/0002.tif")
    configure(tmp_path, "[documents.sealed]\npublish = false")
    builds(tmp_path)
    (tmp_path / "raw/sealed/0001.jpg").rename(tmp_path / "raw/reel/0002.jpg")
    stops(tmp_path, "which is now reel/0002.jpg")


@pytest.mark.parametrize("change", ["moved", "saved again", "replaced"])
def test_a_withheld_form_is_not_taken_for_another_copy_of_that_form(tmp_path, change):
    frames(tmp_path, [B])
    frames(tmp_path, map(form, range(3)), "sealed")
    configure(tmp_path, "[documents.sealed]\npublish = false")
    builds(tmp_path)
    (tmp_path / "raw/sealed/0002.jpg").rename(tmp_path / "raw/reel/0002.jpg")
    if change == "saved again":
        save(tmp_path, "reel/0002.jpg", form(1), quality=50)
    if change == "replaced":
        save(tmp_path, "sealed/0002.jpg", form(3))
    stops(tmp_path, "which is now reel/0002.jpg")


def test_a_pdf_keeps_its_exclusion_when_its_pages_are_exported_beside_it(tmp_path):
    save_pdf(tmp_path, "ledger.pdf", [A, secret()])
    configure(tmp_path, "[documents.ledger]\nexclude = [2]")
    builds(tmp_path)
    frames(tmp_path, [A, secret()], "ledger")
    stops(tmp_path, "ledger.pdf#2")


@pytest.mark.parametrize("builds_between", [False, True])
def test_a_pdf_that_is_saved_under_a_new_name_stays_guarded(tmp_path, builds_between):
    frames(tmp_path, [B])
    old = save_pdf(tmp_path, "ledger.pdf", [A, secret()])
    configure(tmp_path, "[documents.ledger]\nexclude = [2]")
    builds(tmp_path)
    old.unlink()
    if builds_between:
        configure(tmp_path, "[site]")
        builds(tmp_path, accept_removal=True)
    save_pdf(tmp_path, "ledger-1871.pdf", [NEW, A, secret()])
    configure(tmp_path, "[documents.ledger-1871]\nexclude = [2]")
    with pytest.raises(EditorialError, match=r"which is now ledger-1871\.pdf#3"):
        ingest.build(tmp_path, accept_removal=True)
    assert not leaks(tmp_path)


def test_a_document_cannot_leave_a_withheld_folder_while_that_is_renamed(tmp_path):
    frames(tmp_path, [A])
    frames(tmp_path, [secret()], "closed/a")
    frames(tmp_path, [B], "closed/b")
    configure(tmp_path, "[documents.closed]\npublish = false")
    builds(tmp_path)
    (tmp_path / "raw/closed/a").rename(tmp_path / "raw/a")
    (tmp_path / "raw/closed").rename(tmp_path / "raw/restricted")
    configure(tmp_path, "[documents.restricted]\npublish = false")
    stops(tmp_path, "which is now a/0001.jpg")


def test_editing_a_text_does_not_let_it_slide_to_another_picture(tmp_path):
    frames(tmp_path, [A, secret(), B])
    configure(tmp_path, '[documents.reel]\nexclude = ["0002.jpg"]')
    for words in (WORD, f"{WORD} again"):
        (tmp_path / "raw/reel/0002.txt").write_text(words)
        builds(tmp_path)
    frames(tmp_path, [NEW, A, secret(), B])
    configure(tmp_path, '[documents.reel]\nexclude = ["0003.jpg"]')
    (tmp_path / "raw/reel/0002.txt").write_text(f"{WORD} once more")
    stops(tmp_path, "`text 0002.* which is now 0003.jpg")


def test_reels_that_share_a_target_card_can_be_renamed_together(tmp_path):
    def configured(folder):
        configure(tmp_path, "\n".join(f'documents."{folder}/{n}".exclude = [1, 2]' for n in "abcd"))

    for seed, name in enumerate("abcd", 10):
        frames(tmp_path, [A, secret(seed), page(seed + 10)], f"old/{name}")
    configured("old")
    builds(tmp_path)
    (tmp_path / "raw/old").rename(tmp_path / "raw/new")
    configured("new")
    assert builds(tmp_path) == [f"new/{name}/0003.jpg" for name in "abcd"]


def test_a_deleted_blank_page_is_not_seen_in_every_other(tmp_path):
    frames(tmp_path, [Image.new("L", (300, 400), 250)])
    frames(tmp_path, [secret(), Image.new("L", (300, 400), 255)], "sealed")
    configure(tmp_path, "[documents.sealed]\npublish = false")
    builds(tmp_path)
    (tmp_path / "raw/sealed/0002.jpg").unlink()
    builds(tmp_path)
    fresh_checkout(tmp_path)
    assert builds(tmp_path) == ["reel/0001.jpg"]


def test_a_blank_page_keeps_its_pin_when_its_file_is_saved_again(tmp_path):
    configure(tmp_path, "[documents.a]\nturn = 90")
    for compression in ("raw", "tiff_lzw"):
        save(tmp_path, "a/1.tif", Image.new("L", (300, 400), 255), compression=compression)
        assert [(p.turn, p.unsure) for p in ingest.build(tmp_path).pages] == [(90, False)]


def test_a_pin_outlasts_a_new_copy_that_was_saved_while_its_document_was_withheld(tmp_path):
    frames(tmp_path, [B], "open")
    for quality, publish in ((90, "false"), (60, "false"), (60, "true")):
        frames(tmp_path, [A], quality=quality)
        configure(tmp_path, f"[documents.reel]\npublish = {publish}\npins.1 = 90")
        report = ingest.build(tmp_path)
    assert (report.pages[-1].turn, report.pages[-1].basis) == (90, "pin")
