"""The network in PyTorch, its training, and its export."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from operator import attrgetter
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from numpy.random import Generator
from torch import Tensor, nn

from benchmarks.geometry.learning import Learner
from benchmarks.geometry.regions.canvas import USUAL
from benchmarks.geometry.regions.scenes import Sources, scene
from orientation.geometry.regions import SIDE, planes_of
from orientation.training.architecture import Layer
from orientation.training.export import Graph

WIDTHS = 24, 40, 48, 56
"""Channels at a quarter of the frame's size, and at each half of that."""
BATCH = 16
FRESH, REMEMBERED = 8, 1500
"""Composing a frame costs as much as learning from it, so the hard ones are shown again."""


@dataclass(slots=True)
class _Example:
    pixels: np.ndarray
    truth: np.ndarray
    loss: float = 0


class Network(nn.Module):
    """A U-Net. It answers for each pixel of a frame of half the size."""

    def __init__(self) -> None:
        super().__init__()
        stem = nn.Sequential(Layer(6, 16, 4, 2), Layer(16, WIDTHS[0], 3, 2))
        steps = [(Layer(a, b, 3, 2), Layer(b, b, 3, 1)) for a, b in pairwise(WIDTHS)]
        self.down = nn.ModuleList([stem, *(nn.Sequential(*step) for step in steps)])
        self.down[-1].append(Layer(WIDTHS[-1], WIDTHS[-1], 3, 1))
        self.up = nn.ModuleList(Layer(a, b, 3, 1) for a, b in pairwise(WIDTHS[::-1]))
        self.last = Layer(WIDTHS[0], WIDTHS[0], 3, 1)
        self.head = nn.Conv2d(WIDTHS[0], 3 * 4, 1)

    def forward(self, x: Tensor) -> Tensor:
        levels = [x := step(x) for step in self.down]
        for step, level in zip(self.up, levels[-2::-1], strict=True):
            x = nn.functional.interpolate(step(x), scale_factor=2) + level
        return nn.functional.pixel_shuffle(self.head(self.last(x)), 2)


def fit(model: Network, sources: Sources, steps: int, rng: Generator) -> Iterator[float]:
    """Yields each step's loss."""
    learner = Learner(model, steps)
    shown: list[_Example] = []
    for _ in range(steps):
        fresh = [_Example(*scene(sources, rng)) for _ in range(FRESH)]
        shown = shown[-REMEMBERED:] + fresh
        trios = rng.integers(len(shown), size=(BATCH - FRESH, 3))
        batch = fresh + [max((shown[at] for at in trio), key=attrgetter("loss")) for trio in trios]
        planes, truth = _tensors(batch, rng)
        losses = _losses(learner.answer(planes), truth)
        learner.learn(losses.mean())
        for at, (example, loss) in enumerate(zip(batch, losses.tolist(), strict=True)):
            # A wrong label would otherwise be shown for ever.
            example.loss = loss if at < FRESH else min(loss, example.loss) / 2
        yield losses[:FRESH].mean().item()


def _tensors(batch: list[_Example], rng: Generator) -> tuple[Tensor, Tensor]:
    """Each frame in any of its eight turns and mirror images."""
    planes = np.empty((BATCH, SIDE, SIDE, 6), np.float32)
    truths = np.empty((BATCH, SIDE // 2, SIDE // 2, 4), np.float32)
    for at, example in enumerate(batch):
        pair = example.pixels, cv2.resize(example.truth, truths.shape[1:3])
        for change in cv2.transpose, partial(cv2.flip, flipCode=0), partial(cv2.flip, flipCode=1):
            pair = tuple(map(change, pair)) if rng.random() < 0.5 else pair
        planes[at], truths[at] = planes_of(pair[0]), pair[1]
    return tuple(torch.from_numpy(each).permute(0, 3, 1, 2) for each in (planes, truths))


def _losses(odds: Tensor, truth: Tensor) -> Tensor:
    """It does no harm to take a slip for a leaf, and little to miss some apparatus."""
    shares, counts = truth[:, :3] / 255, truth[:, 3] / USUAL
    errors = nn.functional.binary_cross_entropy_with_logits(odds, shares, reduction="none")
    leaf, belonging, apparatus = errors.unbind(1)
    plain = (1 - shares[:, 1]) * counts.clamp(max=1)
    return (plain * leaf + 2 * counts * belonging + 0.4 * counts * apparatus).mean((1, 2))


def export(model: Network, path: Path) -> None:
    graph, x, levels = Graph(), "patches", []
    for step in model.eval().down:
        for layer in step:
            x = graph.layer(layer, x)
        levels.append(x)
    for step, level in zip(model.up, levels[-2::-1], strict=True):
        doubled = graph.node("Resize", graph.layer(step, x), "", graph.constant([1, 1, 2, 2]))
        x = graph.node("Add", doubled, level)
    x = graph.node(
        "Conv", graph.layer(model.last, x), *map(graph.constant, model.head.parameters())
    )
    graph.node("DepthToSpace", x, blocksize=2, mode="CRD")
    shapes = (1, 6, SIDE, SIDE), (1, 3, SIDE // 2, SIDE // 2)
    onnx.save(graph.model(onnx.TensorProto.FLOAT, *shapes), path)
