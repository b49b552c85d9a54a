import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from orientation.likeness import is_unmoved, lies_alike, likeness_of, lookalikes, resemblance
from tests.ingest.archives import blank, page
from tests.ingest.secrets import rescanned


def of(image):
    return likeness_of(np.asarray(image.convert("L")))


def saved_again(image):
    file = io.BytesIO()
    image.resize((450, 600)).save(file, "JPEG", quality=50)
    return Image.open(file)


@pytest.mark.parametrize("seed", range(4))
def test_a_page_saved_again_is_the_same_picture_and_its_neighbour_is_not(seed):
    old = of(page(seed))
    assert resemblance(old, of(page(seed))) == 1
    assert 0 < resemblance(old, of(saved_again(page(seed)).rotate(90 * seed, expand=True))) < 1
    assert resemblance(old, of(page(seed + 1))) == resemblance(old, of(blank())) == 0


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_rescan_lies_alike_only_the_same_way_up(turn):
    new = of(rescanned(page()).rotate(turn, expand=True))
    assert lies_alike(of(page()), new) == (turn == 0)
    assert not is_unmoved(of(page()), new)


@given(st.integers(1, 700), st.integers(1, 700), st.integers(0, 9))
def test_any_shape_has_a_likeness_of_the_same_length(rows, columns, seed):
    grey = np.random.default_rng(seed).integers(0, 256, (rows, columns), np.uint8)
    assert len(likeness_of(grey)) == 189


def test_lookalikes_are_those_that_resemble():
    wanted = [of(page(seed)) for seed in range(3)]
    among = [of(page(9))] * 1500 + ["", of(saved_again(page(1)).rotate(90, expand=True))]
    assert lookalikes([*wanted, ""], among) == {wanted[1]: 1501}
