"""The stages that need PyTorch, for the shipped network and for one without each fold."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from orientation import models
from orientation.network import Network
from orientation.training.corpus import CHECK
from orientation.training.export import add_finder, export_floats, export_integers
from orientation.training.fit_finder import fit_finder, lessons
from orientation.training.fit_network import Bank, fit_networks
from orientation.training.restore import restore
from orientation.training.samples import fold_folder
from orientation.training.scripts import FOLDS
from orientation.training.tile_files import load_tiles

FLOATS = "floats.onnx"
CALIBRATION = 768
"""Patches or tiles from which the ranges of an integer network are taken."""


def train(
    work: Path, start: Path | None, steps: int, size: int, log: Callable[[str], None]
) -> None:
    folders = _folders(work)
    starts = {
        fold: restore(folder / FLOATS) if start else None
        for fold, folder in _folders(start or work).items()
    }
    schedule = np.arange(1, steps + 1) / steps
    trained = fit_networks(Bank(*load_tiles(work)), starts, schedule.tolist(), size, log)
    for network, folder in zip(trained, folders.values(), strict=True):
        folder.mkdir(exist_ok=True)
        export_floats(network, folder / FLOATS)


def finish(work: Path, count: int) -> None:
    """Writes each network in integers, with a finder that it has taught on `count` tiles."""
    torch.manual_seed(514)
    pixels, facts = load_tiles(work)
    patches = Bank(pixels, facts).batch(CALIBRATION).patches.cpu()
    for unseen, folder in _folders(work).items():
        path, seen = folder / models.NETWORK, [fold for fold in range(FOLDS) if fold != unseen]
        export_integers(restore(folder / FLOATS), patches[seen].flatten(0, 1), path)
        reliefs, votes = lessons(pixels, facts, unseen, Network(path), count)
        add_finder(fit_finder(reliefs, votes), reliefs[:: max(count // CALIBRATION, 1)], path)


def _folders(work: Path) -> dict[int, Path]:
    """By the fold that the network in each has not seen."""
    return {fold: fold_folder(work, fold) for fold in range(FOLDS)} | {CHECK: work}
