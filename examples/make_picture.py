"""Writes the README's picture: draws five faulty frames, builds them, and shows both side by side.

Needs the fonts of make_demo.py, and Debian's fonts-dejavu-core.
"""

import json
import tempfile
from pathlib import Path

import numpy as np
from make_demo import BRIEF, CLERK, JOURNAL, LEDGER, TYPIST, leaf, scanned
from PIL import Image, ImageDraw, ImageFont, ImageOps

import ingest

PICTURE = Path(__file__).parents[1] / "docs/images/before-and-after.jpg"
SETTINGS = """
[documents.reel]
split = true
deskew = true
crop = true
invert = ["4.jpg"]
mirror = ["5.jpg"]
"""
FILM, INK, FAINT = (14, 14, 14), (30, 30, 30), (95, 95, 95)
SCALE, GAP, ROW = 0.245, 36, 350


def written(text, face, size):
    """Only its first sentences, so that they can be large enough to read in a thumbnail."""
    return leaf(text[: text.index(".", 85) + 1], face, size)


def frames():
    """Each with its fault, and with what mends it."""
    sideways = scanned(written(BRIEF[0], CLERK, 76)).rotate(90, expand=True)
    yield sideways, "On its side", "Turned upright"
    typed = scanned(written(LEDGER[0], TYPIST, 54), paper=(244, 241, 232))
    yield typed.rotate(180), "Upside down", "Turned upright"
    opening = np.hstack([leaf(text, CLERK, 66) for text in JOURNAL[:2]])
    spread = ImageOps.expand(scanned(opening, backdrop=FILM), (90, 0), FILM)
    crooked = spread.rotate(5, Image.Resampling.BICUBIC, expand=True, fillcolor=FILM)
    yield crooked, "A crooked spread on black film", "Split, straightened and cropped"
    grey = scanned(written(BRIEF[1], CLERK, 76), (225, 225, 225), (20, 20, 20), (20, 20, 20))
    yield ImageOps.invert(grey.convert("L")), "A negative", "Inverted"
    yield ImageOps.mirror(scanned(written(BRIEF[2], CLERK, 76))), "Mirrored", "Flipped back"


def built(scans):
    """The pages that a real build publishes for each scan."""
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        (project / "raw/reel").mkdir(parents=True)
        (project / "editorial.toml").write_text(SETTINGS)
        for number, scan in enumerate(scans, 1):
            scan.save(project / f"raw/reel/{number}.jpg", quality=90)
        ingest.build(project, jobs=1)
        [reel] = json.loads((project / "site/catalogue.json").read_bytes())["documents"]
        pages = [[] for _ in scans]
        for page in reel["pages"]:
            with Image.open(project / "site" / page["images"]["large"]["path"]) as image:
                pages[page["number"] - 1].append(image.copy())
        return pages


def cell(images, caption):
    small = [ImageOps.scale(image, SCALE, Image.Resampling.LANCZOS) for image in images]
    strip = Image.new("RGB", (sum(each.width + 10 for each in small) - 10, ROW + 44), "white")
    left = 0
    for each in small:
        strip.paste(each, (left, (ROW - each.height) // 2))
        left += each.width + 10
    font = ImageFont.truetype("DejaVuSans.ttf", 25)
    ImageDraw.Draw(strip).text((strip.width / 2, ROW + 4), caption, FAINT, font, anchor="ma")
    return strip


def main():
    scans, faults, remedies = zip(*frames(), strict=True)
    before = [cell([scan], fault) for scan, fault in zip(scans, faults, strict=True)]
    after = [cell(pages, remedy) for pages, remedy in zip(built(scans), remedies, strict=True)]
    widths = [max(one.width, other.width) for one, other in zip(before, after, strict=True)]
    height = before[0].height + 64
    picture = Image.new("RGB", (sum(widths) + GAP * (len(widths) + 1), 2 * height + 16), "white")
    font = ImageFont.truetype("DejaVuSans-Bold.ttf", 30)
    for top, heading, cells in (0, "As delivered", before), (height, "As published", after):
        ImageDraw.Draw(picture).text((GAP, top + 24), heading, INK, font)
        left = GAP
        for each, width in zip(cells, widths, strict=True):
            picture.paste(each, (left + (width - each.width) // 2, top + 60))
            left += width + GAP
    picture.save(PICTURE, quality=74, optimize=True)


if __name__ == "__main__":
    main()
