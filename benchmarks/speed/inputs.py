"""Archives of very many small pages or documents, on which the main process's costs show."""

import random
import shutil
from pathlib import Path

import docx
from PIL import Image

from benchmarks.speed.scans import variant
from tests.ingest.pdfs import jpeg_object, sheet, write_pdf


def many_small(count: int, frames: list[Path], work: Path, *, as_pdf: bool = False) -> Path:
    """Pages of 500 px: the main process's costs do not depend on a scan's size."""
    project = work / f"many-{count}"
    if not (project / "made").exists():
        bases = [variant(frames, number, 1500).convert("L") for number in range(len(frames))]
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
