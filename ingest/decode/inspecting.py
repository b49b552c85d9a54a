"""Hashes a scan and counts its pages, without decoding any. Runs on a worker."""

from pathlib import Path

from ingest.decode import formats, jpeg_segments
from ingest.decode.header import Header
from ingest.decode.opening import explained, opened
from ingest.files import file_digest
from orientation.resampling import Size


def read_header(path: Path) -> Header:
    with explained():
        kind = formats.readable_format(path)
        if kind == "PDF":
            from ingest.decode.pdf_file import pdf_header

            return pdf_header(path)
        if kind == "TIFF":
            from ingest.decode.tiff import tiff_pages

            sizes = tiff_pages(path)
        else:
            sizes = {0: stored_size(path, kind)}
            formats.check_stated(*sizes[0])
        largest = max(sizes.values(), key=lambda size: size[0] * size[1])
        formats.check_size(*largest)
        megapixels = largest[0] * largest[1] / 1e6
        directories = tuple(sizes) if kind == "TIFF" else ()
        return Header(file_digest(path), kind, len(sizes), megapixels, directories)


def stored_size(path: Path, kind: str) -> Size:
    if kind == "JPEG":
        data = jpeg_segments.with_true_height(path.read_bytes())
        frame = jpeg_segments.frame_of(jpeg_segments.header_of(data))
        return frame.width, frame.height
    if kind == "HEIF":
        from ingest.decode.heif import heif_size

        return heif_size(path.read_bytes())
    if kind == "JPEGXL":
        from ingest.decode.jpegxl_header import jpegxl_header

        return jpegxl_header(path.read_bytes()).size
    with opened(path, kind) as image:
        return image.size
