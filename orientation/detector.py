"""From pixels to a reading: gather the evidence, weigh it, and say how far to trust it."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from orientation import models
from orientation.contents import CERTAIN, is_picture, runs_two_ways
from orientation.contents import has_writing as has_writing
from orientation.evidence import Evidence, gathering, share_of
from orientation.fusion import Fusion
from orientation.looks import CLEAR, Survey
from orientation.network import MIRRORED, WRITING, Network
from orientation.page_model import PageModel
from orientation.patches import SIDE, Places, cut, texture
from orientation.reading import TURNS, Patch, Profile, Reading, Writing
from orientation.views import Grey, as_grey, views_of

UNFAMILIAR = 0.15
"""The share of a page that seems mirrored. 95% of the `fit` pages stay below it."""
LETTERED = 0.25
"""The least belief in a turn that a picture's lettering leaves open."""


@dataclass(frozen=True, slots=True)
class Model:
    network: Network
    fusion: Fusion
    page_model: PageModel | None


def load(folder: Path | None = None) -> Model:
    """Loaded once a process, and again when it has been refitted."""
    if folder is None:
        return _load(models.SHIPPED, b"")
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
    page, in_steps = as_grey(image), model.fusion.trusts_network
    for evidence in gathering(page, model.network, writing, model.page_model, in_steps=in_steps):
        reading = judge(evidence, model.fusion, profile)
        if reading.decisive or reading.state == "no writing":
            break
    return reading


def judge(evidence: Evidence, fusion: Fusion, profile: Profile = "conservative") -> Reading:
    found = evidence.survey
    seems_mirrored = found.answers[found.answers[:, WRITING] > CLEAR, MIRRORED]
    unread = Reading(
        turn=0,
        score=0.0,
        state="no writing",
        mirrored=int(np.count_nonzero(seems_mirrored > CLEAR)),
        unmirrored=int(np.count_nonzero(seems_mirrored < 1 - CLEAR)),
    )
    if not has_writing(found):
        return unread
    best, score, beliefs = fusion(evidence)
    picture = is_picture(found)
    if picture:
        # Of a caption and a printer's line, the longer need not be the upright one. And where no
        # lettering is certain, it may be a row of arches, which rules out no turn.
        lettered = found.clear_places(CERTAIN) > 0
        beliefs = np.maximum(beliefs, LETTERED * (lettered | ~lettered.any()))
    weak = replace(
        unread,
        turn=TURNS[(best + evidence.turn // 90) % 4],
        score=round(score, 4),
        state="weak",
        patches=_patches(evidence),
        beliefs=tuple(round(float(beliefs[(turn - evidence.turn) // 90]), 3) for turn in TURNS),
    )
    if picture:
        return replace(weak, doubt="it is a picture with little lettering", picture=True)
    if runs_two_ways(found):
        return replace(weak, state="conflicting", doubt="its writing runs two ways")
    if score <= getattr(fusion.thresholds, profile):
        return replace(weak, doubt=_doubt(found))
    return replace(weak, state="sure", decisive=score > fusion.thresholds.decisive)


def legibility(page: Grey) -> float:
    """From 0 to 1: how surely the network reads a grey page's most textured patches as upright."""
    views = views_of(page)
    patches = cut(views.working, Places(texture(views.working)).spread(10))
    answers = np.mean([load().network.turned(patches, turn) for turn in TURNS], axis=0)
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
    # Each turn's own clearest, so that a docket shows beside the main text.
    clearest = np.argsort(-votes, axis=0, kind="stable")[:12]
    chosen = clearest[votes[clearest, range(4)] > 0.5]
    sizes = np.minimum(found.sides[chosen, None], shape)
    corners = np.minimum(np.maximum(found.centres[chosen] - sizes // 2, 0), shape - sizes)
    boxes = np.hstack([(1000 * each // shape)[:, ::-1] for each in (corners, sizes)]).tolist()
    return tuple(
        Patch(left, top, width, height, TURNS[vote]).turned(-evidence.turn)
        for (left, top, width, height), vote in zip(
            boxes, votes[chosen].argmax(axis=1), strict=True
        )
    )
