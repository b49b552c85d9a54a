"""What the network, the ink rules and the heatmaps make of one page, before any weighing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from orientation.ink import block_votes, direction, ink_of, up_share
from orientation.layout import heatmaps
from orientation.looks import Survey
from orientation.network import LATIN, MIRRORED, WRITING, Network
from orientation.page_model import PageModel
from orientation.patches import SIDE
from orientation.reading import Turn, Writing
from orientation.survey import surveys
from orientation.views import Floats, Grey, views_of

MEASURES = {
    "margin": 1,
    "share": 1,
    "opposite share": -1,
    "sideways share": -1,
    "clear places": 1,
    "clear share": 1,
    "best patch": 1,
    "seen from close by": 1,
    "mirrored": -1,
    "one script": 1,
    "Latin": 1,
    "direction": 1,
    "up-share": 1,
}
"""Of each candidate turn, with the sign of what more of it says for that turn."""

_NOTHING = np.zeros((4, 0), np.float32)


@dataclass(frozen=True, slots=True)
class Evidence:
    """Arrays have a row for each candidate turn of the working view."""

    turn: Turn
    """What was done to the page as shown to get the working view."""
    shape: tuple[int, ...]
    survey: Survey
    measures: Floats
    heatmaps: Floats
    """Empty where they abstain."""
    page_scores: Floats
    """(4, 16) with a page model, (4, 0) without."""


def gather(
    page: Grey,
    network: Network,
    writing: Writing = "horizontal",
    page_model: PageModel | None = None,
) -> Evidence:
    """From every voter."""
    return next(gathering(page, network, writing, page_model, in_steps=False))


def gathering(
    page: Grey, network: Network, writing: Writing, page_model: PageModel | None, *, in_steps: bool
) -> Iterator[Evidence]:
    """The last is from every voter. In the steps before it, up-share and the heatmaps abstain."""
    views = views_of(page)
    ink = ink_of(views.working)
    votes = block_votes(ink)
    across = direction(votes)
    for found in surveys(views, np.nan_to_num(-np.sign(across) * votes).clip(0, 2), network):
        # Both rules were made for Latin. Elsewhere lines may run down, and up-share means nothing.
        latin = writing == "horizontal" and share_of(found, LATIN) > 0.5
        lines = across * (-1 if writing == "vertical" else latin)
        measures = np.zeros((4, len(MEASURES)), np.float32)
        measures.T[:-1] = [*_network_measures(found), lines * np.array([1, -1, 1, -1])]
        evidence = Evidence(views.turn, ink.shape, found, measures, _NOTHING, _NOTHING)
        if in_steps:
            yield evidence

    measures = measures.copy()
    if latin:
        lean = up_share(ink, across=across >= 0) - 0.5
        measures[int(across < 0) :: 2, -1] = lean, -lean
    page_scores = page_model(views.working, ink) if page_model else _NOTHING
    yield replace(evidence, measures=measures, heatmaps=heatmaps(ink), page_scores=page_scores)


def share_of(found: Survey, column: int) -> float:
    """The mean of one of the network's answers over the patches that show writing."""
    weights = found.answers[:, WRITING] ** 2
    return float((weights * found.answers[:, column]).sum() / (weights.sum() + 1e-6))


def _network_measures(found: Survey) -> list[Floats]:
    votes = found.votes
    weights = found.weights()[:, None]
    # The constant draws a page with next to no writing towards "cannot tell".
    total = weights.sum() + 0.25
    logs = (weights * np.log(found.answers[:, :4] + 0.003)).sum(axis=0) / total
    share = (weights * found.answers[:, :4]).sum(axis=0) / total
    runner_up, leader = np.sort(logs)[-2:]
    scripts = np.einsum("nt,ns->ts", votes, found.answers[:, LATIN:])
    scripts /= votes.sum(axis=0)[:, None] + 0.25
    close = found.answers[found.sides <= SIDE, WRITING]
    clear = found.clear_places()
    return [
        logs - np.where(logs == leader, runner_up, leader),
        share,
        share[[2, 3, 0, 1]],
        share[[3, 0, 1, 2]] + share[[1, 2, 3, 0]],
        np.minimum(clear, 8).astype(float),
        clear / max(clear.sum(), 1),
        votes.max(axis=0, initial=0),
        # Show-through passes for writing only from afar. A large hand's close patches were dropped.
        np.full(4, close.max() if close.size else 1),
        np.full(4, share_of(found, MIRRORED)),
        # Unfamiliar writing reminds the network of one script here and of another there.
        scripts.max(axis=1),
        scripts[:, 0],
    ]
