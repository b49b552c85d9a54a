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
    *(".ai", ".bak", ".crdownload", ".old", ".orig", ".part", ".thm", ".tmp"),
}
"""Camera raw files, spare copies and unfinished ones: they begin as scans do, but are no pages."""

_OPENINGS = {
    "JPEG": rb"\xff\xd8\xff",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "PNG": rb"\x89PNG",
    "JPEG2000": rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    "WEBP": rb"RIFF....WEBP",
    "AVIF": rb"....ftyp.{0,24}avi[fs]",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM....\0\0\0\0",
    "PDF": rb".{0,1000}%PDF-\d\.\d[ \t]*[\r\n%]",
}


def sniff(path: Path) -> str | None:
    """The file's format by its first bytes, whatever its name says, as Pillow names formats."""
    with path.open("rb") as file:
        head = file.read(1024)
    return next((kind for kind, start in _OPENINGS.items() if re.match(start, head, re.S)), None)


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
