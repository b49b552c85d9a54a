"""Whatever a build can decode, an export can save, in the same shape and in every format."""

import random

import pytest

from ingest.decode.decoding import decode
from ingest.decode.header import ScanPage
from ingest.decode.inspecting import read_header
from ingest.derivatives.treatment import Treatment
from ingest.errors import ScanError
from ingest.export.making import make
from ingest.export.order import SUFFIXES, Order
from ingest.files import signature
from tests.ingest.test_decoding_fuzz import ROUNDS, SEEDS, mutated


@pytest.mark.parametrize("kind", SEEDS)
def test_any_damage_that_a_build_overlooks_is_exported_too(tmp_path, kind):
    seed, path, out, count = SEEDS[kind](tmp_path), tmp_path / "a", tmp_path / "out", 0
    for number in range(ROUNDS):
        chance = random.Random(f"{kind} {number}")
        path.write_bytes(mutated(seed, chance) if number else seed)
        try:
            if (header := read_header(path)).megapixels > 0.1:
                continue
            picture = decode(page := ScanPage(path, header, 0), 64)
        except ScanError:
            continue
        if max(picture.full_size) < 700:
            part = Treatment(turn=chance.choice([0, 90]), skew=chance.choice([0, 0, 2.0]))
            [made] = make(
                Order(page, signature(path), chance.choice(list(SUFFIXES)), [(part, out)])
            )
            assert made.shown.size == picture.full_size, number
            count += 1
    assert count
