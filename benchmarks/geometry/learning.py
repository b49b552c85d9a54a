"""How both of the geometry's networks take a step of training."""

import torch
from torch import Tensor, nn

from orientation.training.architecture import Layer
from orientation.training.muon import Muon
from orientation.training.precision import quickest_precision

RATE = 4e-3


class Learner:
    """The rate rises briefly, holds, and then falls to nothing over the given steps."""

    def __init__(self, model: nn.Module, steps: int) -> None:
        self._model = model.to(memory_format=torch.channels_last)
        self._rates = (RATE * min((at + 1) / 50, 1, 1.6 * (1 - at / steps)) for at in range(steps))
        self._rate = torch.tensor(RATE)
        kernels = [each.conv.weight for each in model.modules() if isinstance(each, Layer)]
        rest = [each for each in model.parameters() if all(each is not one for one in kernels)]
        adam = torch.optim.AdamW(rest, self._rate, weight_decay=0, foreach=False)
        self._optimisers = Muon(kernels, self._rate), adam

    def answer(self, planes: Tensor) -> Tensor:
        with quickest_precision("cpu"):
            return self._model(planes.to(memory_format=torch.channels_last)).float()

    def learn(self, loss: Tensor) -> None:
        self._rate.fill_(next(self._rates))
        self._model.zero_grad()
        loss.backward()
        for optimiser in self._optimisers:
            optimiser.step()
