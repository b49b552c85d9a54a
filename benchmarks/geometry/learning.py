"""What the training of both of the geometry's networks has in common."""

from collections.abc import Iterable
from pathlib import Path

import click
import cv2
import numpy as np
import torch
from torch import Tensor, nn

from benchmarks.geometry.corpus import Page, list_material, list_pages
from orientation.training.architecture import Layer
from orientation.training.muon import Muon
from orientation.training.precision import quickest_precision

RATE = 4e-3
GENTLE = 0.25
"""The share of that rate at which pretrained weights change."""


def begin(shared: Path) -> list[Page]:
    """Makes the run repeatable, and gives the tuning collections' pages."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    return list_pages(shared / "corpus", True) + list_material(shared / "material", True)


def follow(losses: Iterable[float], steps: int) -> None:
    with click.progressbar(losses, steps, "Training") as bar:
        last = list(bar)[-200:]
    click.echo(f"The loss ended at {np.mean(last):.3f}.")


class Learner:
    """The rate rises briefly, holds, and then falls to nothing over the given steps."""

    def __init__(self, model: nn.Module, steps: int, pretrained: Iterable[Tensor] = ()) -> None:
        self._model = model.to(memory_format=torch.channels_last)
        self._rates = (RATE * min((at + 1) / 50, 1, 1.6 * (1 - at / steps)) for at in range(steps))
        self._rate, self._gentle_rate = torch.tensor(RATE), torch.tensor(RATE)
        old = dict.fromkeys(pretrained)
        layers = (each for each in model.modules() if isinstance(each, Layer))
        kernels = dict.fromkeys(each.conv.weight for each in layers if each.conv.weight not in old)
        rest = [each for each in model.parameters() if each not in kernels | old]
        groups = [{"params": rest}, {"params": list(old), "lr": self._gentle_rate}]
        adam = torch.optim.AdamW(groups, self._rate, weight_decay=0, fused=True)
        self._optimisers = Muon(list(kernels), self._rate), adam

    def answer(self, planes: Tensor) -> Tensor:
        with quickest_precision("cpu"):
            return self._model(planes.to(memory_format=torch.channels_last)).float()

    def learn(self, loss: Tensor) -> None:
        self._rate.fill_(next(self._rates))
        self._gentle_rate.copy_(GENTLE * self._rate)
        self._model.zero_grad()
        loss.backward()
        for optimiser in self._optimisers:
            optimiser.step()
