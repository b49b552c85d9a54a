"""Turns tiles into patches as a poor scan would show them.

Tensors are (n, 1, rows, columns), from 0 to 1.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional

from orientation.patches import SIDE


def uniform(like: Tensor, low: float = 0, high: float = 1) -> Tensor:
    """One random value for each patch."""
    return torch.empty(len(like), 1, 1, 1, device=like.device).uniform_(low, high)


def sometimes(like: Tensor, chance: float) -> Tensor:
    return uniform(like) < chance


def warped(tiles: Tensor, freedom: float = 1) -> Tensor:
    """A patch of each tile: tilted, scaled, sheared and a little crumpled."""
    wide = sometimes(tiles, 0.25)
    angle = uniform(tiles, -1, 1) * torch.where(wide, math.radians(18), math.radians(4))
    zoom = uniform(tiles, -0.25, 0.22).exp() * SIDE / tiles.shape[-1]
    aspect = (uniform(tiles, -0.15, 0.15) * freedom).exp()
    shear = uniform(tiles, -0.3, 0.3) * sometimes(tiles, 0.5) * freedom
    axis = torch.linspace(-1, 1, SIDE, device=tiles.device)
    y, x = axis[:, None] * zoom / aspect, axis * zoom * aspect
    crumple = uniform(tiles, 0, 0.018) * sometimes(tiles, 0.5) * freedom
    across = x * angle.cos() + y * (shear - angle.sin()) + uniform(tiles, -0.12, 0.12)
    down = x * angle.sin() + y * angle.cos() + uniform(tiles, -0.12, 0.12)
    grid = torch.stack([part + crumple * _field(tiles, 9) for part in (across, down)], dim=-1)
    return functional.grid_sample(tiles, grid[:, 0], padding_mode="border", align_corners=False)


def inked(ink: Tensor, paper: Tensor) -> Tensor:
    """Rendered writing on paper, with strokes that swell, break and fade."""
    level = uniform(ink, 0.2, 0.55) + uniform(ink, 0, 0.1) * _field(ink, 32)
    soft = _blurred(ink)
    soft = soft / soft.amax(dim=(2, 3), keepdim=True).clamp(min=0.2)
    reshaped = ((soft - level.clamp(min=0.1)) * uniform(ink, 2, 6) + 0.3).clamp(0, 1) * (
        soft > 0.03
    )
    ink = torch.where(sometimes(ink, 0.5), reshaped, ink / ink.amax((2, 3), True).clamp(min=0.4))
    flow = 1 + uniform(ink, 0, 0.3) * _field(ink, 7) + uniform(ink, 0, 0.15) * _field(ink, 48)
    strength = torch.where(sometimes(ink, 0.15), uniform(ink, 0.14, 0.4), uniform(ink, 0.4, 1))
    return paper.clamp(min=0.3) * (1 - (ink * flow.clamp(min=0.3) * strength).clamp(0, 1))


def reweighted(patches: Tensor) -> Tensor:
    """Real strokes made bolder or finer."""
    bold = -functional.max_pool2d(-patches, 3, 1, 1)
    amount = uniform(patches, -0.5, 0.9) * sometimes(patches, 0.3)
    return (patches + amount * (bold - patches)).clamp(0, 1)


def shown_through(patches: Tensor, ink: Tensor, blank: Tensor) -> Tensor:
    """With other writing, faint and mirrored, on the back of the leaf."""
    back = _blurred(ink.flip(-1))
    back = torch.where(sometimes(ink, 0.6), _blurred(_blurred(back)), back)
    darkest = patches.amin(dim=(2, 3), keepdim=True) / patches.mean((2, 3), True).clamp(min=0.05)
    # Never so strong as to rival the writing in front.
    limit = torch.where(blank, 0.3, 0.45 * (1 - darkest))
    return patches * (
        1 - back * limit * uniform(ink, 0.15, 1) * (uniform(ink) < 0.2 + 0.15 * blank)
    )


def degraded(patches: Tensor) -> Tensor:
    """Rulings, an edge, the lens, the film, the sensor and the file format."""
    x = patches
    depth = (x.mean((2, 3), True) - x.amin((2, 3), True)).clamp(min=0.1)
    x = x - depth * _rulings(x) * uniform(x, 0.15, 1)
    x = torch.lerp(x, uniform(x).expand_as(x), _edge(x))
    x = torch.lerp(x, _blurred(x), uniform(x, -0.7, 1.3).clamp(max=1) * sometimes(x, 0.5))
    x = x.clamp(0.001, 1) ** uniform(x, -0.4, 0.4).exp()
    x = x * (1 + uniform(x, 0, 0.08) * _field(x, 3))

    # Grain follows the contrast, so that it tests faint writing without drowning it.
    mean, deviation = x.mean((2, 3), True), _deviation(x)
    grain = torch.randn_like(x)
    grain = torch.where(sometimes(x, 0.5), grain, 2.5 * _blurred(grain))
    x = x + grain * uniform(x) ** 2 * (0.45 * deviation + 0.012)
    binary = ((x - mean + deviation * uniform(x, 0.4, 1.2)) * 60).sigmoid()
    binary = torch.lerp(binary, _blurred(binary), uniform(x))
    x = torch.where(sometimes(x, 0.12) & (deviation > 0.045), binary, x)
    fading = torch.where(sometimes(x, 0.2), uniform(x, 0.15, 0.7), uniform(x, 0.8, 1.3))
    x = mean + (x - mean) * torch.maximum(fading, (0.014 / (deviation + 1e-4)).clamp(max=1))
    x = torch.where(sometimes(x, 0.15), 1 - x, x)
    return (torch.where(sometimes(x, 0.3), _jpeg(x), x).clamp(0, 1) * 255).round() / 255


def _field(like: Tensor, cells: int) -> Tensor:
    coarse = torch.randn(len(like), 1, cells, cells, device=like.device)
    stretch = functional.interpolate(
        torch.eye(cells, device=like.device)[None], SIDE, mode="linear", align_corners=True
    )[0]
    return stretch.T @ coarse @ stretch


def _deviation(x: Tensor) -> Tensor:
    """Several times faster on a CPU than `std`."""
    return (x - x.mean((2, 3), True)).square().mean((2, 3), True).sqrt()


def _blurred(x: Tensor) -> Tensor:
    x = functional.pad(x, (1, 1, 1, 1), "replicate")
    x = x[..., 2:] + x[..., :-2] + 2 * x[..., 1:-1]
    return (x[..., 2:, :] + x[..., :-2, :] + 2 * x[..., 1:-1, :]) / 16


def _distance(like: Tensor, angle: Tensor) -> Tensor:
    """Pixels from a line through the middle of the patch."""
    axis = torch.arange(SIDE, device=like.device) - SIDE / 2
    return axis[:, None] * angle.cos() + axis * angle.sin()


def _rulings(like: Tensor) -> Tensor:
    tilt, lines = uniform(like, -0.05, 0.05), torch.zeros_like(like)
    for angle, chance, widest in ((0, 0.15, 60), (math.pi / 2, 0.1, 150)):
        pitch = uniform(like, 14, widest)
        offset = (_distance(like, tilt + angle) + uniform(like, 0, widest)) % pitch - pitch / 2
        line = (uniform(like, 0.8, 1.8) - offset.abs()).clamp(0, 1)
        lines = torch.maximum(lines, line * sometimes(like, chance))
    return lines


def _edge(like: Tensor) -> Tensor:
    """Where the leaf ends and something else begins."""
    angle = uniform(like, 0, 4).floor() * math.pi / 2 + uniform(like, -0.1, 0.1)
    beyond = (_distance(like, angle) - uniform(like, 15, 45)) / uniform(like, 1, 6)
    return beyond.clamp(0, 1) * sometimes(like, 0.08)


def _jpeg(x: Tensor) -> Tensor:
    index = torch.arange(8, device=x.device)
    basis = torch.cos((2 * index + 1) * index[:, None] * math.pi / 16) / 2
    basis = torch.where(index[:, None] == 0, basis / math.sqrt(2), basis)
    blocks = torch.block_diag(*[basis] * (SIDE // 8))
    frequency = index.repeat(SIDE // 8)
    step = (2 + frequency + frequency[:, None]) * uniform(x, 0.002, 0.012)
    step = step * (_deviation(x) * 15).clamp(0.3, 1)
    return blocks.T @ ((blocks @ x @ blocks.T / step).round() * step) @ blocks
