"""Tells the formats apart, and makes a section of each page."""

from xml.etree.ElementTree import ParseError, fromstring

from site_build.transcripts.recognised.alto import alto_pages
from site_build.transcripts.recognised.hocr import hocr_pages
from site_build.transcripts.recognised.layout import Layout
from site_build.transcripts.recognised.markup import html_of
from site_build.transcripts.recognised.page_xml import page_xml_pages
from site_build.transcripts.records import NotATranscript, Section, Transcript, TranscriptError
from site_build.transcripts.typed import decoded


def xml_pages(content: bytes) -> list[Layout]:
    try:
        source = fromstring(content)
    except (ParseError, ValueError, LookupError) as error:
        raise TranscriptError(f"its XML is damaged ({error}). Export it again.") from error
    for element in source.iter():
        element.tag = element.tag.rpartition("}")[2]
    if source.tag == "html" and _is_hocr(content):
        return html_pages(content)
    readers = {"alto": alto_pages, "PcGts": page_xml_pages}
    if source.tag not in readers:
        raise NotATranscript(
            "it is neither ALTO nor PAGE XML. If it is a transcript, export it as one of those."
        )
    return list(readers[source.tag](source))


def html_pages(content: bytes) -> list[Layout]:
    if not (_is_hocr(content) and (pages := list(hocr_pages(decoded(content))))):
        raise NotATranscript("it is not hOCR. If it is a transcript, save it as .docx or .txt.")
    return pages


def _is_hocr(content: bytes) -> bool:
    return b"ocr_page" in content.replace(b"\0", b"")


def transcript_of(pages: list[Layout], *, whole: bool) -> Transcript:
    """Its pages alone divide it: a "[p. 3]" in it is what stood on the leaf."""
    if whole and len(pages) != 1:
        pages = [Layout((0, 0), [block for page in pages for block in page.blocks])]
    sections = tuple(map(section_of, pages))
    return Transcript("breaks" if len(sections) > 1 else "nothing", sections)


def section_of(page: Layout) -> Section:
    return Section(html_of(page.blocks), layout=page.packed(), image=page.image)
