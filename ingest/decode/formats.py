"""Which files are scans, and how large one may be. Standard library only."""

import re
from pathlib import Path

from ingest.errors import CUT_SHORT, ScanError

MAX_MEGAPIXELS = 600
MAX_PAGES = 20_000
NO_SIZE = "the file is damaged: it does not say how large its picture is"

JPEG_SUFFIXES = {".jpg", ".jpeg", ".jpe", ".jfif"}
MASTER_SUFFIXES = {".tif", ".tiff", ".jp2", ".jpx", ".jpf", ".j2k"}
SECOND_CHOICE_SUFFIXES = {".heic", ".heif", ".hif", ".jxl", ".pbm", ".pgm", ".ppm", ".pnm"}
"""Phones and converters leave these beside a commoner file of the same page."""
_UNREADABLE = {
    "camera raw": "arw cr2 cr3 crw dng erf fff iiq mos mrw nef nrw orf pef raf rw2 rwl srw x3f 3fr",
    "DjVu": "djvu djv",
    "GIMP": "xcf",
    "JBIG": "jb2 jbig2 jbg",
    "JPEG XR": "jxr wdp hdp",
    "JPEG-LS": "jls",
    "JPM": "jpm",
    "MrSID": "sid",
    "OpenEXR": "exr",
    "PAM": "pam",
    "PCX": "pcx dcx",
    "Photo CD": "pcd",
    "Photoshop": "psd psb",
    "Targa": "tga",
}
UNREADABLE_SUFFIXES = {f".{end}": kind for kind in _UNREADABLE for end in _UNREADABLE[kind].split()}
"""Pictures that we know and cannot read, with the name of their format."""
SCAN_SUFFIXES = {
    *(JPEG_SUFFIXES | MASTER_SUFFIXES | SECOND_CHOICE_SUFFIXES),
    *(".png", ".webp", ".avif", ".gif", ".bmp", ".pdf"),
    *UNREADABLE_SUFFIXES,
}

LOOKALIKE_SUFFIXES = {".ai", ".thm"}
"""They begin as scans do, but are no pages."""

_PDF_HEADER = rb"%PDF-\d\.\d[ \t]*[\r\n%]"
_OPENINGS = {
    "JPEG": rb"\xff\xd8\xff",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "PNG": rb"\x89PNG",
    "JPEG2000": rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    "WEBP": rb"RIFF....WEBP",
    "AVIF": rb"....ftyp.{0,24}avi[fs]",
    "HEIF": rb"....ftyp(?:he[iv][cxms]|m[is]f1)",
    "JPEGXL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "PPM": rb"P[1-6](?:(?:\s|#[^\r\n]*+)++\d+){2}\s",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM....\0\0\0\0",
    "PDF": rb"(?:\xef\xbb\xbf)?\s*" + _PDF_HEADER,
}
_UNREADABLE_OPENINGS = {
    "camera raw": rb"II\*\0....CR\x02|....ftypcrx |FUJIFILMCCD|IIR[OS]\x08\0|IIU\0.\0\0\0",
    "Photoshop": rb"8BPS\0[\x01\x02]",
    "DjVu": rb"AT&TFORM",
    "JPEG XR": rb"II\xbc\x01",
    "JBIG": rb"\x97JB2\r\n",
    "OpenEXR": rb"v/1\x01",
    "GIMP": rb"gimp xcf ",
}
_LFS_POINTER = b"version https://git-lfs"
_CONTAINER = rb"PK\x03\x04|.{257}ustar|7z\xbc\xaf|Rar!|MSCF|!<arch>|07070|\x1f\x8b|WARC/"


def sniff(path: Path) -> str | None:
    """The file's format, readable or not, by its first bytes. Pillow's formats have its names."""
    head = _head(path)
    if re.match(_CONTAINER, head, re.S):
        return None
    openings = (*_UNREADABLE_OPENINGS.items(), *_OPENINGS.items())
    kind = next((kind for kind, start in openings if re.match(start, head, re.S)), None)
    # Junk before the header may be that of any container, so the name must vouch for the file.
    if not kind and path.suffix.lower() in SCAN_SUFFIXES and re.search(_PDF_HEADER, head):
        return "PDF"
    return kind


def readable_format(path: Path) -> str:
    """Raises `ScanError` with what else the file is."""
    kind = sniff(path)
    if kind is None:
        head = _head(path)
        if head.startswith(_LFS_POINTER):
            raise ScanError("it is a Git LFS pointer, and not the scan itself; run `git lfs pull`")
        if len(head) < 8:
            raise ScanError(CUT_SHORT if head else "the file is empty")
    # Most camera raw files begin as a TIFF does, and what a TIFF's decoder finds is a thumbnail.
    if kind in (None, "TIFF", "JPEG2000"):
        kind = UNREADABLE_SUFFIXES.get(path.suffix.lower(), kind)
    if kind is None:
        raise ScanError("it is not an image or PDF of a kind that can be read")
    if kind not in _OPENINGS:
        raise ScanError(
            f"{kind} files cannot be read; save a TIFF, JPEG or PDF of the same name beside it"
        )
    return kind


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1024)


def is_pdf(path: Path) -> bool:
    """By its first bytes or, if those say nothing, by its name."""
    try:
        kind = sniff(path)
    except OSError:
        kind = None
    return kind == "PDF" if kind else path.suffix.lower() == ".pdf"


def check_size(width: int, height: int) -> None:
    if width * height > MAX_MEGAPIXELS * 10**6:
        raise ScanError(
            f"it is {width:,} by {height:,} pixels, over the limit of {MAX_MEGAPIXELS} megapixels; "
            "save a smaller copy"
        )


def check_stated(*sides: object) -> None:
    if not all(isinstance(side, int) and side > 0 for side in sides):
        raise ScanError(NO_SIZE)


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise ScanError(f"it has more than {MAX_PAGES:,} pages; divide it into several files")
