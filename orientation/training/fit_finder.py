"""Trains a finder to foretell, from a glance at half size, what a patch network will make of it."""

import numpy as np
import torch
from torch import Tensor, nn

from orientation.finder import relief
from orientation.network import Network, votes_of
from orientation.patches import SIDE
from orientation.training.architecture import Layer
from orientation.training.muon import Muon
from orientation.training.precision import quickest_precision
from orientation.training.tiles import TILE, Kind
from orientation.views import Floats, Grey, halved, to_shape

LAYERS = (
    (1, 8, 4, 2),
    (8, 16, 3, 2),
    (16, 32, 3, 2),
    (32, 32, 3, 1),
    (32, 32, 3, 1),
    (32, 2, 1, 1),
)
"""Channels in and out, kernel and stride. Each cell of the answer sees about one patch."""
MIX = {
    Kind.WRITING: 3,
    Kind.ANYTHING: 9,
    Kind.INK: 4,
    Kind.PAPER: 1,
    Kind.BLANK: 2,
    Kind.PICTURE: 3,
}
BATCH = 128
ROUNDS = 4
"""How often each tile is shown."""
LEARNING_RATE = 8e-3
RELIEF_STEP = 1 / 32


def lessons(
    pixels: Grey, facts: Floats, unseen: int, teacher: Network, count: int
) -> tuple[Tensor, Tensor]:
    """Reliefs of tiles from outside the fold `unseen`, and the teacher's two votes on each."""
    rng = np.random.default_rng(6)
    kinds, folds, _, weights = facts.T
    odds = weights * (folds != unseen)
    for kind, share in MIX.items():
        odds[kinds == kind] *= share / max(odds[kinds == kind].sum(), 1e-9)
    reliefs, votes = [], []
    for index in np.sort(rng.choice(len(odds), count, p=odds / odds.sum())):
        tile = pixels[index]
        if kinds[index] == Kind.INK:
            tile = (rng.uniform(170, 250) * (1 - tile * rng.uniform(0.001, 0.004))).astype(np.uint8)
        patches = [to_shape(_middle(tile, side), SIDE, SIDE) for side in (SIDE, SIDE // 2)]
        written = kinds[index] < Kind.PAPER
        votes.append(votes_of(teacher(np.stack(patches)))[:, 0] if written else np.zeros(2))
        reliefs.append(relief(halved(tile))[8:-8, 8:-8])
    return torch.from_numpy(np.stack(reliefs)[:, None]), torch.tensor(np.stack(votes)).float()


def fit_finder(reliefs: Tensor, votes: Tensor) -> nn.Sequential:
    torch.manual_seed(514)
    finder = nn.Sequential(*(Layer(*layer) for layer in LAYERS))
    finder.to(memory_format=torch.channels_last)
    nn.init.constant_(finder[-1].norm.weight, 0.2)
    nn.init.constant_(finder[-1].norm.bias, 0.3)
    rate = torch.tensor(0.0)
    muon = Muon([weight for weight in finder.parameters() if weight.ndim == 4], rate)
    adam = torch.optim.AdamW([w for w in finder.parameters() if w.ndim < 4], rate, fused=True)
    steps = max(ROUNDS * len(votes) // BATCH, 1)
    for step in range(steps):
        rate.fill_(LEARNING_RATE * min((step + 1) / 20, 1 - step / steps))
        chosen = torch.randint(len(votes), (BATCH,))
        x = centred(reliefs.index_select(0, chosen))
        x = torch.cat([part.rot90(k, (2, 3)) for k, part in enumerate(x.chunk(4))])
        x *= torch.where(torch.rand(BATCH, 1, 1, 1) < 0.15, -1, 1)  # Negatives.
        with quickest_precision("cpu"):
            promise = finder(x.to(memory_format=torch.channels_last)).float()
        finder.zero_grad()
        middle = promise.shape[-1] // 2
        (promise[..., middle, middle] - votes[chosen]).square().mean().backward()
        muon.step()
        adam.step()
    return finder.eval()


def centred(reliefs: Tensor) -> Tensor:
    return (reliefs.float() - 128) * RELIEF_STEP


def _middle(tile: Grey, side: int) -> Grey:
    return tile[(TILE - side) // 2 :, (TILE - side) // 2 :][:side, :side]
