"""Decodes JPEG XL."""

from contextlib import suppress
from dataclasses import replace

import imagecodecs
import numpy as np

from ingest.decode.jpegxl_header import JpegXlHeader, boxes, jpegxl_header
from ingest.decode.picture import Decoded, Picture, picture_of
from ingest.decode.raster import decode_jpeg_file
from ingest.decode.samples import Samples, reduced
from orientation.resampling import Size


def decode_jpegxl(data: bytes, long_side: int | None) -> Picture:
    if jpeg := repacked_jpeg(data):
        return decode_jpeg_file(jpeg, long_side)
    header = jpegxl_header(data)

    def pixels(size: Size) -> Decoded:
        return reduced(jpegxl_samples(data, header), size, header.profile)

    return picture_of(header.size, None, header.orientation, long_side, pixels)


def repacked_jpeg(data: bytes) -> bytes | None:
    """Only in that form can its colour profile be had."""
    if any(kind == b"jbrd" for kind, _ in boxes(data)):
        with suppress(imagecodecs.JpegxlError, ValueError):
            return bytes(imagecodecs.jpegxl_decode_jpeg(data, numthreads=1))
    return None


def jpegxl_samples(data: bytes, header: JpegXlHeader) -> Samples:
    values = imagecodecs.jpegxl_decode(data, 0, keeporientation=True, numthreads=1)
    if values.shape[:2] != header.size[::-1]:  # Before 2027, grey with further planes came so.
        values = values[0]
    samples = Samples.by_channels(np.atleast_3d(values)[..., : header.channels], header.white)
    if samples.alpha and header.premultiplied:
        return replace(samples, alpha="premultiplied")
    return samples
