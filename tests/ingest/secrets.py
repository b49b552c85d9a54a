"""A picture and a word that must never be published, and the search for them."""

import gzip
import io

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageEnhance

from tests.ingest.archives import contents, page
from tests.ingest.pdfs import jpeg_object, sheet, write_pdf

WORD = "xanthippe"
_SEAL = (230, 20, 200)


def secret(seed=77):
    """A page like any other, but for a seal in a colour that no other has."""
    image = page(seed).copy()
    ImageDraw.Draw(image).ellipse((440, 720, 520, 790), _SEAL)
    return image


def rescanned(image, shift=(9, -7)):
    """The same leaf laid down again, a little crooked and under another lamp."""
    moved = ImageChops.offset(image, *shift).rotate(0.6, fillcolor=image.getpixel((0, 0)))
    return ImageEnhance.Brightness(moved).enhance(0.93)


def save_pdf(project, source, images):
    return write_pdf(project / "raw" / source, [sheet(jpeg_object(image)) for image in images])


def leaks(project):
    """The files of the site and the report that show the seal or hold the word."""
    files = {f"{f}/{p}": d for f in ("site", "report") for p, d in contents(project / f).items()}
    return [path for path, data in files.items() if _betrays(path, data)]


def _betrays(path, data):
    if path.endswith(".jpg"):
        pixels = np.asarray(Image.open(io.BytesIO(data)).convert("RGB"), int)
        return (np.abs(pixels - _SEAL).max(axis=2) < 60).sum() > 20
    return WORD.encode() in (gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data)
