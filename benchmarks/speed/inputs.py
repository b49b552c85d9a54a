"""Archives to time, made from the full-size frames. No two files are alike."""

import random
import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import docx
from PIL import Image, ImageChops, ImageFilter, JpegImagePlugin

from tests.ingest.pdfs import flate_object, jpeg_object, sheet, write_pdf

PAGES_A_DOCUMENT = 50


def variant(frames: list[Path], number: int, long_side: int | None) -> tuple[Image.Image, dict]:
    """A frame with its own margins cut off, and the options that save it as its camera did."""
    chance = random.Random(number)
    with Image.open(frames[number % len(frames)]) as frame:
        options = {
            "qtables": frame.quantization,
            "subsampling": JpegImagePlugin.get_sampling(frame),
            "progressive": "progressive" in frame.info,
            "icc_profile": frame.info.get("icc_profile"),
        }
        if long_side:
            scale = long_side / max(frame.size)
            frame.draft(None, (round(frame.width * scale), round(frame.height * scale)))
        left, top, right, bottom = (chance.randrange(min(frame.size) // 50) for _ in range(4))
        image = frame.crop((left, top, frame.width - right, frame.height - bottom))
    if long_side:
        scale = long_side / max(image.size)
        image = image.resize([round(side * scale) for side in image.size], Image.Resampling.BICUBIC)
    return image, options


def write_scan(kind: str, frames: list[Path], raw: Path, number: int) -> tuple | None:
    """One scan of this kind; for a PDF, one page's image object and size."""
    resized = random.Random(-number).randint(3000, 7500)
    sides = {
        "frames": None,
        "resized": resized,
        "medium": 2000,
        "small": 1000,
        "tiff": None,
        "jp2": None,
    }
    image, options = variant(frames, number, sides.get(kind, 3500))
    path = raw / f"reel-{number // PAGES_A_DOCUMENT:03}" / f"{number:05}"
    path.parent.mkdir(parents=True, exist_ok=True)
    match kind:
        case "pdf":
            return jpeg_object(image), image.size
        case "bitonal-pdf":
            grey = image.convert("L")
            ink = ImageChops.subtract(grey.filter(ImageFilter.BoxBlur(25)), grey)
            return flate_object(ink.point(lambda depth: 255 * (depth < 14), "1")), image.size
        case "tiff":
            image.save(path.with_suffix(".tif"), icc_profile=options["icc_profile"])
        case "lzw":
            image.save(path.with_suffix(".tif"), compression="tiff_lzw")
        case "jp2":
            image.save(path.with_suffix(".jp2"), irreversible=True, quality_layers=[10])
        case "frames":
            image.save(path.with_suffix(".jpg"), **options)
        case _:
            image.save(path.with_suffix(".jpg"), quality=88, icc_profile=options["icc_profile"])
    return None


def archive(kind: str, count: int, frames: list[Path], work: Path) -> Path:
    """A project of `count` pages, kept from one run to the next."""
    project = work / f"{kind}-{count}"
    if not (project / "made").exists():
        with ProcessPoolExecutor() as pool:
            pages = list(pool.map(partial(write_scan, kind, frames, project / "raw"), range(count)))
        if kind.endswith("pdf"):
            sheets = [sheet(image, (size[0] * 0.24, size[1] * 0.24)) for image, size in pages]
            write_pdf(project / "raw/book.pdf", sheets)
        (project / "made").touch()
    return project


def many_small(count: int, frames: list[Path], work: Path, *, as_pdf: bool = False) -> Path:
    """Pages of 500 px: the main process's costs do not depend on a scan's size."""
    project = work / f"many-{count}"
    if not (project / "made").exists():
        bases = [variant(frames, number, 1500)[0].convert("L") for number in range(len(frames))]
        sheets = []
        for number in range(count):
            base, (down, across) = bases[number % len(bases)], divmod(number // len(bases), 100)
            left, top = base.width // 3 + across, base.height // 4 + down
            image = base.crop((left, top, left + 380, top + 500))
            if as_pdf:
                sheets.append(sheet(jpeg_object(image), image.size))
                continue
            path = project / f"raw/reel-{number // 100:03}/{number:05}.jpg"
            path.parent.mkdir(parents=True, exist_ok=True)
            image.save(path, comment=str(number))
        if as_pdf:
            write_pdf(project / "raw/book.pdf", sheets)
        for folder in project.glob("raw/reel-*"):
            write_transcript(folder)
        (project / "made").touch()
    return project


def many_documents(kind: str, count: int, work: Path) -> Path:
    """Documents of one tiny page, so that planning them is much of the cost."""
    project, tables = work / "documents", []
    shutil.rmtree(project, ignore_errors=True)
    (project / "texts").mkdir(parents=True)
    image = Image.new("L", (32, 32), 200)
    for number in range(count if kind == "named transcripts" else count // 2):
        (project / f"raw/{number}").mkdir(parents=True)
        image.save(project / f"raw/{number}/1.jpg", comment=str(number))
        tables.append(f'[documents.{number}]\ntitle = "Letter {number}"')
        if kind == "named transcripts":
            (project / f"texts/{number}.txt").write_text(f"The words of letter {number}")
            tables.append(f'transcript = "texts/{number}.txt"')
        else:
            page = sheet(jpeg_object(image), (32 + number / 1e5,) * 2)
            write_pdf(project / f"raw/{number}.pdf", [page])
    (project / "editorial.toml").write_text("\n".join(tables))
    return project


def write_transcript(folder: Path, edition: int = 0) -> None:
    """A Word file with 200 words for each scan in the folder. Editions differ by one word."""
    chance, word = random.Random(folder.name), docx.Document()
    vocabulary = [
        "".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 9))) for _ in range(1500)
    ]
    for scan in sorted(folder.glob("*.jpg")):
        word.add_paragraph(f"[{scan.name}]")
        for _ in range(4):
            word.add_paragraph(" ".join(chance.choices(vocabulary, k=50)))
    word.add_paragraph(f"edition{edition}")
    word.save(folder / "transcript.docx")
