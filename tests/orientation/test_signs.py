import numpy as np
import pytest

from orientation import detect
from orientation.reading import Reading
from orientation.signs import signs_of
from orientation.turning import mirrored
from tests.ingest.archives import page

PAPER = np.full((80, 60), 200, np.uint8)


def reading(state, score, mirrored, unmirrored):
    return Reading(0, score, state, mirrored=mirrored, unmirrored=unmirrored)


@pytest.mark.parametrize(
    ("own", "in_mirror", "sign"),
    [
        (("weak", 0.1, 40, 0), ("sure", 0.9, 0, 40), "yes"),
        (("weak", 0.2, 11, 9), ("sure", 0.9, 1, 35), "yes"),  # A map.
        (("no writing", 0, 5, 0), ("weak", 0.7, 0, 9), "yes"),  # A picture's caption.
        (("no writing", 0, 2, 0), ("weak", 0.7, 0, 3), "no writing"),  # A row of arches.
        (("weak", 0.2, 20, 5), ("sure", 0.9, 12, 14), "unclear"),  # A strange script.
        (("weak", 0.6, 8, 17), ("sure", 0.8, 1, 30), "unclear"),
    ],
)
def test_a_page_is_mirrored_when_its_mirror_image_alone_reads(own, in_mirror, sign):
    assert signs_of(PAPER, reading(*own), lambda: reading(*in_mirror)).mirror == sign


def test_only_a_mirrored_page_is_read_again():
    plain = np.asarray(page().convert("L"))
    assert signs_of(plain, detect(plain), lambda: pytest.fail("read again")).mirror != "yes"
    assert signs_of(mirrored(plain), detect(mirrored(plain)), lambda: detect(plain)).mirror == "yes"
