"""Decodes JPEG XL."""

from contextlib import suppress
from dataclasses import replace

import imagecodecs

from ingest.decode.jpegxl_header import boxes, jpegxl_header
from ingest.decode.picture import Decoded, Picture, picture_of
from ingest.decode.raster import decode_jpeg_file
from ingest.decode.samples import Samples, reduced
from orientation.resampling import Size


def decode_jpegxl(data: bytes, long_side: int | None) -> Picture:
    if any(kind == b"jbrd" for kind, _ in boxes(data)):
        # A repacked JPEG. Only in that form can its colour profile be had.
        with suppress(imagecodecs.JpegxlError, ValueError):
            jpeg = imagecodecs.jpegxl_decode_jpeg(data, numthreads=1)
            return decode_jpeg_file(bytes(jpeg), long_side)
    header = jpegxl_header(data)

    def pixels(size: Size) -> Decoded:
        values = imagecodecs.jpegxl_decode(data, 0, keeporientation=True, numthreads=1)
        if values.shape[:2] != header.size[::-1]:  # Grey, with further planes that are not alpha.
            values = values[0]
        samples = Samples.by_channels(values, header.white)
        if samples.alpha and header.premultiplied:
            samples = replace(samples, alpha="premultiplied")
        return reduced(samples, size, header.profile)

    return picture_of(header.size, None, header.orientation, long_side, pixels)
