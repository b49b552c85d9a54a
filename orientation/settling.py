"""Settles a document's turns from its readings and pins. Pure, and standard library only."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from orientation.leanings import Leaning, leaning_of, together
from orientation.reading import TURNS, Reading, Turn

Basis = Literal["pin", "page", "majority", "none"]

MIN_VOTERS = 3
MIN_AGREEMENT_PERCENT = 90
MIN_LEANING_PERCENT = 75
"""Of a document's written pages, when its sure ones are too few for a majority."""

# Leads, as `Leaning` counts them; a page that is barely sure has about 150. They were set by
# judgement, and then checked on collections that the model had not seen.
LEAD_TO_STAY = 120
LEAD_TO_TURN = 280
"""For pages that are mostly weak, all together."""
LEAD_TO_TURN_OVER = 200
"""For sure pages without a majority. A misread page is nearly always read as upside down."""
LEAD_TO_LIST_A_PICTURE = 250

# These only order the list. They are a judgement of what archives hold, and were not fitted.
_AS_DELIVERED: dict[Turn, float] = {0: 0.7, 90: 0.1, 180: 0.1, 270: 0.1}
_ODD_ONE_OUT = 0.02

_LOOKS: dict[Turn, str] = {
    0: "upright",
    90: "on its left side",
    180: "upside down",
    270: "on its right side",
}


@dataclass(frozen=True, slots=True)
class Ballot:
    """What settling knows of one page."""

    reading: Reading
    pin: Turn | None = None
    tag: str = ""
    """How someone already righted the page ("orientation 6", "/Rotate 90"); empty if nobody did."""


@dataclass(frozen=True, slots=True)
class Vote:
    """The sure pages that share a tag, counted by turn, and the turn they agree on, if any."""

    tag: str
    counts: dict[Turn, int]
    turn: Turn | None
    leanings: dict[Turn, int] = field(default_factory=dict)
    """The written pages that are not sure, counted by their likeliest turn."""
    pooled: bool = False
    """The sure pages were too few for a majority, so `turn` is that of all the written pages."""


@dataclass(frozen=True, slots=True)
class Decision:
    turn: Turn
    basis: Basis
    reason: str
    unsure: bool = False
    dissents: bool = False
    """The page took its own turn against its document's."""
    risk: float = 0
    """From 0 to 1: an estimate of the chance that `turn` is wrong, by which to order the list."""


@dataclass(frozen=True, slots=True)
class Question:
    """A document that is doubtful as a whole. Setting its `turn` answers for all of `pages`."""

    turn: Turn
    """The one its pages lean to."""
    reason: str
    pages: tuple[int, ...]
    """Positions among the ballots. Their decisions are unsure."""
    risk: float
    """The mean of theirs."""


@dataclass(frozen=True, slots=True)
class Settlement:
    votes: tuple[Vote, ...]
    """One for each tag, the untagged pages first."""
    decisions: tuple[Decision, ...]
    """One for each ballot, in order."""
    question: Question | None = None


def settle(ballots: Sequence[Ballot]) -> Settlement:
    """Decide every page of one document."""
    suspect = {tag for tag, readings in _groups(ballots).items() if _seems_inverted(readings)}
    ballots = [_doubted(ballot) if ballot.tag in suspect else ballot for ballot in ballots]
    groups = dict(sorted(_groups(ballots).items()))
    votes = {tag: _count(tag, readings) for tag, readings in groups.items()}
    drifts = {tag: _drift(readings) for tag, readings in groups.items()}
    decisions = tuple(_decide(b, votes[b.tag].turn, drifts[b.tag]) for b in ballots)
    return Settlement(tuple(votes.values()), decisions, _question(ballots, decisions))


def _groups(ballots: Sequence[Ballot]) -> dict[str, list[Reading]]:
    groups: defaultdict[str, list[Reading]] = defaultdict(list)
    for ballot in ballots:
        groups[ballot.tag].append(ballot.reading)
    return groups


def _written(readings: Sequence[Reading]) -> list[Reading]:
    return [r for r in readings if r.state != "no writing" and not r.picture]


def _drift(readings: Sequence[Reading]) -> Leaning:
    """Which way the written pages lean together."""
    return together([leaning_of(reading) for reading in _written(readings)])


def _seems_inverted(readings: Sequence[Reading]) -> bool:
    """Mostly weak pages, and the few sure ones upside down: the mark of an unfamiliar script."""
    sure = Counter(reading.turn for reading in readings if reading.sure)
    weak = sum(reading.state == "weak" for reading in _written(readings))
    return weak > sure.total() and 2 * sure[180] > sure.total()


def _doubted(ballot: Ballot) -> Ballot:
    if not (ballot.reading.sure and ballot.reading.turn == 180):
        return ballot
    doubt = "the scan seems upside down, but most of its neighbours are hard to read"
    reading = replace(ballot.reading, state="weak", decisive=False, doubt=doubt)
    return replace(ballot, reading=reading)


def _count(tag: str, readings: Sequence[Reading]) -> Vote:
    counts = Counter(reading.turn for reading in readings if reading.sure)
    leanings = Counter(reading.turn for reading in _written(readings) if not reading.sure)
    vote = Vote(tag, dict(sorted(counts.items())), None, dict(sorted(leanings.items())))
    if counts.total() >= MIN_VOTERS:
        [(leader, backers)] = counts.most_common(1)
        agreed = 100 * backers >= MIN_AGREEMENT_PERCENT * counts.total()
        return replace(vote, turn=leader if agreed else None)
    turn = _pooled(_drift(readings), counts, leanings)
    return replace(vote, turn=turn, pooled=turn is not None)


def _pooled(drift: Leaning, sure: Counter[Turn], weak: Counter[Turn]) -> Turn | None:
    """The turn of two or more written pages, nearly all of which lean to it, and every sure one."""
    pages, turn = sure + weak, drift.turn
    agreed = sure[turn] == sure.total() and 100 * pages[turn] >= MIN_LEANING_PERCENT * pages.total()
    if pages.total() < 2 or not agreed:
        return None
    if sure.total() >= weak.total():
        return turn if turn != 180 or drift.lead(turn) >= LEAD_TO_TURN_OVER else None
    # An unfamiliar hand can lean upside down on every page, so weak pages never turn one over.
    if turn != 180 and drift.lead(turn) >= (LEAD_TO_TURN if turn else LEAD_TO_STAY):
        return turn
    return None


def _decide(ballot: Ballot, majority: Turn | None, drift: Leaning) -> Decision:
    reading = ballot.reading
    if ballot.pin is not None:
        return Decision(ballot.pin, "pin", "pinned")
    own = leaning_of(reading)
    if reading.state == "no writing":
        decision = _following(majority, "no writing")
    elif reading.picture:
        decision = _decide_picture(own, majority, drift)
    elif reading.sure:
        decision = _decide_sure(reading, own, majority)
    else:
        decision = _decide_doubtful(reading, own, majority, drift)
    return replace(decision, risk=own.chance_against(decision.turn, _expected(majority, drift)))


def _following(majority: Turn | None, reason: str, *, unsure: bool = False) -> Decision:
    return Decision(majority or 0, "none" if majority is None else "majority", reason, unsure)


def _expected(majority: Turn | None, drift: Leaning) -> dict[Turn, float]:
    """How likely each turn is for a page of this document, before its own pixels are seen."""
    if majority is not None:
        return {turn: 1 if turn == majority else _ODD_ONE_OUT for turn in TURNS}
    return {t: 1 + _ODD_ONE_OUT - drift.chance_against(t, _AS_DELIVERED) for t in TURNS}


def _decide_picture(own: Leaning, majority: Turn | None, drift: Leaning) -> Decision:
    """Its lettering may be a printer's line along the edge, so it can list it but never turn it."""
    seconded = majority is None and drift.lead(own.turn) > 0
    if own.turn != (majority or 0) and (seconded or own.lead(own.turn) >= LEAD_TO_LIST_A_PICTURE):
        reason = f"a picture, whose lettering suggests that the scan is {_LOOKS[own.turn]}"
        return _following(majority, reason, unsure=True)
    return _following(majority, "a picture")


def _decide_doubtful(
    reading: Reading, own: Leaning, majority: Turn | None, drift: Leaning
) -> Decision:
    doubt = reading.doubt or "the evidence is weak"
    if reading.turn == majority:
        return _following(majority, f"{doubt}, but it agrees with its document")
    if majority is not None:
        reason = f"{doubt}; unlike its document, the scan may be {_LOOKS[reading.turn]}"
        return _following(majority, reason, unsure=True)
    if reading.state == "weak" and min(own.lead(0), drift.lead(0)) >= LEAD_TO_STAY:
        return _following(None, f"{doubt}, but it leans upright as it is")
    return _following(None, f"{doubt}, and the document has no turn to follow", unsure=True)


def _decide_sure(reading: Reading, own: Leaning, majority: Turn | None) -> Decision:
    looks = _LOOKS[reading.turn]
    if (majority, reading.turn) == (None, 180) and own.lead(180) < LEAD_TO_TURN_OVER:
        return _following(None, f"the scan seems {looks}, but not beyond doubt", unsure=True)
    if majority in (None, reading.turn):
        return Decision(reading.turn, "page", f"the scan is {looks}")
    assert majority is not None
    if reading.decisive:
        reason = f"unlike its document, the scan is clearly {looks}"
        return Decision(reading.turn, "page", reason, dissents=True)
    reason = f"unlike its document, the scan seems {looks}, but not beyond doubt"
    if reading.turn == 0:
        return Decision(0, "none", reason, unsure=True)
    return Decision(majority, "majority", reason, unsure=True)


def _question(ballots: Sequence[Ballot], decisions: Sequence[Decision]) -> Question | None:
    """Asked when most lettered pages are listed, and one turn would contradict no other page."""
    listed = [index for index, decision in enumerate(decisions) if decision.unsure]
    others = [
        decision.turn
        for ballot, decision in zip(ballots, decisions, strict=True)
        if not decision.unsure and ballot.pin is None and ballot.reading.state != "no writing"
    ]
    if len(listed) < max(2, len(others)) or len({ballots[index].tag for index in listed}) > 1:
        return None
    readings = [ballots[index].reading for index in listed]
    turn = together([leaning_of(reading) for reading in readings]).turn
    # A document's turn would also hold for its sure pages, and for those that someone righted.
    if any(
        ballot.pin is None
        and not decision.unsure
        and (ballot.reading.sure or ballot.tag != ballots[listed[0]].tag)
        and decision.turn != turn
        for ballot, decision in zip(ballots, decisions, strict=True)
    ):
        return None
    leaning = sum(reading.turn == turn for reading in readings)
    looks = _LOOKS[turn].replace("its", "their")
    which = "they" if leaning == len(listed) else f"{leaning} of them"
    reason = f"{len(listed)} pages are in doubt, and {which} may be {looks}"
    risk = round(math.fsum(decisions[index].risk for index in listed) / len(listed), 4)
    return Question(turn, reason, tuple(listed), risk)
