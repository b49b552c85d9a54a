import csv
import json
import shutil
import tomllib

import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFilter, ImageFont, ImageOps

import ingest
from tests.ingest.archives import blank, configure, contents, page, run, save
from tests.ingest.secrets import rescanned

FAULTS = {
    ("gap", "reel/0004.jpg"),
    ("retake", "reel/0006.jpg"),
    ("blur", "reel/0007.jpg"),
    ("exposure", "reel/0009.jpg"),
    ("exposure", "reel/0010.jpg"),
    ("resolution", "reel/0011.jpg"),
    ("unreadable", "reel/0012.jpg"),
    ("duplicate", "sealed/=1+1.jpg"),
    ("mirrored", "film/1.jpg"),
}


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    project = tmp_path_factory.mktemp("delivery")
    frames = {number: page(number) for number in range(1, 15) if number != 3}
    frames[5] = page(5).filter(ImageFilter.GaussianBlur(0.7))
    frames[6] = rescanned(page(5)).rotate(90, expand=True)
    frames[7] = page(7).filter(ImageFilter.GaussianBlur(3.5))
    frames[8] = blank()
    frames[9] = page(9).point(lambda tone: tone // 7)
    frames[10] = page(10).point(lambda tone: 255 - (255 - tone) // 9)
    for number, image in frames.items():
        dpi = 72 if number == 11 else 400
        path = save(project, f"reel/{number:04}.jpg", image, dpi=(dpi, dpi))
        if number == 12:
            path.write_bytes(path.read_bytes()[:20_000])
    (project / "raw/sealed").mkdir()
    shutil.copy(project / "raw/reel/0001.jpg", project / "raw/sealed/=1+1.jpg")
    for number in (1, 2, 3):
        save(project, f"film/{number}.jpg", ImageOps.mirror(page(20 + number)))
    configure(project, "[documents.sealed]\npublish = false\n")
    return project, run("check", project)


@pytest.fixture
def delivery(template, tmp_path):
    return shutil.copytree(template[0], tmp_path / "delivery")


def findings(project, *options):
    listed = json.loads(run("check", project, "--json", *options).stdout)["findings"]
    return {(each["kind"], each["source"]): each for each in listed}


def test_every_planted_fault_is_found_and_nothing_else(template):
    project, checked = template
    found = findings(project)
    assert (checked.returncode, found.keys()) == (3, FAULTS)
    retake = found["retake", "reel/0006.jpg"]
    assert (retake["document"], retake["other"]) == ("reel", "reel/0005.jpg")
    assert "reel/0006.jpg is the sharper" in retake["message"]
    assert '  [documents.reel]\n  exclude = ["0005.jpg"]' in checked.stdout
    assert not (project / "site").exists()
    assert not (project / "editorial.lock").exists()


def test_a_scan_that_states_no_dpi_is_not_said_to_have_72(tmp_path):
    silent = Image.Exif()
    silent[ExifTags.Base.Software] = "an editor"
    for number in range(1, 5):
        save(tmp_path, f"reel/{number}.jpg", page(number), dpi=(300, 300))
    save(tmp_path, "reel/5.jpg", page(5), exif=silent)
    assert not findings(tmp_path)


def test_a_second_check_decodes_nothing_and_a_build_reads_nothing_again(delivery):
    assert not {"Looking", "Comparing"} & set(run("check", delivery).stderr.split())
    pictures = contents(delivery / "report/check")
    assert ingest.build(delivery).summary.pages_read == 0
    assert contents(delivery / "report/check") == pictures
    assert (delivery / "report/check.html").exists()


def test_a_first_check_that_ends_in_an_error_keeps_its_work(tmp_path):
    save(tmp_path, "reel/1.jpg", page(1))
    (tmp_path / "file").touch()
    failed = run("check", tmp_path, "--csv", tmp_path / "file/list.csv")
    assert (failed.returncode, "Looking" in failed.stderr) == (2, True)
    assert "Looking" not in run("check", tmp_path).stderr


def test_the_lines_to_paste_end_a_finding_and_acceptance_ends_with_the_scan(delivery):
    found = findings(delivery)
    remedies = [found[key]["remedy"] for key in found if key[0] in ("retake", "mirrored")]
    accepted = [
        each["accept"] for key, each in found.items() if key[0] not in ("retake", "mirrored")
    ]
    configure(delivery, "\n".join([*remedies, "[accepted]", *accepted]))
    checked = run("check", delivery)
    assert (checked.returncode, "0 findings, and 7 accepted" in checked.stdout) == (0, True)
    save(delivery, "reel/0007.jpg", page(7).filter(ImageFilter.GaussianBlur(4)), dpi=(400, 400))
    assert findings(delivery).keys() == {("blur", "reel/0007.jpg")}


def test_the_line_to_exclude_keeps_what_is_excluded_already(delivery):
    configure(delivery, '[documents.reel]\nexclude = ["0012.jpg"]')
    remedy = findings(delivery)["retake", "reel/0006.jpg"]["remedy"]
    assert tomllib.loads(remedy)["documents"]["reel"]["exclude"] == ["0012.jpg", "0005.jpg"]


def test_a_delivery_may_be_only_a_part_of_what_editorial_toml_describes(delivery):
    configure(delivery, 'documents.earlier.publish = false\ndocuments.reel.exclude = ["0003.jpg"]')
    found = findings(delivery)
    assert found.keys() == FAULTS
    assert '["0003.jpg", "0005.jpg"]' in found["retake", "reel/0006.jpg"]["remedy"]


def test_the_list_for_the_bureau_holds_no_formula_and_replaces_no_other_file(delivery):
    (delivery / "raw/sealed").rename(delivery / "raw/z")
    (delivery / "raw/z/=1+1.jpg").rename(delivery / "raw/=1+1.jpg")
    (delivery / "raw/=1+1.jpg").write_bytes(b"")
    configure(delivery, "")
    for _ in range(2):
        assert run("check", delivery, "--csv", delivery / "bureau.csv").returncode == 3
    with (delivery / "bureau.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (len(rows), rows[0]["source"]) == (len(FAULTS), "'=1+1.jpg")
    (delivery / "metadata.txt").write_text("mine")
    for other in ("metadata.txt", "raw/list.csv"):
        assert run("check", delivery, "--csv", delivery / other).returncode == 2


def test_of_a_frame_that_was_shot_again_for_being_dark_the_dark_one_is_left_out(tmp_path):
    frames = [page(1), page(2), page(3).point(lambda tone: tone // 6), page(3), page(4)]
    frames[3] = rescanned(page(3)).filter(ImageFilter.GaussianBlur(0.5))
    for number, frame in enumerate(frames, 1):
        save(tmp_path, f"reel/{number}.jpg", frame)
    assert findings(tmp_path)["retake", "reel/4.jpg"]["exclude"] == "reel/3.jpg"


def test_overlapping_sections_of_one_sheet_are_no_retakes(tmp_path):
    save(tmp_path, "map/1.jpg", page(1).crop((0, 0, 600, 500)))
    save(tmp_path, "map/2.jpg", page(1).crop((0, 220, 600, 720)))
    assert run("check", tmp_path).returncode == 0


def test_a_blank_leaf_is_neither_blurred_nor_badly_exposed(tmp_path):
    behind = ImageOps.mirror(page(9)).filter(ImageFilter.GaussianBlur(4))
    blanks = {
        "show-through": Image.blend(blank(), behind, 0.2),
        "white": Image.blend(Image.new("RGB", behind.size, "white"), behind, 0.15),
        "negative": blank(),
    }
    for name, leaf in blanks.items():
        for number, frame in enumerate([page(1), page(2), leaf, page(4), page(5)]):
            shot = ImageOps.expand(frame, 30, "black")
            shot = ImageOps.invert(frame) if name == "negative" else shot
            save(tmp_path, f"{name}/{number}.jpg", shot)
    assert {key for key in findings(tmp_path) if key[0] != "duplicate"} == set()


@pytest.mark.parametrize("ink", [(20, 20, 90), (180, 180, 180)])
def test_copies_of_one_printed_form_are_no_retakes(tmp_path, ink):
    for number, name in enumerate(["Ann Hale, pilot", "Thomas Wray", "J. Okafor, clerk"]):
        form = page(1).copy()
        pen = ImageDraw.Draw(form)
        pen.rectangle((0, 300, 600, 380), form.getpixel((0, 0)))
        pen.text((150, 320), name, ink, ImageFont.load_default(30))
        save(tmp_path, f"forms/{number}.jpg", rescanned(form, (number * 4, 3)))
    assert run("check", tmp_path).returncode == 0


def test_a_frame_with_far_fewer_pixels_is_odd_but_a_slip_is_not(tmp_path):
    for number in range(1, 7):
        sizes = {3: page(3).resize((200, 267)), 5: page(5).crop((0, 0, 300, 150))}
        save(tmp_path, f"reel/{number}.png", sizes.get(number) or page(number))
    assert {key for key in findings(tmp_path) if key[0] == "resolution"} == {
        ("resolution", "reel/3.png")
    }


def test_the_page_shows_each_pair_side_by_side(template, browser):
    tab = browser.new_page()
    tab.goto((template[0] / "report/check.html").as_uri())
    assert tab.locator("article").count() == len(FAULTS)
    pair = tab.locator("article", has_text="Retake").locator("img")
    pair.last.scroll_into_view_if_needed()
    tab.wait_for_function(
        "[...document.images].some(i => i.alt.endsWith('6.jpg') && i.naturalWidth)"
    )
    left, right = (image.bounding_box() for image in pair.all())
    assert left["x"] + left["width"] < right["x"]
