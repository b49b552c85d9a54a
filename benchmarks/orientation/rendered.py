"""What the corpus lacks, rendered in fonts that no network was trained on."""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from pathlib import Path

import numpy as np

import orientation
from benchmarks.orientation.tables import share, table
from orientation.reading import Reading
from orientation.settling import Ballot, settle
from orientation.training import blanks, materials, pictures
from orientation.training.corpus import CorpusPage
from orientation.training.fonts import RESERVED, typecase
from orientation.training.hand import write
from orientation.training.samples import emptied, fold_folder
from orientation.training.scripts import SCRIPTS, SQUARE
from orientation.turning import turned

PAGES = 12
"""In each document."""


def scripts(pool: Executor, fonts: Path) -> str:
    names = dict.fromkeys(face.script for face in typecase(fonts).faces if face.fold == RESERVED)
    documents = [(name, False) for name in SCRIPTS if name in names]
    documents += [(name, True) for name in SQUARE]
    return _documents(pool, fonts, [(name, columns, None) for name, columns in documents])


def unfamiliar(pool: Executor, fonts: Path, left_out: Path) -> str:
    folds = {name: script.fold for name, script in SCRIPTS.items() if script.fold is not None}
    models = [(name, False, fold_folder(left_out, fold)) for name, fold in folds.items()]
    return _documents(pool, fonts, models)


def _documents(pool: Executor, fonts: Path, documents: list[tuple[str, bool, Path | None]]) -> str:
    header = ["Script", "Sure", "Sure and wrong", "Upright: turned", "Listed", "Sideways: righted"]
    return table(header, pool.map(partial(_document, fonts), documents))


def _document(fonts: Path, document: tuple[str, bool, Path | None]) -> list[str]:
    script, columns, model = document
    rng, case = np.random.default_rng([100, *script.encode(), columns]), typecase(fonts)
    faces = [case.pick(rng, [RESERVED], script) for _ in range(PAGES)]
    pages = [materials.page(rng, case, face, "plain", columns) for face in faces]
    upright, sideways = (
        [orientation.detect(turned(page, -turn), model=model) for page in pages] for turn in (0, 90)
    )
    left, righted = (
        settle([Ballot(r) for r in readings]).decisions for readings in (upright, sideways)
    )
    counts = (
        sum(reading.sure for reading in upright),
        sum(reading.sure and reading.turn != 0 for reading in upright),
        sum(decision.turn != 0 for decision in left),
        sum(decision.unsure for decision in left),
        sum(decision.turn == 90 for decision in righted),
    )
    return [script + ", in columns" * columns, *map(str, counts)]


def material(pool: Executor, fonts: Path) -> str:
    names = [*materials.MATERIALS, *materials.TWO_WAYS]
    rows = []
    for name, readings in zip(names, pool.map(partial(_material, fonts), names), strict=True):
        counts = [sum(r.state == state for r in readings) for state in ("sure", "conflicting")]
        counts.append(sum(r.state == "no writing" for r in readings))
        counts += [
            sum(r.turn != 0 for r in readings),
            sum(r.sure and r.turn != 0 for r in readings),
        ]
        rows.append([name, *map(str, counts)])
    return table(
        ["Material", "Sure", "Conflicting", "Called blank", "Wrong", "Sure and wrong"], rows
    )


def _material(fonts: Path, name: str) -> list[Reading]:
    rng, case = np.random.default_rng([101, *name.encode()]), typecase(fonts)
    faces = [case.pick(rng, [RESERVED]) for _ in range(2 * PAGES)]
    return [orientation.detect(materials.page(rng, case, face, name)) for face in faces]


def composed(pool: Executor, fonts: Path, pages: list[CorpusPage]) -> str:
    """The real pictures among `pages`, upright, in each mount and each a document by itself."""
    bare = [page for page in pages if page.content == "picture" and not page.captioned]
    rows = pool.map(partial(_mounted, fonts, bare), pictures.MOUNTS)
    return table(["Picture", "Turned", "Listed"], rows)


def _mounted(fonts: Path, pages: list[CorpusPage], mount: str) -> list[str]:
    rng, case = np.random.default_rng([103, *mount.encode()]), typecase(fonts)
    decisions = []
    for page in pages * 2:
        words = write(rng, case, case.pick(rng, [RESERVED], "Latin"), "names", False, 20)
        scan = materials.scanned(rng, pictures.mounted(rng, page.pixels(), words, mount))
        decisions += settle([Ballot(orientation.detect(scan))]).decisions
    return [mount, share(d.turn != 0 for d in decisions), share(d.unsure for d in decisions)]


def without_writing(pages: list[CorpusPage]) -> str:
    rng = np.random.default_rng(102)
    makers = blanks.BLANKS | {
        "photograph": partial(blanks.photograph, names=blanks.RESERVED_PHOTOGRAPHS)
    }

    def row(name: str, scans: Iterator[np.ndarray]) -> list[str]:
        states = [orientation.detect(scan).state for scan in scans]
        return [name, *(share(s == state for s in states) for state in ("sure", "no writing"))]

    rows = [row("`check` pages, erased", (emptied(rng, page.pixels()) for page in pages[::3]))]
    for name, make in makers.items():
        scans = (materials.scanned(rng, make(rng, (1500, 1100))) for _ in range(2 * PAGES))
        rows.append(row(name, scans))
    return table(["Scan", "Sure", "Called blank"], rows)
