import cv2
import numpy as np
import pytest

from orientation.geometry.crop import find_crop
from tests.orientation.leaves import leaf, marked, noisy, written

PAPER = 200, 150, 1200, 1550
BACKDROPS = {"film": (14, 14, 14), "cloth": (30, 80, 50), "wood": (140, 90, 50), "lid": (250,) * 3}


def frame(backdrop="film", page=None):
    pixels = np.full((1900, 1500, 3), BACKDROPS[backdrop], np.uint8)
    pixels[150:1550, 200:1200] = (written() if page is None else page)[..., None]
    return pixels


def assert_keeps(pixels, box):
    found = find_crop(noisy(pixels))
    assert not found.doubt
    corners = found.outline.clip(0, 1) * (1500, 1900)
    spare = (np.concatenate([corners.min(axis=0), corners.max(axis=0)]) - box) * (-1, -1, 1, 1)
    assert spare.min() >= 0 and spare.max() < 45, spare


@pytest.mark.parametrize("backdrop", BACKDROPS)
def test_the_paper_is_kept_with_a_thin_margin(backdrop):
    assert_keeps(frame(backdrop), PAPER)


def test_dust_perforation_and_a_clip_are_trimmed():
    pixels = frame()
    for top in range(40, 1850, 120):
        pixels[top : top + 45, 30:90] = 240
    pixels[1700:1704, 400:404] = pixels[60:63, 1300:1303] = 220
    pixels[1600:, 650:730] = 120
    assert_keeps(pixels, PAPER)


@pytest.mark.parametrize("backdrop", ["film", "wood"])
def test_a_hanging_seal_and_a_slip_are_kept(backdrop):
    pixels = cv2.circle(frame(backdrop), (700, 1700), 50, (120, 25, 20), -1)
    pixels[600:800, 1190:1400] = marked(leaf(210, 200), "No. 14", (60, 80))[..., None]
    assert_keeps(pixels, (200, 150, 1400, 1750))


@pytest.mark.parametrize("cloth", [(110, 30, 35), (30, 75, 50), (95, 58, 32), (25, 25, 28)])
@pytest.mark.parametrize("difference", [(25, 5, -10), (-22, -8, 0), (20, 20, 20)])
@pytest.mark.parametrize("seed", range(3))
def test_a_seal_of_nearly_the_cloths_own_colour_is_kept(cloth, difference, seed):
    rng = np.random.default_rng([seed, *cloth, abs(difference[0])])
    x, y, radius = rng.integers((300, 1620, 40), (1100, 1790, 80)).tolist()
    pixels = frame()
    pixels[(pixels == BACKDROPS["film"]).all(axis=2)] = cloth
    cv2.line(pixels, (x, 1540), (x, y), (150, 120, 70), 5)
    cv2.circle(pixels, (x, y), radius, np.add(cloth, difference).tolist(), -1)
    found = find_crop(noisy(pixels))
    assert found.doubt or found.outline[:, 1].max() * 1900 >= y + radius


@pytest.mark.parametrize("backdrop", BACKDROPS)
def test_a_ruler_is_trimmed(backdrop):
    pixels = frame(backdrop)
    pixels[1680:1770, 150:1300] = 225, 215, 170
    for x in range(170, 1290, 12):
        pixels[1680 : 1700 + 25 * (x % 120 == 50), x : x + 3] = 30
    assert_keeps(pixels, PAPER)


def test_a_caption_on_the_film_is_kept():
    grey = marked(frame()[..., 0], "Reel 12, frame 7", (700, 1750), 30, 210)
    assert find_crop(noisy(grey)).outline[:, 1].max() * 1900 > 1765


@pytest.mark.parametrize("size", [18, 36])
@pytest.mark.parametrize("text", ["Mary", "207 baptisms", "County Record Office, MS 4410, reel 12"])
@pytest.mark.parametrize(("ground", "ink"), [(14, 230), (140, 240), (140, 30), (245, 60)])
def test_a_caption_is_kept_whole_in_light_or_dark_ink(ground, ink, text, size):
    bare = np.where(frame()[..., 0] == 14, ground, frame()[..., 0]).astype(np.uint8)
    grey = marked(bare.copy(), text, (750, 1700), size, ink)
    found = find_crop(noisy(grey))
    last = np.argwhere(grey != bare).max(axis=0)[::-1]
    assert not found.doubt and (found.outline.max(axis=0) * (1500, 1900) > last).all()


def test_a_pencilled_number_on_the_mount_is_kept():
    grey = marked(frame("lid")[..., 0], "27", (1380, 1780), 30, 150)
    assert_keeps(grey, (200, 150, 1415, 1812))


def test_a_page_without_surroundings_is_left_alone():
    browned = (written() * np.linspace(1, 0.6, 1000)).astype(np.uint8)
    assert find_crop(written()) is None and find_crop(browned) is None


def test_the_dark_ground_of_a_landscape_is_not_a_backdrop():
    rows, columns = np.indices((900, 1400))
    hills = 60 + 40 * np.sin(columns / 23) * np.sin(rows / 17)
    picture = np.where(rows > 500 + 130 * np.sin(columns / 200), hills, 210).astype(np.uint8)
    assert not (found := find_crop(picture)) or found.doubt


@pytest.mark.parametrize("shape", [(1, 1), (64, 64), (70, 800), (100, 9000), (3000, 2)])
def test_a_scrap_of_noise_is_not_cropped(shape):
    assert not (found := find_crop(noisy(np.full(shape, 128, np.uint8), 60))) or found.doubt


@pytest.mark.parametrize("backdrop", ["film", "cloth", "wood"])
@pytest.mark.parametrize(("top", "height"), [(1550, 50), (1600, 50), (1680, 90)])
def test_a_written_strip_of_a_rulers_shape_is_kept(backdrop, top, height):
    pixels = frame(backdrop)
    pixels[top : top + height, 200:1200] = written()[110 : 110 + height, :, None]
    found = find_crop(noisy(pixels))
    assert found.doubt or found.outline[:, 1].max() * 1900 >= top + height
