"""Generates small archives, and looks at what a build made of them."""

import functools
import json
import random
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

DEMO = Path(__file__).resolve().parents[2] / "examples" / "demo"
INGEST = [sys.executable, "-m", "ingest"]

TEXT = (
    "The harbour court met again on the first Monday of the month and heard that the pilots had "
    "kept a light burning through the gale, although the tide was higher than anybody could "
    "remember. Both parties agreed to divide the cost of repairing the quay before the spring."
)


@functools.cache
def page(seed=0, size=(600, 800)):
    """An upright page of print. Pages with different seeds differ."""
    words = random.Random(seed).choices(TEXT.split(), k=400)
    image = Image.new("RGB", size, (238, 232, 216))
    pen, unit = ImageDraw.Draw(image), size[1] / 800
    font = ImageFont.load_default(20 * unit)
    lines = textwrap.wrap(" ".join(words), int((size[0] / unit - 100) / 10))
    for row, line in enumerate(lines[:21]):
        pen.text((50 * unit, (60 + 32 * row) * unit), line, (30, 25, 20), font)
    return image


def blank(size=(600, 800)):
    return Image.new("RGB", size, (238, 232, 216))


def needing(turn, image):
    """The image as it would lie if `turn` clockwise made it upright."""
    return image.rotate(turn, expand=True)


def save(project, source, image, orientation=None, **options):
    path = Path(project, "raw", source)
    path.parent.mkdir(parents=True, exist_ok=True)
    if orientation is not None:
        options["exif"] = Image.Exif()
        options["exif"][0x0112] = orientation
    if isinstance(image, list):
        image, *rest = (each.copy() for each in image)
        options |= {"save_all": True, "append_images": rest}
    image.save(path, **options)
    return path


def reel(project, document="reel", turns=(0, 0, 0), first_seed=0):
    for number, turn in enumerate(turns, 1):
        save(project, f"{document}/{number:04}.jpg", needing(turn, page(first_seed + number)))


def configure(project, text):
    Path(project, "editorial.toml").write_text(textwrap.dedent(text), encoding="utf-8")


def run(*arguments, **options):
    command = [*INGEST, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def dates(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {
        path.relative_to(folder).as_posix(): (path.stat().st_mtime_ns, path.stat().st_ino)
        for path in files
    }


def rewritten(folder, before):
    """The files that are new or were written again since `before = dates(folder)`."""
    return {path for path, date in dates(folder).items() if before.get(path) != date}


def catalogued(project):
    catalogue = json.loads(Path(project, "site/catalogue.json").read_bytes())
    return [page for document in catalogue["documents"] for page in document["pages"]]


def published(project, report_page, size="large"):
    with Image.open(Path(project, "site", report_page.images[size])) as image:
        image.load()
        return image


def difference(one, other):
    """The mean difference in tone, from 0 to 255, of two pictures of the same shape."""
    assert abs(one.width / one.height - other.width / other.height) < 0.03, (one.size, other.size)
    small = [image.convert("RGB").resize((96, 96), Image.Resampling.BOX) for image in (one, other)]
    return np.abs(np.subtract(*small, dtype=float)).mean()
