"""Which files are scans, and how large one may be. Standard library only."""

import re
from pathlib import Path

from ingest.errors import ScanError

MAX_MEGAPIXELS = 600
MAX_PAGES = 20_000

JPEG_SUFFIXES = {".jpg", ".jpeg", ".jpe", ".jfif"}
MASTER_SUFFIXES = {".tif", ".tiff", ".jp2", ".jpx", ".jpf", ".j2k"}
SCAN_SUFFIXES = JPEG_SUFFIXES | MASTER_SUFFIXES | {".png", ".webp", ".avif", ".gif", ".bmp", ".pdf"}

LOOKALIKE_SUFFIXES = {
    *(".arw", ".cr2", ".dng", ".erf", ".fff", ".iiq", ".nef", ".pef", ".srw", ".3fr"),
    *(".ai", ".thm"),
}
"""Camera raw files and the like: they begin as scans do, but are no pages."""

_PDF_HEADER = rb"%PDF-\d\.\d[ \t]*[\r\n%]"
_OPENINGS = {
    "JPEG": rb"\xff\xd8\xff",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "PNG": rb"\x89PNG",
    "JPEG2000": rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    "WEBP": rb"RIFF....WEBP",
    "AVIF": rb"....ftyp.{0,24}avi[fs]",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM....\0\0\0\0",
    "PDF": rb"(?:\xef\xbb\xbf)?\s*" + _PDF_HEADER,
}
_CONTAINER = rb"PK\x03\x04|.{257}ustar|7z\xbc\xaf|Rar!|MSCF|!<arch>|07070|\x1f\x8b|WARC/"


def sniff(path: Path) -> str | None:
    """The file's format by its first bytes, as Pillow names formats."""
    with path.open("rb") as file:
        head = file.read(1024)
    if re.match(_CONTAINER, head, re.S):
        return None
    kind = next((kind for kind, start in _OPENINGS.items() if re.match(start, head, re.S)), None)
    # Junk before the header may be that of any container, so the name must vouch for the file.
    if not kind and path.suffix.lower() in SCAN_SUFFIXES and re.search(_PDF_HEADER, head):
        return "PDF"
    return kind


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


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise ScanError(f"it has more than {MAX_PAGES:,} pages; divide it into several files")
