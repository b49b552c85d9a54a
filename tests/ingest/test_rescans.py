"""A pin is about one scan. It outlives a rescan only if that lies as the old scan did."""

import pytest
from PIL import Image

import ingest
from tests.ingest.archives import configure, needing, page, reel, run, save
from tests.ingest.secrets import rescanned


def drawing():
    """Nothing that the detector can read, so only its likeness tells how it lies."""
    image = Image.effect_mandelbrot((600, 800), (-1.0, -0.1, -0.4, 0.7), 60)
    return image.convert("RGB")


@pytest.fixture
def pinned(tmp_path):
    reel(tmp_path)
    save(tmp_path, "reel/0006.jpg", needing(90, page(6)))
    configure(tmp_path, '[documents.reel.pins]\n"0006.jpg" = 90  # a docket\n')
    assert not ingest.build(tmp_path).awaits_review
    return tmp_path


def last(project):
    page = ingest.build(project).pages[-1]
    return page.turn, page.basis, page.unsure


@pytest.mark.parametrize("rule", ['pins."0006.jpg" = 90', "pins.4 = 90", 'pins."3-4" = 90'])
def test_an_upright_rescan_settles_as_if_unpinned_and_awaits_review(pinned, rule):
    configure(pinned, f"[documents.reel]\n{rule}")
    ingest.build(pinned)
    save(pinned, "reel/0006.jpg", rescanned(page(6)))
    for _ in range(2):
        assert last(pinned) == (0, "page", True)
    built = run("build", pinned, "--strict")
    assert (built.returncode, "written for an earlier scan" in built.stdout) == (3, True)


def test_a_documents_turn_is_a_pin_too_and_the_doubt_follows_the_scan(tmp_path):
    reel(tmp_path, turns=[90] * 3)
    configure(tmp_path, "[documents.reel]\nturn = 90")
    ingest.build(tmp_path)
    save(tmp_path, "reel/0003.jpg", page(3))
    assert last(tmp_path) == (0, "page", True)
    (tmp_path / "raw/reel/0003.jpg").rename(tmp_path / "raw/reel/0009.jpg")
    assert last(tmp_path) == (0, "page", True)
    configure(tmp_path, '[documents.reel]\nturn = 90\npins."0009.jpg" = 0')
    assert last(tmp_path) == (0, "pin", False)


@pytest.mark.parametrize("turn", [0, 90])
@pytest.mark.parametrize("by", ["command", "pasting"])
def test_pinning_it_again_ends_the_review_even_with_the_same_turn(pinned, turn, by):
    save(pinned, "reel/0006.jpg", page(6))
    line = ingest.build(pinned).pages[-1].pin
    if by == "command":
        run("pin", pinned, "--document", "reel", "--page", "0006.jpg", "--turn", turn)
        assert "# a docket" in (pinned / "editorial.toml").read_text()
    else:
        configure(pinned, "[documents.reel.pins]\n" + line.replace("= 0", f"= {turn}"))
    assert last(pinned) == (turn, "pin", False)
    assert run("build", pinned, "--strict").returncode == 0


@pytest.mark.parametrize(("lying", "kept"), [(90, True), (0, False), (180, False), (270, False)])
def test_a_rescan_keeps_its_pin_only_if_it_lies_as_the_old_scan_did(pinned, lying, kept):
    save(pinned, "reel/0007.jpg", needing(90, drawing()))
    configure(pinned, '[documents.reel.pins]\n"0007.jpg" = 90')
    ingest.build(pinned)
    save(pinned, "reel/0007.jpg", needing(lying, rescanned(drawing())))
    _, basis, unsure = last(pinned)
    assert (basis == "pin", unsure) == (kept, not kept)
    save(pinned, "reel/0007.jpg", needing(90, drawing()))
    assert last(pinned) == (90, "pin", False)


def test_a_new_orientation_tag_is_a_rescan(pinned):
    save(pinned, "reel/0006.jpg", needing(90, page(6)), orientation=6)
    assert last(pinned) == (0, "page", True)


def spread(gutter):
    image = Image.new("RGB", (1400, 800), (238, 232, 216))
    image.paste(page(1), (gutter - 600, 0))
    image.paste(page(2), (gutter, 0))
    image.paste((90, 80, 70), (gutter - 4, 0, gutter + 4, 800))
    return image


@pytest.mark.parametrize(
    ("kind", "value", "old", "new"),
    [
        ("skews", 3, page(1).rotate(-3, fillcolor=(238, 232, 216)), page(1)),
        ("cuts", 0.45, spread(630), spread(770)),
    ],
)
def test_a_tilt_or_a_cut_is_dropped_when_the_leaf_has_moved(tmp_path, kind, value, old, new):
    def applied():
        report = ingest.build(tmp_path)
        return bool(report.pages[0].skew or report.pages[0].half), report.awaits_review

    save(tmp_path, "reel/1.jpg", old)
    configure(tmp_path, f'[documents.reel.{kind}]\n"1.jpg" = {value}')
    assert applied() == (True, False)
    save(tmp_path, "reel/1.jpg", old.point(lambda tone: 0.9 * tone), quality=60)
    assert applied() == (True, False)
    save(tmp_path, "reel/1.jpg", new)
    assert applied() == (False, True)
    said = run("report", tmp_path).stdout
    lines = said[said.index(f"[documents.reel.{kind}]") :].splitlines()[:2]
    assert lines[1].strip() in (tmp_path / "report/index.html").read_text().replace("&#34;", '"')
    configure(tmp_path, "\n".join(lines))
    assert applied() == (True, False)
