"""The patch network in PyTorch."""

import torch
from torch import Tensor, nn

from orientation.network import LATIN
from orientation.training.scripts import SCRIPTS

LAYERS = (
    *((16, 4, 2), (48, 3, 2), (48, 3, 1), (80, 3, 2), (80, 3, 1)),
    *((128, 3, 2), (128, 3, 1), (384, 1, 1)),
)
"""Channels, kernel and stride. A layer that keeps its input's shape adds to it. A first stride of 4
costs less, but misreads typescript."""
FLOOR = 6.0
"""Grey levels added to a patch's deviation, so that bare paper is not stretched into a pattern."""

OUTPUTS = LATIN + len(SCRIPTS)
"""After these come four more logits, for the turn of mirrored writing. They only help it learn."""


class Layer(nn.Module):  # type: ignore[misc]
    def __init__(
        self, before: int, after: int, kernel: int, stride: int, groups: int = 1, relu: bool = True
    ) -> None:
        super().__init__()
        padding = (kernel - 1) // 2
        self.conv = nn.Conv2d(before, after, kernel, stride, padding, groups=groups, bias=False)
        self.norm = nn.BatchNorm2d(after)
        self.adds, self.relu = before == after and stride == 1, relu

    def fused(self) -> tuple[Tensor, Tensor]:
        """The kernel and bias that do the work of the convolution and its norm together."""
        gain = self.norm.weight / (self.norm.running_var + self.norm.eps).sqrt()
        bias = self.norm.bias - gain * self.norm.running_mean
        return self.conv.weight * gain[:, None, None, None], bias

    def forward(self, x: Tensor) -> Tensor:
        conv = self.conv
        if self.training:
            y = self.norm(conv(x))
        else:
            y = nn.functional.conv2d(x, *self.fused(), conv.stride, conv.padding, 1, conv.groups)
        y = y + x if self.adds else y
        return y.relu_() if self.relu else y


class PatchNetwork(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        inputs = [1, *(channels for channels, _, _ in LAYERS)]
        self.layers = nn.Sequential(
            *(Layer(before, *layer) for before, layer in zip(inputs, LAYERS, strict=False))
        )
        self.head = nn.Linear(inputs[-1], OUTPUTS + 4)

    def forward(self, patches: Tensor) -> Tensor:
        """(n, 1, 96, 96) grey levels from 0 to 255, to logits."""
        return self.head(self.layers(standardised(patches)).mean((2, 3)))


def standardised(patches: Tensor) -> Tensor:
    x = patches - patches.mean((2, 3), True)
    x = x / (x.square().mean((2, 3), True).sqrt() + FLOOR)
    return x.to(memory_format=torch.channels_last)
