"""Sheets that are not running text: tables, title pages and palm leaves. Ink is 255."""

import numpy as np

from orientation.training.hand import Word, sized
from orientation.training.noise import field
from orientation.training.sheets import stamp
from orientation.views import Grey, to_shape


def ledger(
    rng: np.random.Generator, entries: list[Word], shape: tuple[int, int], size: float
) -> Grey:
    """Columns of figures, set to the right, with rules, leaders and empty cells."""
    ink, entries = np.zeros(shape, np.uint8), sized(entries, size)
    pitch, filled = round(size * rng.uniform(1.25, 2.6)), rng.uniform(0.5, 1.1)
    if rng.random() < 0.4:
        ink[pitch + round(size / 5) :: pitch] = rng.integers(60, 220)
    ruled, right = rng.random() < 0.7, 0
    while entries and right < shape[1]:
        column = [entries[index] for index in rng.integers(len(entries), size=12)]
        left = right
        right += max(entry.ink.shape[1] for entry in column) + round(size * rng.uniform(0.6, 2))
        leaders = rng.random() < 0.2
        for row in range(pitch, shape[0], pitch):
            entry = column[rng.integers(len(column))]
            start = right - entry.ink.shape[1] - round(size / 3)
            if rng.random() < filled:
                stamp(ink, entry.ink, row - entry.baseline, start)
            if leaders:
                ink[row - 2 : row, left : max(start, 0) : max(round(size / 2), 3)] = 255
        ink[:, right : right + ruled * int(rng.integers(1, 3))] = 230
    return ink


def ruled_columns(
    rng: np.random.Generator, characters: list[Word], shape: tuple[int, int], size: float
) -> Grey:
    """As in a woodblock book: squat characters between rules, with notes in double columns."""
    ink, stretch = np.zeros(shape, np.uint8), rng.uniform(0.95, 1.7)
    large, small = sized(characters, size, stretch), sized(characters, 0.75 * size, 0.7 * stretch)
    pitch, notes = round(size * stretch * rng.uniform(1.15, 1.8)), rng.choice([0, 0.2, 0.5])
    if rng.random() < 0.4:  # A table.
        ink[:: round(size * rng.uniform(3, 8))] = 230
    for left in range(0, shape[1] * bool(characters), pitch):
        ink[:, left : left + 1 + round(size / 25)] = rng.integers(150, 256)
        top = 0
        while top < shape[0]:
            double = rng.random() < notes
            for _ in range(rng.integers(2, 7)):
                for middle in (0.28, 0.72) if double else (0.5,):
                    mark = (small if double else large)[rng.integers(len(large))].ink
                    stamp(ink, mark, top, round(left + middle * pitch - mark.shape[1] / 2))
                top += round(len(mark) + size * rng.uniform(0.05, 0.3)) + 1
            top += round(size * rng.choice([0, 0, 0, 1, 4]))
    return ink


def title(rng: np.random.Generator, words: list[Word], shape: tuple[int, int], size: float) -> Grey:
    """A few centred lines, each in a size of its own."""
    ink, row = np.zeros(shape, np.uint8), 0
    while words:
        height = size * rng.choice([0.6, 1, 1, 1.5, 2.2])
        row += round(height * rng.uniform(1.3, 2) + size * rng.choice([0, 0, 1, 3]))
        if row > shape[0]:
            break
        line = sized([words[i] for i in rng.integers(len(words), size=rng.integers(1, 5))], height)
        widths = [word.ink.shape[1] + round(0.6 * height) for word in line]
        for word, end in zip(line, np.cumsum(widths) + (shape[1] - sum(widths)) // 2, strict=True):
            stamp(ink, word.ink, row - word.baseline, int(end) - word.ink.shape[1])
    return ink


def fibrous(rng: np.random.Generator, ink: Grey) -> Grey:
    """The writing among the fibres and cracks of a palm leaf, which run along its lines."""
    rows, columns = ink.shape
    fibres = to_shape(field(rng, (rows, columns // 40 + 1), 1.5), rows, columns)
    fibres *= 1 + 0.4 * field(rng, ink.shape, 30)
    grain: Grey = (rng.uniform(12, 45) * (fibres + 0.4)).clip(0, 200).astype(np.uint8)
    return np.maximum(ink, grain)
