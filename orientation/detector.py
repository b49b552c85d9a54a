"""From pixels to a reading: gather the evidence, weigh it, and say how far to trust it."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from orientation import models
from orientation.evidence import Evidence, gather, share_of
from orientation.fusion import Fusion
from orientation.network import MIRRORED, WRITING, Network
from orientation.page_model import PageModel
from orientation.patches import SIDE, Places, cut
from orientation.reading import TURNS, Patch, Profile, Reading, Writing
from orientation.survey import CLEAR, Survey
from orientation.views import Grey, as_grey, views_of

# These bars were chosen on the `fit` pages and on rendered ones, each read by a network that had
# not seen it. With them no page with writing was called blank, and nine dockets in ten were found.
MIN_LEGIBLE = 0.6
MIN_RIVAL_PLACES = 3
MIN_SIDEWAYS_SHARE = 0.1
MIN_OPPOSITE_SHARE = 0.3
CERTAIN = 0.95
UNFAMILIAR = 0.15
"""The share of a page that seems mirrored. 95% of the `fit` pages stay below it."""


@dataclass(frozen=True, slots=True)
class Model:
    network: Network
    fusion: Fusion
    page_model: PageModel | None


def load(folder: Path | None = None) -> Model:
    """Loaded once a process, and again when it has been refitted."""
    folder = folder or models.SHIPPED
    try:
        manifest = (folder / models.MANIFEST).read_bytes()
    except OSError:
        manifest = b""  # Verifying says what is wrong.
    return _load(folder, manifest)


@lru_cache(maxsize=8)
def _load(folder: Path, _manifest: bytes) -> Model:
    models.verify(folder)
    page_model = folder / models.PAGE_MODEL
    return Model(
        Network(folder / models.NETWORK),
        Fusion.load(folder / models.FUSION),
        PageModel(page_model) if page_model.is_file() else None,
    )


def read(
    image: Image.Image | NDArray[Any], profile: Profile, writing: Writing, folder: Path | None
) -> Reading:
    for name, value, kind in (("profile", profile, Profile), ("writing", writing, Writing)):
        if value not in get_args(kind):
            raise ValueError(f"{name} must be one of {get_args(kind)}, not {value!r}")
    model = load(folder)
    evidence = gather(as_grey(image), model.network, writing, model.page_model)
    return judge(evidence, model.fusion, profile)


def judge(evidence: Evidence, fusion: Fusion, profile: Profile = "conservative") -> Reading:
    found = evidence.survey
    if not has_writing(found):
        return Reading(0, 0.0, "no writing")
    best, score = fusion(evidence)
    turn = TURNS[(best + evidence.turn // 90) % 4]
    decisive, sure = score > fusion.thresholds.decisive, score > getattr(fusion.thresholds, profile)
    score, patches = round(score, 4), _patches(evidence)
    if runs_two_ways(found):
        return Reading(turn, score, "conflicting", False, "its writing runs two ways", patches)
    if not sure:
        return Reading(turn, score, "weak", False, _doubt(found), patches)
    return Reading(turn, score, "sure", decisive, "", patches)


def has_writing(found: Survey) -> bool:
    """Mirrored writing counts when it is sharp from close by, as on film scanned from the back."""
    sharp = (found.answers[:, WRITING] > 0.9) & (found.sides <= SIDE)
    return bool((found.votes.sum(axis=1) > MIN_LEGIBLE).any() or np.count_nonzero(sharp) >= 3)


def runs_two_ways(found: Survey) -> bool:
    """The network seldom mistakes the lines' direction, so a sideways rival needs less support."""
    leader = int(found.votes.sum(axis=0).argmax())
    clear, certain = (np.roll(found.clear_places(level), -leader) for level in (CLEAR, CERTAIN))
    sideways = max(clear[1], clear[3]) >= max(MIN_RIVAL_PLACES, MIN_SIDEWAYS_SHARE * clear[0])
    return bool(sideways or certain[2] >= max(MIN_RIVAL_PLACES, MIN_OPPOSITE_SHARE * certain[0]))


def legibility(page: Grey) -> float:
    """From 0 to 1: how surely the network reads a grey page's most textured patches as upright."""
    views = views_of(page)
    answers = load().network.from_all_sides(cut(views.working, Places(views.working).spread(10)))
    upright = answers[:, -views.turn // 90 % 4] * answers[:, WRITING]
    return float(upright.sum() / max(len(upright), 1))


def _doubt(found: Survey) -> str:
    if share_of(found, MIRRORED) > 0.7:
        return "the writing looks mirrored, or shows through from the back"
    if np.count_nonzero((found.answers[:, WRITING] > CLEAR) & (found.sides == SIDE)) < 6:
        return "there is little writing, or it is faint"
    if share_of(found, MIRRORED) > UNFAMILIAR:
        return "the script or the hand is unfamiliar"
    return "the writing does not show clearly which way is up"


def _patches(evidence: Evidence) -> tuple[Patch, ...]:
    """The clearest votes, placed on the page as shown."""
    found = evidence.survey
    votes = found.votes
    shape = np.array(evidence.shape)
    patches = []
    # Each turn's own clearest, so that a docket shows beside the main text.
    clearest = np.argsort(-votes, axis=0, kind="stable")[:12]
    for index in clearest[np.take_along_axis(votes, clearest, axis=0) > 0.5]:
        size = np.minimum(found.sides[index], shape)
        corner = np.clip(found.centres[index] - size // 2, 0, shape - size)
        top, left = (1000 * corner // shape).tolist()
        height, width = (1000 * size // shape).tolist()
        patch = Patch(left, top, width, height, TURNS[int(votes[index].argmax())])
        patches.append(patch.turned(-evidence.turn))
    return tuple(patches)
