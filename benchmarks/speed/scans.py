"""Archives of each format and size, to time beside the peer. No two files are alike."""

import random
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageChops, ImageFilter, JpegImagePlugin

from tests.ingest.pdfs import flate_object, jpeg_object, sheet, write_pdf

PAGES_A_DOCUMENT = 40
GRAIN = 2.5
"""Grey levels. AVIF has smoothed the corpus, and a smooth JPEG is quicker to decode."""


@dataclass(frozen=True)
class Kind:
    format: str
    count: int
    sides: tuple[int, int] | None
    """The least and the greatest long side. None keeps a frame's own."""
    kept_out: bool = False
    """Made from the `check` pages, on which nothing was tuned, and not from the frames."""


KINDS = {
    "frames": Kind("camera", 120, None),
    "large": Kind("jpeg", 120, (2500, 7000), kept_out=True),
    "medium-frames": Kind("jpeg", 450, (2000, 2000)),
    "medium": Kind("jpeg", 450, (2000, 2000), kept_out=True),
    "small": Kind("jpeg", 450, (1000, 1000), kept_out=True),
    "pdf": Kind("pdf", 120, (2500, 4500), kept_out=True),
    "bitonal-pdf": Kind("bitonal-pdf", 120, (2500, 4500), kept_out=True),
    "tiff": Kind("tiff", 64, None),
    "lzw": Kind("lzw", 48, (2500, 4500), kept_out=True),
    "jp2": Kind("jp2", 24, (3000, 7000), kept_out=True),
    "heic": Kind("heic", 24, (4032, 4032), kept_out=True),
}


@dataclass(frozen=True)
class Bench:
    frames: list[Path]
    kept_out: list[Path]
    work: Path
    rounds: int

    def archive(self, name: str) -> Path:
        kind = KINDS[name]
        return archive(kind, self.kept_out if kind.kept_out else self.frames, self.work / name)


def variant(originals: Sequence[Path], number: int, long_side: int | None) -> Image.Image:
    """An original with margins of its own cut off."""
    chance = random.Random(number)
    with Image.open(originals[number % len(originals)]) as original:
        if long_side:
            scale = long_side / max(original.size)
            original.draft(None, (round(original.width * scale), round(original.height * scale)))
        left, top, right, bottom = (chance.randrange(min(original.size) // 50) for _ in range(4))
        image = original.crop((left, top, original.width - right, original.height - bottom))
    if long_side:
        scale = long_side / max(image.size)
        image = image.resize([round(side * scale) for side in image.size], Image.Resampling.BICUBIC)
    return image


def archive(kind: Kind, originals: Sequence[Path], project: Path) -> Path:
    """A project, kept from one run to the next. Every third folder lies on its side."""
    if not (project / "made").exists():
        write = partial(_write_scan, kind, originals, project / "raw")
        with ProcessPoolExecutor() as pool:
            pages = list(pool.map(write, range(kind.count)))
        if kind.format.endswith("pdf"):
            sheets = [sheet(image, (size[0] * 0.24, size[1] * 0.24)) for image, size in pages]
            write_pdf(project / "raw/book.pdf", sheets)
        (project / "made").touch()
    return project


def _write_scan(kind: Kind, originals: Sequence[Path], raw: Path, number: int) -> tuple | None:
    """For a PDF, it gives the page's image object and size."""
    chance, reel = random.Random(-number), number // PAGES_A_DOCUMENT
    image = variant(originals, number, kind.sides and chance.randint(*kind.sides))
    profile = {"icc_profile": image.info.get("icc_profile")}
    if kind.kept_out:
        image = _with_grain(image, number)
    if kind.format == "pdf":
        raw.mkdir(parents=True, exist_ok=True)
        return jpeg_object(image), image.size
    if kind.format == "bitonal-pdf":
        raw.mkdir(parents=True, exist_ok=True)
        grey = image.convert("L")
        ink = ImageChops.subtract(grey.filter(ImageFilter.BoxBlur(25)), grey)
        return flate_object(ink.point(lambda depth: 255 * (depth < 14), "1")), image.size
    if reel % 3 == 2:
        image = image.transpose(Image.Transpose.ROTATE_90)
    path = raw / f"reel-{reel:03}" / f"{number:05}"
    path.parent.mkdir(parents=True, exist_ok=True)
    match kind.format:
        case "tiff":
            image.save(path.with_suffix(".tif"), **profile)
        case "lzw":
            image.save(path.with_suffix(".tif"), compression="tiff_lzw")
        case "jp2":
            image.save(path.with_suffix(".jp2"), irreversible=True, quality_layers=[10])
        case "heic":
            quickly = {"preset": "ultrafast"}
            heif = pillow_heif.from_pillow(image.convert("RGB"))
            heif.save(path.with_suffix(".heic"), quality=50, enc_params=quickly)
        case "camera":
            as_shot = _as_shot(originals[number % len(originals)])
            image.save(path.with_suffix(".jpg"), **as_shot, **profile)
        case _:
            subsampling = chance.choice(["4:2:0", "4:2:0", "4:2:2", "4:4:4"])
            settings = {"quality": chance.randint(75, 92), "subsampling": subsampling}
            image.save(path.with_suffix(".jpg"), **settings, **profile)
    return None


def _with_grain(image: Image.Image, seed: int) -> Image.Image:
    pixels = np.asarray(image if image.mode == "L" else image.convert("RGB"))
    grain = np.random.default_rng(seed).normal(0, GRAIN, (256, pixels.shape[1])).round()
    rows = np.resize(grain.astype(np.int16), pixels.shape[:2])
    noisy = pixels + (rows if pixels.ndim == 2 else rows[..., None])
    return Image.fromarray(noisy.clip(0, 255).astype(np.uint8))


def _as_shot(frame: Path) -> dict:
    with Image.open(frame) as image:
        return {
            "qtables": image.quantization,
            "subsampling": JpegImagePlugin.get_sampling(image),
            "progressive": "progressive" in image.info,
        }
