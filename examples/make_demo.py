"""Writes examples/demo/raw: invented harbour papers, set in handwriting fonts.

Needs Debian's fonts-dancingscript, fonts-dkg-handwriting and fonts-gnutypewriter.
"""

import io
import shutil
import textwrap
from pathlib import Path

import docx
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

RAW = Path(__file__).with_name("demo") / "raw"
CLERK, KEEPER, TYPIST = "DancingScript-Regular.otf", "dkg.ttf", "GNUTypewriter.ttf"
LEAF = (860, 1180)

BRIEF = [
    "The court is asked to find that the brig lay properly at anchor on the night of the gale, "
    "with her riding light burning and a watch kept on deck. She had come in on the morning tide "
    "with timber and tallow, and was waiting for a berth at the north quay.",
    "Shortly after midnight the collier parted her cable and drove down upon the brig. Those on "
    "board hailed her three times and had no answer. The bowsprit was carried away, and two planks "
    "were stove in a little above the water line.",
    "It is said on the other side that the lantern had gone out. The keeper of the lighthouse saw "
    "it at eleven and again at one, and has written as much in his journal. The pilots who put "
    "off from the steps steered by that same light.",
    "The shipwrights have surveyed the damage and put the repairs at ninety pounds. To this must "
    "be added nineteen days of demurrage, the hire of a lighter, and the loss of four casks that "
    "were spoiled by salt water in the fore hold.",
    "By the custom of this harbour a vessel that drags must answer for the harm she does, unless "
    "her ground tackle was sound and sufficient. The broken cable is produced. It is rotten at "
    "the heart and has been spliced in two places.",
    "The owners of the collier were warned of that cable in the spring, when the surveyor refused "
    "to pass it. They promised a new one by midsummer. The books of the ropewalk show that none "
    "was ordered until the week after the gale.",
    "We therefore pray that the suit be dismissed with costs, that the brig be released from "
    "arrest without delay, and that her cargo be delivered to the merchants who have waited for "
    "it through the whole of the autumn.",
]
JOURNAL = [
    "Monday. Wind westerly and freshening, with rain before dusk. Trimmed the wicks and polished "
    "the reflectors. Eleven fishing boats came home together, deeply laden with herring.",
    "Tuesday. Thick fog until noon, and the bell kept going the whole morning. A brig came in with "
    "timber and anchored off the north quay. Received forty gallons of oil by the carrier.",
    "Wednesday. A heavy gale from the south west, the glass lower than it has stood all year. Saw "
    "the riding light of the brig at eleven and at one. Spray broke over the gallery.",
    "Thursday. The wind fell away at daybreak. Much wreckage along the strand, and a collier "
    "aground by the slip. Replaced two panes in the lantern and dried out the store.",
    "Friday. Fair and cold, with a long swell still running. The surveyor came out to look at the "
    "breakwater. Whitewashed the stair and mended the lead on the cottage roof.",
    "Saturday. Light airs and a clear horizon. Geese passing southward all the afternoon. Weighed "
    "the oil, made up the account for the month, and sent it in by the evening boat.",
    "Sunday. Hard frost, and ice upon the landing steps. Nothing in sight but the packet, which "
    "passed at three. Lit the lamp at sunset and found that it burned steadily.",
]
LEDGER = [
    "Harbour dues for the first quarter. Received of the coasting trade, for anchorage and "
    "lights, forty pounds. Received for the use of the crane, six pounds. Paid to the dredgers for "
    "clearing the inner basin, twenty-two pounds.",
    "Harbour dues for the second quarter. Received for ballast taken from the bank, nine pounds. "
    "Received of the ferry, its yearly rent. Paid for tar, oakum and two new mooring chains, "
    "fourteen pounds. The balance is carried forward.",
    "Harbour dues for the third quarter. Received of the herring fleet, by the barrel, fifty-one "
    "pounds. Paid for painting the buoys and for a bell to be rung in fog, eight pounds. Nothing "
    "remains owing from the summer.",
    "Harbour dues for the fourth quarter. Received for salvage after the great gale, thirty "
    "pounds. Paid to the masons for making good the breakwater, sixty pounds. The accounts were "
    "examined by the court and found correct.",
]
DOCKET = "Received at the custom house and entered in the book of the court on the same day."

random = np.random.default_rng(1)


def leaf(text, face, size=46, leaf_size=LEAF):
    """Ink as 0 to 1, each word a little off its line."""
    sheet = Image.new("L", leaf_size)
    pen, font = ImageDraw.Draw(sheet), ImageFont.truetype(face, size)
    letters = int((leaf_size[0] - 190) / font.getlength(BRIEF[0]) * len(BRIEF[0]))
    wobble = 0.4 if face == TYPIST else 1.5
    for row, line in enumerate(textwrap.wrap(text, letters)):
        x, y = 80 + random.normal(0, 2 * wobble), 130 + row * size * 1.75
        for word in line.split():
            ink = int(random.integers(205, 256))
            pen.text((x, y + random.normal(0, wobble)), word, ink, font)
            x += font.getlength(f"{word} ")
    return np.asarray(sheet.filter(ImageFilter.GaussianBlur(0.5))) / 255


def scanned(ink, paper=(233, 222, 196), dark=(52, 36, 26), backdrop=(38, 36, 34)):
    height, width = ink.shape
    stains = Image.fromarray(random.normal(0, 3, (9, 7)).astype(np.float32))
    tone = np.asarray(stains.resize((width, height), Image.Resampling.BICUBIC))
    tone = tone + random.normal(0, 1.5, ink.shape)
    if width > height:
        tone -= 75 * np.exp(-abs(np.arange(width) - width / 2) / 14)
    pixels = (np.array(paper) + tone[..., None]) * (1 - ink[..., None]) + ink[..., None] * dark
    frame = Image.new("RGB", (width + 60, height + 60), backdrop)
    frame.paste(Image.fromarray(pixels.clip(0, 255).astype(np.uint8)), (30, 30))
    return frame


def save(image, name, orientation=None):
    exif = Image.Exif()
    if orientation:
        exif[0x0112] = orientation
    (RAW / name).parent.mkdir(parents=True, exist_ok=True)
    image.save(RAW / name, quality=72, **({"exif": exif} if orientation else {}))


def brief():
    """A reel filmed on its side. Someone righted the first three frames with an EXIF tag."""
    word = docx.Document()
    for number, text in enumerate(BRIEF, 1):
        film = scanned(leaf(text, CLERK, 54), paper=(205, 205, 205), dark=(30, 30, 30))
        sideways = film.convert("L").rotate(90, expand=True)
        save(sideways, f"brief/{number:04}.jpg", 6 if number <= 3 else None)
        word.add_paragraph(f"[page {number}]")
        opening, rest = text.split(". ", 1) if ". " in text else (text[:-1], "")
        paragraph = word.add_paragraph()
        paragraph.add_run(f"{opening}. ").italic = number == 1
        paragraph.add_run(rest)
    word.core_properties.author = word.core_properties.comments = ""
    word.save(RAW / "brief/transcript.docx")


def journal():
    """An upright volume of spreads, of which the last has one blank leaf and then two."""
    texts = [*JOURNAL, "", "", ""]
    sections = []
    for number in range(1, 6):
        pair = texts[2 * number - 2 : 2 * number]
        save(scanned(np.hstack([leaf(t, KEEPER, 50) for t in pair])), f"journal/{number:04}.jpg")
        sections.append("\n\n".join([f"[{number:04}.jpg]", *filter(None, pair)]))
    (RAW / "journal/transcript.md").write_text("\n\n".join(sections) + "\n", encoding="utf-8")


def ledger():
    """A PDF whose third sheet was fed upside down."""
    white = (244, 241, 232)
    pages = [scanned(leaf(text, TYPIST, 34), white, backdrop=white) for text in LEDGER]
    pages[2] = pages[2].rotate(180)
    file = io.BytesIO()
    undated = {"creationDate": None, "modDate": None}
    pages[0].save(file, "PDF", save_all=True, append_images=pages[1:], resolution=110, **undated)
    (RAW / "ledger.pdf").write_bytes(file.getvalue())


def wrappers():
    """Two wrappers written both across and along. One is pinned; the other awaits an editor."""
    for number, text in enumerate([BRIEF[3], BRIEF[5]], 1):
        across = leaf(text[: text.index(". ", 60) + 1], CLERK, 52, (860, 560))
        along = np.rot90(
            leaf(f"{DOCKET} {JOURNAL[number][-60:].split('. ')[-1]}", CLERK, 52, (620, 860))
        )
        save(scanned(np.vstack([across, along])), f"wrappers/{number:04}.jpg")


if __name__ == "__main__":
    shutil.rmtree(RAW, ignore_errors=True)
    for document in (brief, journal, ledger, wrappers):
        document()
