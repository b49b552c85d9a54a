"""Seeded damage to small files of each format whose header we parse ourselves."""

import io
import os
import random
import time
import traceback
from pathlib import Path

import imagecodecs
import numpy as np
import pytest

import ingest
import orientation
from ingest.decode.decoding import decode
from ingest.decode.header import ScanPage
from ingest.decode.inspecting import read_header
from ingest.errors import ScanError
from tests.ingest import profiles
from tests.ingest.archives import page
from tests.ingest.jpegs import from_a_feeder, jpeg_of
from tests.ingest.pdfs import flate_object, image_object, sheet, write_pdf

ROUNDS = int(os.environ.get("INGEST_FUZZ", "100"))
SMALL = page().crop((50, 60, 98, 92))
VALUES = np.asarray(SMALL)
SLIPS = (AssertionError, AttributeError, LookupError, ArithmeticError, TypeError, RecursionError)
TOKENS = [b"\0" * 4, b"\xff" * 4, b"\0\0\0\1", b"\xff\xd8", b"\xff\xd9", b"\xff\xda", b"\xff\xdc"]


def saved(kind, image=SMALL, **options):
    data = io.BytesIO()
    image.save(data, kind, **options)
    return data.getvalue()


def pdf(folder):
    feeder = image_object(SMALL, "/Filter /DCTDecode", from_a_feeder(jpeg_of(SMALL)))
    sheets = [sheet(feeder, content="400 0 0 600 0 0 cm /Scan Do"), sheet(flate_object(SMALL))]
    return write_pdf(folder / "seed.pdf", sheets).read_bytes()


SEEDS = {
    "jpeg": lambda _: jpeg_of(SMALL, icc_profile=profiles.adobe_rgb(), restart_marker_rows=1),
    "progressive": lambda _: jpeg_of(SMALL, progressive=True),
    "feeder": lambda _: from_a_feeder(jpeg_of(SMALL)),
    "twelve bits": lambda _: imagecodecs.jpeg_encode(VALUES * np.uint16(16), bitspersample=12),
    "tiff": lambda _: saved("TIFF", compression="tiff_lzw", save_all=True, append_images=[SMALL]),
    "jpeg tiff": lambda _: saved("TIFF", compression="jpeg"),
    "fax": lambda _: saved("TIFF", SMALL.convert("1"), compression="group4"),
    "jpeg 2000": lambda _: saved("JPEG2000", quality_layers=[20]),
    "jpeg xl": lambda _: imagecodecs.jpegxl_encode(VALUES * np.uint16(257), usecontainer=True),
    "bare jpeg xl": lambda _: imagecodecs.jpegxl_encode(np.asarray(SMALL.convert("LA"))),
    "png": lambda _: imagecodecs.png_encode(VALUES * np.uint16(257)),
    "pnm": lambda _: b"P6 48 32 4095\n" + VALUES.astype(">u2").tobytes(),
    "pdf": pdf,
}


def mutated(seed, chance):
    data = bytearray(seed)
    for _ in range(chance.choice([1, 1, 2, 5])):
        # Headers lie at the start, and a TIFF's or a PDF's directory at the end.
        near = int(chance.expovariate(1 / chance.choice([20, 200])))
        at = chance.choice([near, near, -near, chance.randrange(len(data))]) % len(data)
        token = chance.choice([*TOKENS, *[chance.randbytes(1)] * 10])
        match chance.randrange(8):
            case 0:
                del data[at + 1 :]
            case 1:
                del data[at + 1 : at + chance.randrange(40)]
            case 2:
                data[at:at] = token
            case _:
                data[at : at + len(token)] = token
    return data


def is_our_slip(error):
    """A catch-all words these as damage too, but they show a parser that did not look first."""
    if not isinstance(cause := error.__context__, SLIPS):
        return False
    place = Path(traceback.extract_tb(cause.__traceback__)[-1].filename)
    return any(place.is_relative_to(Path(ours.__file__).parent) for ours in (ingest, orientation))


@pytest.mark.parametrize("kind", SEEDS)
def test_any_damage_ends_in_a_page_or_a_named_failure(tmp_path, kind):
    seed, path, endings = SEEDS[kind](tmp_path), tmp_path / "a", set()
    for number in range(ROUNDS):
        path.write_bytes(mutated(seed, random.Random(f"{kind} {number}")) if number else seed)
        start = time.process_time()
        try:
            header = read_header(path)
            # A header may claim up to the limit, and decoding that much takes its time.
            for index in range(header.pages if header.megapixels < 2 else 0):
                pixels = decode(ScanPage(path, header, index), 64).pixels
                assert pixels.dtype == np.uint8 and pixels.size, number
                assert pixels.shape[2:] in ((), (3,)), number
                endings.add("page")
        except ScanError as error:
            assert not is_our_slip(error), (number, error.__context__)
            endings.add("failure")
        assert time.process_time() - start < 10, number
    assert endings == {"page", "failure"}


def test_a_tiff_that_calls_its_one_channel_colour_is_grey(tmp_path):
    path = tmp_path / "a"
    path.write_bytes(mutated(SEEDS["jpeg tiff"](tmp_path), random.Random("jpeg tiff 2435")))
    assert decode(ScanPage(path, read_header(path), 0), 64).pixels.ndim == 2
