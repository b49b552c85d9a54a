"""Settles a document's turns from its readings and pins. Pure, and standard library only."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from orientation.reading import Reading, Turn

Basis = Literal["pin", "page", "majority", "none"]

MIN_VOTERS = 3
MIN_AGREEMENT_PERCENT = 90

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


@dataclass(frozen=True, slots=True)
class Decision:
    turn: Turn
    basis: Basis
    reason: str
    unsure: bool = False
    dissents: bool = False
    """The page took its own turn against its document's."""


@dataclass(frozen=True, slots=True)
class Settlement:
    votes: tuple[Vote, ...]
    """One for each tag, the untagged pages first."""
    decisions: tuple[Decision, ...]
    """One for each ballot, in order."""


def settle(ballots: Sequence[Ballot]) -> Settlement:
    """Decide every page of one document."""
    suspect = {tag for tag, readings in _groups(ballots).items() if _seems_inverted(readings)}
    ballots = [_doubted(ballot) if ballot.tag in suspect else ballot for ballot in ballots]
    votes = {tag: _count(tag, readings) for tag, readings in sorted(_groups(ballots).items())}
    decisions = tuple(_decide(ballot, votes[ballot.tag].turn) for ballot in ballots)
    return Settlement(tuple(votes.values()), decisions)


def _groups(ballots: Sequence[Ballot]) -> dict[str, list[Reading]]:
    groups: defaultdict[str, list[Reading]] = defaultdict(list)
    for ballot in ballots:
        groups[ballot.tag].append(ballot.reading)
    return groups


def _seems_inverted(readings: Sequence[Reading]) -> bool:
    """Mostly weak pages, and the few sure ones upside down: the mark of an unfamiliar script."""
    sure = Counter(reading.turn for reading in readings if reading.sure)
    weak = sum(reading.state == "weak" for reading in readings)
    return weak > sure.total() and 2 * sure[180] > sure.total()


def _doubted(ballot: Ballot) -> Ballot:
    if not (ballot.reading.sure and ballot.reading.turn == 180):
        return ballot
    doubt = "the scan seems upside down, but most of its neighbours are hard to read"
    reading = replace(ballot.reading, state="weak", decisive=False, doubt=doubt)
    return replace(ballot, reading=reading)


def _count(tag: str, readings: Sequence[Reading]) -> Vote:
    counts = Counter(reading.turn for reading in readings if reading.sure)
    majority = None
    if counts.total() >= MIN_VOTERS:
        [(leader, backers)] = counts.most_common(1)
        if 100 * backers >= MIN_AGREEMENT_PERCENT * counts.total():
            majority = leader
    return Vote(tag, dict(sorted(counts.items())), majority)


def _decide(ballot: Ballot, majority: Turn | None) -> Decision:
    reading = ballot.reading
    if ballot.pin is not None:
        return Decision(ballot.pin, "pin", "pinned")
    if reading.state == "no writing":
        return Decision(majority or 0, "none" if majority is None else "majority", "no writing")
    if reading.sure:
        return _decide_sure(reading, majority)
    doubt = reading.doubt or "the evidence is weak"
    if majority is None:
        return Decision(0, "none", f"{doubt}, and the document has no turn to follow", unsure=True)
    if reading.turn == majority:
        return Decision(majority, "majority", f"{doubt}, but it agrees with its document")
    reason = f"{doubt}; unlike its document, the scan may be {_LOOKS[reading.turn]}"
    return Decision(majority, "majority", reason, unsure=True)


def _decide_sure(reading: Reading, majority: Turn | None) -> Decision:
    looks = _LOOKS[reading.turn]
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
