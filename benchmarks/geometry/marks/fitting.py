"""The network in PyTorch, its training, and its export."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.random import Generator
from torch import nn

from benchmarks.geometry.learning import Learner
from benchmarks.geometry.marks.examples import example
from orientation.training.architecture import Layer
from orientation.training.export import Graph

LAYERS = (16, 4, 2), (32, 3, 2), (32, 3, 1), (48, 3, 2), (48, 3, 1), (48, 3, 1), (48, 3, 1)
"""Channels, kernel and stride. One answer draws on 72 pixels each way."""
BATCH, MARKED = 64, 0.4


def network() -> nn.Sequential:
    inputs = [2, *(channels for channels, _, _ in LAYERS)]
    layers = (Layer(before, *layer) for before, layer in zip(inputs, LAYERS, strict=False))
    return nn.Sequential(*layers, nn.Conv2d(inputs[-1], 1, 1))


def fit(model: nn.Module, patches: dict, steps: int, rng: Generator) -> Iterator[float]:
    """Yields each step's loss. Paper that was last taken for a mark is shown more often."""
    grounds, bare = np.concatenate([patches["bare"], patches["unlabelled"]]), len(patches["bare"])
    hardness = np.full(len(grounds), 0.3)
    learner = Learner(model, steps)
    for _ in range(steps):
        shares = np.cumsum(hardness + 0.02)
        drawn = np.searchsorted(shares, rng.uniform(0, shares[-1], 2 * BATCH))
        batch = []
        for at, marked in zip(drawn, rng.random(len(drawn)) < MARKED, strict=True):
            if len(batch) < BATCH and (x := example(grounds[at], patches, marked, rng)) is not None:
                batch.append((x, at, marked))
        planes, places, marks = map(np.array, zip(*batch, strict=True))
        odds = (2 * learner.answer(torch.from_numpy(planes))).logsumexp((1, 2, 3)) / 2
        is_marked, is_doubtful = torch.from_numpy(marks), torch.from_numpy(places >= bare)
        right = torch.sigmoid(torch.where(is_marked, odds, -odds))
        # A margin may hold a real mark, so its loss is bounded and it can be outvoted.
        slack = torch.where(is_marked, 1e-4, torch.where(is_doubtful, 0.1, 0.01))
        loss = -torch.log(right + slack).mean()
        learner.learn(loss)
        wrong = 1 - right.detach().numpy()
        wrong = np.where(places >= bare, np.minimum(wrong, 2 * (1 - wrong)), wrong)
        hardness[places[~marks]] = (hardness[places] + 3 * wrong)[~marks] / 4
        yield loss.item()


def export(model: nn.Sequential, path: Path) -> None:
    graph, x = Graph(), "patches"
    *layers, head = model.eval()
    for layer in layers:
        x = graph.layer(layer, x)
    graph.node("Conv", x, *map(graph.constant, head.parameters()))
    shapes = (1, 2, "height", "width"), (1, 1, "rows", "columns")
    onnx.save(graph.model(onnx.TensorProto.FLOAT, *shapes), path)
