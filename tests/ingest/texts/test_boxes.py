"""A box lies on its word, whatever the recogniser saw and whatever is done to the page."""

import random
import shutil

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from tests.ingest.archives import blank, configure, needing, page, save
from tests.ingest.export.exports import exported, files, opened
from tests.ingest.texts.recognising import alto, build, text_files, words_in, write

# Each word is a bar of its own colour, so it can be found in any picture.
COLOURS = [(r, g, b) for r in (0, 90, 180) for g in (0, 90, 180) for b in (0, 90, 180)][:24]
STORED_AS = {1: None, 3: "ROTATE_180", 6: "ROTATE_90", 8: "ROTATE_270", 2: "FLIP_LEFT_RIGHT"}


def spread(seed):
    """Six lines that each run across the gutter, with two words on either side."""
    image, draw = Image.new("RGB", (600, 400), "white"), random.Random(seed)
    for number, colour in enumerate(COLOURS):
        left = (35, 160, 335, 460)[number % 4] + draw.randrange(25)
        top = 30 + 50 * (number // 4)
        ImageDraw.Draw(image).rectangle(
            (left, top, left + draw.randrange(40, 80), top + 16), colour
        )
    return image


def found_in(image):
    """The box of each word that shows."""
    pixels, boxes = np.asarray(image.convert("RGB"), int), {}
    for number, colour in enumerate(COLOURS):
        near = np.abs(pixels - colour).max(axis=2) < 25
        solid = near[1:-1, 1:-1] & near[2:, 2:] & near[:-2, :-2] & near[2:, :-2] & near[:-2, 2:]
        if solid.sum() > 30:
            ys, xs = np.nonzero(solid)
            boxes[f"w{number}"] = xs.min(), ys.min(), xs.max() + 3, ys.max() + 3
    return boxes


def recognised(image):
    lines = [[] for _ in range(6)]
    for word, box in found_in(image).items():
        lines[int(word[1:]) // 4].append((word, box))
    return alto(image.size, filter(None, lines))


def check_boxes(project):
    """Returns the words that have a box."""
    boxed = []
    for listed, text in text_files(project):
        with Image.open(project / "site" / listed["images"]["large"]["path"]) as image:
            inked, size = found_in(image), image.size
        words = {w["text"]: w["quad"] for line in text["lines"] for w in line["words"]}
        assert inked.keys() <= words.keys()
        assert text["html"].count("data-line") == len(text["lines"])
        for word, quad in words.items():
            xs, ys = np.multiply(quad[::2], size[0]), np.multiply(quad[1::2], size[1])
            if word in inked:
                around = xs.min(), ys.min(), xs.max(), ys.max()
                assert np.abs(np.subtract(around, inked[word])).max() <= 8, (listed, word)
                assert xs[0] < xs[1] and ys[0] < ys[3], (listed, word)
            else:
                assert min(np.ptp(xs), np.ptp(ys)) < 12, (listed, word)  # A sliver at the edge.
        boxed += words
    return boxed


def scanned(project, name, seed):
    """Saves a spread in some way. Returns its table, and the pictures that might be recognised."""
    draw, upright = random.Random(seed), spread(seed)
    turn, mirror = draw.choice((0, 90, 180, 270)), draw.random() < 0.4
    shown = ImageOps.mirror(needing(turn, upright)) if mirror else needing(turn, upright)
    tag = draw.choice(list(STORED_AS))
    stored = shown.transpose(Image.Transpose[STORED_AS[tag]]) if STORED_AS[tag] else shown
    save(project, f"{name}/a.png", stored, tag)
    table = f"[documents.{name}]\nturn = {turn}\nmirror = {str(mirror).lower()}\n"
    return table, (stored, shown, upright)


def test_boxes_follow_every_mix_of_tag_mirror_turn_cut_tilt_and_crop(tmp_path):
    tables, count = "", 36
    for seed in range(count):
        table, pictures = scanned(tmp_path, f"d{seed}", seed)
        seen = pictures[seed % 3]
        if seed % 4 == 3:
            seen = seen.resize(
                (seen.width * 3 // 2, seen.height * 3 // 2), Image.Resampling.NEAREST
            )
        write(tmp_path, f"raw/d{seed}/alto/a.xml", recognised(seen))
        draw, crop = random.Random(f"entries {seed}"), "crops.1 = [0.04, 0.16, 0.9, 1]"
        entries = "cuts.1 = 0.5", f"skews.1 = {draw.choice((-3, 2))}", crop
        tables += table + "".join(f"{entry}\n" for entry in entries if draw.random() < 0.5)
    configure(tmp_path, tables)
    texts, notes = build(tmp_path)
    assert not [note for note in notes if "boxes" in note]
    # Only a crop takes a word away, and none is on both halves.
    assert 18 * count < len(boxed := check_boxes(tmp_path)) < 24 * count
    assert sorted(" ".join(texts.values()).split()) == sorted(boxed)


def test_words_that_are_cropped_away_are_not_published(tmp_path):
    save(tmp_path, "d/a.png", spread(0))
    write(tmp_path, "raw/d/a.xml", recognised(spread(0)))
    configure(tmp_path, "[documents.d]\nturn = 0\ncrops.1 = [0, 0, 0.5, 0.3]")
    assert build(tmp_path) == (
        {"d/a.png": "w0 w1 w4 w5"},
        ["d: some text lies outside the crop, and is not published, on 1 page: 1."],
    )


def test_an_exports_boxes_hold_after_its_pages_are_treated_otherwise(tmp_path):
    tables = [scanned(tmp_path, f"d{seed}", seed)[0] for seed in range(8)]
    settings = '[build]\ntexts = "ocr"\n'
    configure(tmp_path, settings + "cuts.1 = 0.5\n".join(tables) + "skews.1 = 2")
    exported(tmp_path, "png")
    for path in files(tmp_path):
        write(tmp_path, f"ocr/{path[:-4]}.xml", recognised(opened(tmp_path, path)))
    build(tmp_path)
    assert len(check_boxes(tmp_path)) == 24 * 8

    configure(tmp_path, settings + "skews.1 = -2\n".join(tables) + "cuts.1 = 0.5")
    exported(tmp_path, "png")
    assert not [note for note in build(tmp_path)[1] if "boxes" in note]
    assert len(check_boxes(tmp_path)) == 24 * 8


def test_a_half_turn_after_recognition_turns_the_boxes_though_the_size_stays(tmp_path):
    save(tmp_path, "d/a.png", spread(0))
    configure(tmp_path, '[build]\ntexts = "ocr"\n[documents.d]\nturn = 0')
    exported(tmp_path, "png")
    write(tmp_path, "ocr/d/a.xml", recognised(opened(tmp_path, "d/a.png")))
    build(tmp_path)
    before = text_files(tmp_path)[0][1]["lines"][0]["quad"]
    configure(tmp_path, '[build]\ntexts = "ocr"\n[documents.d]\nturn = 180')
    exported(tmp_path, "png")
    build(tmp_path)
    assert text_files(tmp_path)[0][1]["lines"][0]["quad"] == pytest.approx([1 - n for n in before])


def test_an_exports_text_stays_with_its_picture(tmp_path):
    for seed, name in enumerate("abcd"):
        save(tmp_path, f"d/{name}.png", page(seed, (300, 400)))
    save(tmp_path, "d/e.png", spread(0))
    settings = '[build]\ntexts = "ocr"\n[documents.d]\nturn = 0\ncuts."e.png" = 0.5\n'
    configure(tmp_path, settings)
    exported(tmp_path, "png")
    for name in ("a", "b", "c", "d", "e-left", "e-right", "stray"):
        write(tmp_path, f"ocr/d/{name}.txt", f"of {name}")
    (tmp_path / "raw/d/a.png").rename(tmp_path / "raw/d/a2.png")
    save(tmp_path, "d/a.png", page(9, (300, 400)))
    save(tmp_path, "d/b.png", page(1, (300, 400)), compress_level=1)
    redacted = page(2, (300, 400)).copy()
    ImageDraw.Draw(redacted).rectangle((40, 40, 80, 52), "black")
    save(tmp_path, "d/c.png", redacted)
    configure(tmp_path, settings + 'exclude = ["d.png"]')
    texts, notes = build(tmp_path)
    assert texts == {
        "d/a2.png": "of a",
        "d/b.png": "of b",
        "d/e.png left": "of e-left",
        "d/e.png right": "of e-right",
    }
    assert sorted(note[:37] for note in notes) == [
        "ocr/d/c.txt: its scan has changed sin",
        "ocr/d/stray.txt: not used: no exporte",
    ]


@pytest.mark.parametrize(
    ("crop", "kept"), [("0, 0, 0.45, 1", "left"), ("0.6, 0.1, 0.7, 0.2", "right")]
)
def test_the_plain_text_of_a_half_that_is_cropped_away_is_not_published(tmp_path, crop, kept):
    save(tmp_path, "d/a.png", spread(0))
    settings = '[build]\ntexts = "ocr"\n[documents.d]\nturn = 0\ncuts.1 = 0.5\n'
    configure(tmp_path, settings)
    exported(tmp_path, "png")
    for half in ("left", "right"):
        write(tmp_path, f"ocr/d/a-{half}.txt", half)
    configure(tmp_path, f"{settings}crops.1 = [{crop}]")
    assert build(tmp_path) == (
        {"d/a.png": kept},
        ["d: some text lies outside the crop, and is not published, on 1 page: 1."],
    )


@pytest.mark.parametrize("has_boxes", [False, True])
def test_what_was_read_on_a_blank_half_does_not_move_to_the_other(tmp_path, has_boxes):
    both = Image.new("RGB", (1200, 800), page(0).getpixel((0, 0)))
    both.paste(page(0))
    save(tmp_path, "d/a.png", both)
    settings = '[build]\ntexts = "ocr"\n[documents.d]\nturn = 0\ncuts.1 = 0.5\n'
    configure(tmp_path, settings)
    exported(tmp_path, "png")
    for half in ("left", "right"):
        boxed = alto(opened(tmp_path, f"d/a-{half}.png").size, [[(half, (99, 60, 300, 84))]])
        name, text = ("xml", boxed) if has_boxes else ("txt", half)
        write(tmp_path, f"ocr/d/a-{half}.{name}", text)
    configure(tmp_path, f"{settings}drop_blank = true")
    texts, [note] = build(tmp_path)
    assert texts == {"d/a.png left": "left"}
    assert "outside the half that was not dropped as blank" in note


def test_the_report_names_a_transcribed_page_that_is_dropped_as_blank(tmp_path):
    for number, image in enumerate([page(0), blank(), blank((500, 700))], start=1):
        save(tmp_path, f"d/{number}.png", image)
    write(tmp_path, "raw/d/transcript.txt", "[page 1]\nplain\n[page 2]\nfaint\n[page 3]\n")
    configure(tmp_path, "build.drop_blank = true")
    texts, [note] = build(tmp_path)
    assert texts == {"d/1.png": "plain"}
    assert note.startswith("d: text was dropped with a blank scan, on 1 page: 2.")


def test_text_of_another_picture_is_shown_without_boxes_and_reported_once(tmp_path):
    upright = spread(1)
    sideways = [[("word", (50, 20 + 60 * n, 66, 70 + 60 * n)) for n in range(5)]]
    seen = {
        "cropped": recognised(upright.crop((20, 0, 600, 400))),
        "trimmed": recognised(upright.crop((30, 20, 570, 380))),
        "sideways": alto((600, 400), sideways),
        "unsized": recognised(upright).replace('WIDTH="600" HEIGHT="400"', ""),
    }
    for name, text in seen.items():
        save(tmp_path, f"d/{name}.png", upright)
        write(tmp_path, f"raw/d/{name}.xml", text)
    configure(tmp_path, "[documents.d]\nturn = 0")
    (note,) = (note for note in build(tmp_path)[1] if "boxes" in note)
    assert "4 pages is shown without boxes" in note
    assert note.count(";") == 3
    for _, text in text_files(tmp_path):
        assert words_in(text["html"]) and not text["lines"] and "data-line" not in text["html"]


@pytest.mark.parametrize("was_righted", [False, True])
def test_the_ink_tells_whether_an_upside_down_scan_was_righted_by_hand(tmp_path, was_righted):
    """Boxes of whole lines do not show which way up they are, and the size is the same."""
    upright = page(0).copy()
    upright.paste(upright.getpixel((0, 0)), (0, 340, 600, 800))
    boxes = [(50, 60 + 32 * row, 520, 84 + 32 * row) for row in range(8)]
    if not was_righted:
        boxes = [(600 - r, 800 - b, 600 - left, 800 - t) for left, t, r, b in boxes]
    save(tmp_path, "d/a.png", needing(180, upright))
    write(tmp_path, "raw/d/a.xml", alto((600, 800), [[("a line", box)] for box in boxes]))
    configure(tmp_path, "[documents.d]\nturn = 180")
    build(tmp_path)
    quad = text_files(tmp_path)[0][1]["lines"][0]["quad"]
    assert quad[:2] == pytest.approx((50 / 600, 60 / 800), abs=0.001)


@pytest.mark.parametrize(
    ("rescan", "turn", "boxes"),
    [
        (lambda old: old.point(lambda tone: min(tone, 250)), 0, 24),
        (lambda old: old.rotate(180), 180, 24),
        (lambda old: old.rotate(0, translate=(0, 50), fillcolor="white"), 0, 0),
        (lambda old: old.rotate(0, translate=(25, 0), fillcolor="white"), 0, 0),
    ],
)
def test_a_rescan_of_the_same_size_keeps_only_boxes_that_fit_it(tmp_path, rescan, turn, boxes):
    save(tmp_path, "d/a.png", spread(0))
    write(tmp_path, "raw/d/a.xml", recognised(spread(0)))
    configure(tmp_path, "[documents.d]\nturn = 0")
    build(tmp_path)
    save(tmp_path, "d/a.png", new := rescan(spread(0)))
    configure(tmp_path, f'[documents.d]\npins."a.png" = {turn}')
    for _ in ("incremental", "clean"):
        assert ("an earlier scan" in "".join(build(tmp_path)[1])) == (not boxes)
        assert len(check_boxes(tmp_path) if boxes else text_files(tmp_path)[0][1]["lines"]) == boxes
        for folder in (".ingest", "site", "report"):
            shutil.rmtree(tmp_path / folder)

    write(tmp_path, "raw/d/a.xml", recognised(new))
    build(tmp_path)
    assert len(check_boxes(tmp_path)) == 24


def test_an_excluded_pages_text_stays_out_when_git_changes_its_line_ends(tmp_path):
    for seed, name in enumerate("ab"):
        save(tmp_path, f"d/{name}.png", page(seed, (300, 400)))
    settings = '[build]\ntexts = "ocr"\n[documents.d]\nturn = 0\n'
    configure(tmp_path, settings)
    exported(tmp_path, "png")
    write(tmp_path, "ocr/d/a.txt", "secret\n")
    (tmp_path / "raw/d/a.png").rename(tmp_path / "raw/d/c.png")
    (tmp_path / "raw/d/b.png").rename(tmp_path / "raw/d/a.png")
    configure(tmp_path, settings + 'exclude = ["c.png"]')
    exported(tmp_path, "png")
    (tmp_path / "ocr/d/a.txt").write_bytes(b"secret\r\n")
    assert not build(tmp_path)[0]
