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
from benchmarks.geometry.regions import backbone
from benchmarks.geometry.regions.canvas import USUAL
from benchmarks.geometry.regions.scenes import Sources, scene
from orientation.geometry.regions import SIDE, planes_of
from orientation.training.architecture import Layer
from orientation.training.export import Graph

WIDTHS = 24, 32, 48, 64
"""Channels on the way up: at a quarter of the frame's size, and at each half of that."""
BATCH = 16
FRESH, REMEMBERED = 11, 1500
"""The rest of each batch shows the harder of the recent frames again."""


@dataclass(slots=True)
class _Example:
    pixels: np.ndarray
    truth: np.ndarray
    loss: float = 0


class Network(nn.Module):
    """A U-Net. It answers for each pixel of a frame of half the size."""

    def __init__(self) -> None:
        super().__init__()
        self.down = backbone.stages()
        pairs = zip(backbone.WIDTHS, WIDTHS, strict=True)
        self.across = nn.ModuleList(Layer(a, b, 1, 1) for a, b in pairs)
        self.up = nn.ModuleList(Layer(a, b, 3, 1) for a, b in pairwise(WIDTHS[::-1]))
        self.last = Layer(WIDTHS[0], WIDTHS[0], 3, 1)
        self.head = nn.Conv2d(WIDTHS[0], 3 * 4, 1)

    def forward(self, x: Tensor) -> Tensor:
        levels = [across(x := down(x)) for down, across in zip(self.down, self.across, strict=True)]
        x = levels.pop()
        for step, level in zip(self.up, levels[::-1], strict=True):
            x = nn.functional.interpolate(step(x), scale_factor=2) + level
        return nn.functional.pixel_shuffle(self.head(self.last(x)), 2)


def fit(model: Network, sources: Sources, steps: int, rng: Generator) -> Iterator[float]:
    """Yields each step's loss."""
    learner = Learner(model, steps, model.down.parameters())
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
    """It does little harm to take a slip for a leaf, or to miss some apparatus."""
    shares, counts = truth[:, :3] / 255, truth[:, 3] / USUAL
    errors = nn.functional.binary_cross_entropy_with_logits(odds, shares, reduction="none")
    leaf, belonging, apparatus = errors.unbind(1)
    plain = (1 - shares[:, 1] / 2) * counts.clamp(max=1)
    # What lies just round a seal counts for more too, or the seal would get a halo.
    grave = torch.maximum(counts, 0.3 * nn.functional.max_pool2d(counts, 5, 1, 2))
    places = (plain * leaf + 2 * grave * belonging + 0.4 * counts * apparatus).mean((1, 2))
    return places + _extent_losses(odds[:, :2].amax(1), shares[:, :2].amax(1))


def _extent_losses(odds: Tensor, shares: Tensor) -> Tensor:
    """For the rows and columns that the document reaches, since one stray speck widens a crop."""
    reach, truth = (torch.cat([each.amax(1), each.amax(2)], dim=1) for each in (odds, shares))
    return nn.functional.binary_cross_entropy_with_logits(reach, truth, reduction="none").mean(1)


def export(model: Network, path: Path) -> None:
    graph, x, levels = Graph(), "patches", []
    for stage, across in zip(model.eval().down, model.across, strict=True):
        for block in stage:
            x = block.drawn(graph, x)
        levels.append(graph.layer(across, x))
    x = levels.pop()
    for step, level in zip(model.up, levels[::-1], strict=True):
        doubled = graph.node("Resize", graph.layer(step, x), "", graph.constant([1, 1, 2, 2]))
        x = graph.node("Add", doubled, level)
    x = graph.node(
        "Conv", graph.layer(model.last, x), *map(graph.constant, model.head.parameters())
    )
    graph.node("DepthToSpace", x, blocksize=2, mode="CRD")
    shapes = (1, 6, SIDE, SIDE), (1, 3, SIDE // 2, SIDE // 2)
    onnx.save(graph.model(onnx.TensorProto.FLOAT, *shapes), path)
