import random
from bisect import bisect_right

from site_build.search import folding


def test_the_browsers_table_folds_as_the_index_does():
    starts, values = folding.table()
    beyond = random.Random(0).sample(range(0x10000, 0x110000), 5000)
    for code in [*range(0xD800), *range(0xE000, 0x10000), *beyond]:
        character, value = chr(code), values[bisect_right(starts, code) - 1]
        told = {folding.ITSELF: character, folding.SIGN: f" {character} "}.get(value, value)
        assert told == folding.fold(character), hex(code)


def test_marks_that_make_another_word_are_kept():
    for one, other in [("が", "か"), ("किला", "कला"), ("ม้า", "มา"), ("3½", "312")]:
        assert folding.fold(one).split() != folding.fold(other).split()
