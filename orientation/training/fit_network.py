"""Trains the shipped network and, on the same batches, one without each fold."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, logsigmoid

from orientation.network import LATIN, MIRRORED, PICTURE, WRITING
from orientation.training import augment
from orientation.training.architecture import OUTPUTS, PatchNetwork
from orientation.training.muon import Muon
from orientation.training.precision import quickest_precision
from orientation.training.scripts import FOLDS
from orientation.training.tiles import Kind
from orientation.views import Floats, Grey

MIX = {
    Kind.WRITING: 14,
    Kind.ANYTHING: 8,
    Kind.INK: 30,
    Kind.PAPER: 2,
    Kind.BLANK: 4,
    Kind.PICTURE: 6,
}
"""Patches of each kind in every 64."""
MIRRORED_SHARE = 0.25
LEEWAY = 0.27
"""Real patches have no label for writing. One may be called blank when that explains it better than
this chance of its true turn and mirroring; guessing gets about 0.2."""
LEARNING_RATE = 7e-3
TUNING_RATE = 1.3e-3
"""For a network that has been trained already."""
KEPT_LAYERS = 3
"""Of such a network. They find strokes, which are the same everywhere, and cost most to train."""
SCRIPT_WEIGHT = 0.25
PICTURE_WEIGHT = 0.3


@dataclass(frozen=True, slots=True)
class Batch:
    """Shaped (folds, patches, ...)."""

    patches: Tensor
    turns: Tensor
    mirrored: Tensor
    scripts: Tensor
    kinds: Tensor


class Bank:
    """Every tile, on the training device."""

    def __init__(self, pixels: Grey, facts: Floats) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._pixels = torch.from_numpy(pixels).to(self.device)
        kinds, folds, self._scripts, weights = torch.tensor(facts, device=self.device).T
        self._odds = {
            kind: torch.stack(
                [weights * (kinds == kind) * (folds == f) for f in range(FOLDS)]
            ).cumsum(dim=1)
            for kind in Kind
        }

    def batch(self, size: int) -> Batch:
        """`size` is a multiple of 64 × the folds."""
        counts = {kind: share * size // 64 // FOLDS for kind, share in MIX.items()}
        drawn = {kind: self._draw(kind, count) for kind, count in counts.items()}
        parts = {kind: augment.warped(self._tiles(index)) for kind, index in drawn.items()}
        paper = augment.warped(self._tiles(self._draw(Kind.PAPER, counts[Kind.INK])))
        paper = torch.lerp(
            paper, paper.amax((2, 3), True), augment.uniform(paper, 0.3, 1.3).clamp(max=1)
        )
        parts[Kind.INK] = augment.inked(parts[Kind.INK], paper)
        parts[Kind.WRITING] = augment.reweighted(parts[Kind.WRITING])
        x = torch.cat([part.unflatten(0, (FOLDS, -1)) for part in parts.values()], 1).flatten(0, 1)
        back = self._tiles(self._draw(Kind.INK, size // FOLDS))[..., 24:-24, 24:-24]
        kinds = torch.cat([torch.full_like(index, kind) for kind, index in drawn.items()], dim=1)
        blank = kinds.view(-1, 1, 1, 1) >= Kind.PAPER
        x = augment.degraded(augment.shown_through(x, back, blank))

        mirrored = augment.sometimes(x, MIRRORED_SHARE) & ~blank
        x = torch.where(mirrored, x.flip(-1), x)
        # Anticlockwise, so that as many quarters clockwise put it right.
        x = torch.stack([x[quarters::4].rot90(quarters, (2, 3)) for quarters in range(4)], dim=1)
        turns = torch.arange(size, device=x.device).view(FOLDS, -1) % 4
        scripts = self._scripts[torch.cat(list(drawn.values()), dim=1)].long()
        patches = 255 * x.reshape(FOLDS, -1, *x.shape[2:])
        return Batch(patches, turns, mirrored.view(FOLDS, -1), scripts, kinds)

    def _draw(self, kind: Kind, count: int) -> Tensor:
        odds = self._odds[kind]
        chances = torch.rand(FOLDS, count, device=odds.device, dtype=odds.dtype)
        return torch.searchsorted(odds, chances * odds[:, -1:], right=True)

    def _tiles(self, index: Tensor) -> Tensor:
        return self._pixels.index_select(0, index.flatten())[:, None].float().div_(255)


def fit_networks(
    bank: Bank,
    starts: Mapping[int, PatchNetwork | None],
    schedule: Iterable[float],
    size: int,
    log: Callable[[str], None],
) -> list[PatchNetwork]:
    """One network for each entry of `starts`, whose key is the fold that it must not see.

    An entry holds the network to go on from, or None to begin from nothing. `schedule` gives, for
    each step, the share of the training that is then done.
    """
    torch.manual_seed(514)
    torch.backends.cudnn.benchmark = True
    device = bank.device
    seen = [[f for f in range(FOLDS) if f != unseen] for unseen in starts]
    selections = [torch.tensor(folds, device=device) for folds in seen]
    networks = [start or PatchNetwork() for start in starts.values()]
    for network, start in zip(networks, starts.values(), strict=True):
        network.to(device, memory_format=torch.channels_last)
        network.layers[:KEPT_LAYERS].requires_grad_(start is None)
    weights = [w for network in networks for w in network.parameters() if w.requires_grad]
    peak = LEARNING_RATE if None in starts.values() else TUNING_RATE
    rate, head_rate = (torch.tensor(0.0, device=device) for _ in range(2))
    on_gpu = device.type == "cuda"
    muon = Muon([weight for weight in weights if weight.ndim == 4], rate)
    others = [
        {"params": [w for n in networks for w in n.layers.parameters() if w.ndim < 4], "lr": rate},
        {"params": [w for n in networks for w in n.head.parameters()], "lr": head_rate},
    ]
    adam = torch.optim.AdamW(others, rate, (0.9, 0.98), fused=True, capturable=on_gpu)
    draw, loss = (torch.compile(f, dynamic=False, disable=not on_gpu) for f in (bank.batch, _loss))

    def step() -> Tensor:
        batch = draw(size)
        for network in networks:
            network.zero_grad()
        losses = torch.stack([loss(n, batch, s) for n, s in zip(networks, selections, strict=True)])
        losses.sum().backward()
        muon.step()
        adam.step()
        return losses.detach()

    run = _recorded(step) if on_gpu else step
    for index, progress in enumerate(schedule):
        pace = min(progress / 0.03, 1.01 - progress)
        rate.fill_(peak * pace)
        head_rate.fill_(LEARNING_RATE * pace)
        losses = run()
        if index % 250 == 0:
            log(f"step {index}, {progress:.0%} done: loss {np.round(losses.tolist(), 3)}")
    return networks


def _recorded(step: Callable[[], Tensor]) -> Callable[[], Tensor]:
    """The networks are so small that launching kernels one by one would take most of the time."""
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            step()
    torch.cuda.current_stream().wait_stream(stream)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        losses = step()

    def replay() -> Tensor:
        graph.replay()
        return losses

    return replay


def _loss(network: PatchNetwork, batch: Batch, folds: Tensor) -> Tensor:
    patches, turns, mirrored, scripts, kinds = (
        part[folds].flatten(0, 1)
        for part in (batch.patches, batch.turns, batch.mirrored, batch.scripts, batch.kinds)
    )
    with quickest_precision(patches.device.type):
        logits = network(patches).float()
    turn_logits = torch.where(mirrored[:, None], logits[:, OUTPUTS:], logits[:, :4])
    way = logsigmoid(torch.where(mirrored, logits[:, MIRRORED], -logits[:, MIRRORED]))
    way = way - cross_entropy(turn_logits, turns, reduction="none", label_smoothing=0.005)
    script = -cross_entropy(logits[:, LATIN:OUTPUTS], scripts, reduction="none")

    written, blank = logsigmoid(logits[:, WRITING]), logsigmoid(-logits[:, WRITING])
    either = torch.logaddexp(written + way, blank + math.log(LEEWAY))
    likelihood = torch.where(kinds >= Kind.PAPER, 1.5 * blank, either)
    lettered = (either + way + written * (kinds == Kind.INK)) / 2 + SCRIPT_WEIGHT * script
    likelihood = torch.where((kinds == Kind.WRITING) | (kinds == Kind.INK), lettered, likelihood)
    picture = logsigmoid(torch.where(kinds == Kind.PICTURE, 1, -1) * logits[:, PICTURE])
    return -(likelihood + PICTURE_WEIGHT * picture * (kinds != Kind.ANYTHING)).mean()
