"""Transcripts as editors and OCR programs save them, read into sanitised HTML."""

from pathlib import Path

from site_build.transcripts.names import ScanNames
from site_build.transcripts.records import NotATranscript, Section, Transcript, TranscriptError

__all__ = [
    "RECOGNISED",
    "REVISION",
    "SUFFIXES",
    "TYPED",
    "NotATranscript",
    "ScanNames",
    "Section",
    "Transcript",
    "TranscriptError",
    "read_transcript",
]

REVISION = 6
"""Raise it whenever a file would be read differently, so that cached transcripts are dropped."""
TYPED = (".docx", ".md", ".txt")
RECOGNISED = (".xml", ".hocr", ".html")
SUFFIXES = TYPED + RECOGNISED
"""Where one transcript is saved in several forms, the earliest of these is read."""
LARGEST_MB = 64
"""Of text, once unzipped. A dense typed page is about 0.003 MB, or 0.03 MB as Word stores it."""
_LFS_POINTER = b"version https://git-lfs"


def read_transcript(
    path: Path, *, whole: bool = False, names: ScanNames | None = None
) -> Transcript:
    """Read `path`, divided at its markers or page breaks unless it is the `whole` of one page."""
    from site_build.transcripts.sections import divide

    names = names or ScanNames()
    try:
        _check_fetched(path)
        match path.suffix.lower():
            case ".docx":
                from site_build.transcripts.word import word_tree

                tree = word_tree(path, LARGEST_MB)
            case ".md":
                from site_build.transcripts.typed import markdown_tree

                tree = markdown_tree(_content(path), names)
            case ".txt":
                from site_build.transcripts.typed import plain_tree

                tree = plain_tree(_content(path))
            case ".xml" | ".hocr" | ".html" as ending:
                from site_build.transcripts.recognised import reading

                pages = reading.xml_pages if ending == ".xml" else reading.html_pages
                return reading.transcript_of(pages(_content(path)), whole=whole)
            case _:
                raise TranscriptError(
                    "this kind of file cannot be read. Save it as .docx, .md or .txt."
                )
        return divide(tree, names, whole=whole)
    except OSError as error:
        raise TranscriptError(
            f"it cannot be opened ({error.strerror}). Check that it is there and may be read."
        ) from error
    except RecursionError as error:
        raise TranscriptError("its contents are nested too deeply. Simplify them.") from error


def _check_fetched(path: Path) -> None:
    with path.open("rb") as file:
        if file.read(len(_LFS_POINTER)) == _LFS_POINTER:
            raise TranscriptError("it is a Git LFS pointer, not the text. Run `git lfs pull`.")


def _content(path: Path) -> bytes:
    if path.stat().st_size > LARGEST_MB * 1e6:
        raise TranscriptError(f"it holds over {LARGEST_MB} MB of text. Divide the document.")
    return path.read_bytes()
