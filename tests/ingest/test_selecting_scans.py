import gzip
import io
import tarfile
import zipfile

import pytest

import ingest
from ingest.decode.decoding import decode
from ingest.decode.header import ScanPage
from ingest.decode.inspecting import read_header
from ingest.discover.selection import select
from ingest.discover.walk import Listing
from ingest.errors import ScanError
from tests.ingest.archives import page, run, save
from tests.ingest.pdfs import jpeg_object, sheet, write_pdf

LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"


@pytest.fixture
def pdf(tmp_path):
    return write_pdf(tmp_path / "inner.pdf", [sheet(jpeg_object(page()))]).read_bytes()


def scans_among(folder, names, data=b"\xff\xd8\xff\xe0"):
    names = [*names, "other/page.png"]
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    selection = select(folder, Listing(dict.fromkeys(names, (4, 0, 0, 0))))
    assert sorted(selection.scans + selection.others) == sorted(names)
    return selection.scans[:-1]


def zipped(data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a.pdf", data)
    return packed.getvalue()


def tarred(data, name="a.pdf"):
    packed, member = io.BytesIO(), tarfile.TarInfo(name)
    member.size = len(data)
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.GNU_FORMAT) as archive:
        archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def mailed(data):
    return b"From: the archive\r\nContent-Type: application/pdf\r\n\r\n" + data


@pytest.mark.parametrize(
    "name",
    [
        *("2.jpg_original", "2.jpg.backup", "2.JPG.filepart", "2.tiff.Xy12Zq", "2.jpg.1"),
        *("2.jpg (copy)", "2.pdf.!qB", "2.jpg~", "2.png-2019", "2.bak", "2.backup2", "2~"),
        *("2_original", "reel.002_original", "reel.002.filepart", "2.crdownload", "2.TMP"),
    ],
)
def test_a_spare_copy_is_no_page_even_when_its_scan_is_gone(tmp_path, name):
    assert scans_among(tmp_path, ["1.jpg", name]) == ["1.jpg"]


@pytest.mark.parametrize(
    ("scan", "copy"), [("2.jpg", "2.prev"), ("2", "2.prev"), ("Reel.002", "reel.002.mine")]
)
def test_a_namesake_with_any_other_ending_is_a_copy(tmp_path, scan, copy):
    assert scans_among(tmp_path, [scan, copy]) == [scan]


def test_scans_with_odd_names_are_still_pages(tmp_path):
    names = ["0002", "0002a", "0002_verso", "reel", "reel.001", "reel.002", "3.dat", "4.r", "4.v"]
    names += ["Mr.Tiffany 1", "5.tif.jpg", "book.pdf.pages/1", "box/3.jpg", "counterpart"]
    assert scans_among(tmp_path, names) == names


@pytest.mark.parametrize("pack", [zipped, tarred, mailed])
@pytest.mark.parametrize("name", ["delivery", "delivery.bin"])
def test_a_container_is_not_the_pdf_that_it_begins_with(tmp_path, pdf, pack, name):
    assert scans_among(tmp_path, [name], pack(pdf)) == []


def test_a_tar_is_not_what_its_first_name_spells(tmp_path, pdf):
    assert scans_among(tmp_path, ["delivery.tar"], tarred(pdf, "BM.pdf")) == []


@pytest.mark.parametrize("pack", [zipped, tarred, lambda data: gzip.compress(data, 0)])
def test_a_container_named_as_a_pdf_fails(tmp_path, pdf, pack):
    (tmp_path / "a.pdf").write_bytes(pack(pdf))
    with pytest.raises(ScanError, match="not an image or PDF"):
        read_header(tmp_path / "a.pdf")


@pytest.mark.parametrize(
    ("name", "junk"),
    [("a.pdf", b"HTTP/1.1 200 OK\r\n\r\n"), ("a.PDF", bytes(1000)), ("a", b"\xef\xbb\xbf\r\n")],
    ids=["text", "zeros", "byte order mark"],
)
def test_a_pdf_with_junk_before_its_header_is_read(tmp_path, pdf, name, junk):
    assert scans_among(tmp_path, [name], junk + pdf) == [name]
    assert decode(ScanPage(tmp_path / name, read_header(tmp_path / name), 0)).full_size == (
        600,
        800,
    )


def test_the_report_names_copies_and_containers(tmp_path, pdf):
    for name in ("1.jpg", "1.jpg_original"):
        save(tmp_path, f"reel/{name}", page(), format="JPEG")
    (tmp_path / "raw/delivery.zip").write_bytes(zipped(pdf))
    report = ingest.build(tmp_path)
    assert [page.source for page in report.pages] == ["reel/1.jpg"]
    unused = {note.source for note in report.notes if note.note.startswith("not used")}
    assert unused == {"delivery.zip", "reel/1.jpg_original"}


@pytest.mark.parametrize(
    "names",
    [
        ["1.jpg", "1.HEIC", "1.cr2"],
        ["1.heic", "1.dng"],
        ["1.png", "1.pnm", "1.psd"],
        ["1.CR2.jpg", "1.CR2"],
        ["book.pdf", "book.djvu"],
        ["1.psd", "1.nef"],
    ],
    ids=" ".join,
)
def test_twins_are_one_page(tmp_path, names):
    assert scans_among(tmp_path, names[::-1]) == names[:1]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.DNG", b"II*\0\x08\0\0\0" + bytes(99), "camera raw files cannot be read"),
        ("a.cr3", bytes(99), "camera raw files cannot be read"),
        ("a.jpg", b"8BPS\0\1" + bytes(99), "Photoshop files cannot be read"),
        ("a", b"AT&TFORM" + bytes(99), "DjVu files cannot be read"),
        ("a.tif", LFS_POINTER, "run `git lfs pull`"),
        ("a.nef", LFS_POINTER, "run `git lfs pull`"),
    ],
    ids=["dng", "cr3", "psd", "djvu", "pointer", "raw pointer"],
)
def test_a_picture_that_cannot_be_read_fails_by_its_name(tmp_path, name, data, cause):
    assert scans_among(tmp_path, [name], data) == [name]
    with pytest.raises(ScanError, match=cause):
        read_header(tmp_path / name)


def test_a_picture_that_cannot_be_read_keeps_its_number_unless_it_has_a_twin(tmp_path):
    for name in ("1.jpg", "3.pgm"):
        save(tmp_path, f"reel/{name}", page().convert("L"))
    for name in ("1.cr2", "2.cr2"):
        (tmp_path / "raw/reel" / name).write_bytes(bytes(99))
    report = ingest.build(tmp_path, jobs=1)
    assert [page.number for page in report.pages] == [1, 3]
    assert [failure.source for failure in report.failures] == ["reel/2.cr2"]
    assert [(note.source, note.note) for note in report.notes] == [
        ("reel/1.cr2", "not used: the page comes from its twin, reel/1.jpg")
    ]


def test_a_folder_of_raw_files_is_not_an_unmounted_drive(tmp_path):
    (tmp_path / "raw/reel").mkdir(parents=True)
    (tmp_path / "raw/reel/1.nef").write_bytes(bytes(99))
    built = run("build", tmp_path)
    assert (built.returncode, "mounted" in built.stderr) == (1, False)
    assert "reel/1.nef: camera raw files cannot be read" in built.stdout
