"""The Muon optimiser (Jordan et al., 2024), which PyTorch offers for plain matrices only."""

from collections.abc import Sequence

import torch
from torch import Tensor

MOMENTUM = 0.9
DECAY = 0.05


class Muon:
    """Steps along the orthogonalised momentum. Kernels of one shape are worked on together."""

    def __init__(self, kernels: Sequence[Tensor], rate: Tensor) -> None:
        shapes = dict.fromkeys(kernel.shape for kernel in kernels)
        self._groups = [[kernel for kernel in kernels if kernel.shape == s] for s in shapes]
        self._momenta = [torch.zeros_like(torch.stack(g).flatten(2)) for g in self._groups]
        self._rate = rate

    def step(self) -> None:
        with torch.no_grad():
            for group, momentum in zip(self._groups, self._momenta, strict=True):
                gradient = torch.stack([kernel.grad for kernel in group]).flatten(2)
                momentum.lerp_(gradient, 1 - MOMENTUM)
                steps = _orthogonalised(gradient.lerp(momentum, MOMENTUM))
                # Scaled to the size of AdamW's steps, so that one rate serves both.
                steps = steps.float() * (0.2 * max(steps.shape[1:]) ** 0.5)
                for kernel, step in zip(group, steps, strict=True):
                    kernel.sub_(self._rate * (step.view(kernel.shape) + DECAY * kernel))


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Five Newton-Schulz iterations, with the published coefficients."""
    x = (matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)).bfloat16()
    for _ in range(5):
        square = x @ x.mT
        polynomial = torch.baddbmm(square, square, square, beta=-4.7750, alpha=2.0315)
        x = torch.baddbmm(x, polynomial, x, beta=3.4445)
    return x
