"""What the detector says about one page. Standard library only."""

from dataclasses import dataclass
from typing import Literal

Turn = Literal[0, 90, 180, 270]
"""The clockwise degrees that make a page upright, counted from the page as a viewer shows it."""

TURNS: tuple[Turn, ...] = (0, 90, 180, 270)

State = Literal["sure", "weak", "conflicting", "no writing"]
Profile = Literal["conservative", "balanced"]
Writing = Literal["horizontal", "vertical"]


@dataclass(frozen=True, slots=True)
class Patch:
    """A place where writing was found, in thousandths of the page as shown, and its vote."""

    left: int
    top: int
    width: int
    height: int
    turn: Turn

    def turned(self, turn: int) -> "Patch":
        """On the page after that many degrees clockwise, with the turn that it would still need."""
        left, top, width, height = self.left, self.top, self.width, self.height
        for _ in range(turn // 90 % 4):
            left, top, width, height = 1000 - top - height, left, height, width
        return Patch(left, top, width, height, TURNS[(self.turn - turn) // 90 % 4])


@dataclass(frozen=True, slots=True)
class Reading:
    """One page on its own evidence."""

    turn: Turn
    """The likeliest turn; 0 for a page without writing."""
    score: float
    """From 0 to 1. A screening score, not a probability."""
    state: State
    decisive: bool = False
    """The evidence is well above "sure": enough to contradict the rest of a document."""
    doubt: str = ""
    """Why a weak or conflicting page is not sure, as a clause: "there is little writing"."""
    patches: tuple[Patch, ...] = ()
    beliefs: tuple[float, ...] = ()
    """From 0 to 1, for each of `TURNS`: that it is the right one. Empty without writing."""
    picture: bool = False
    """The page is a picture with a line or two of lettering. It is weak, whatever its score."""
    mirrored: int = 0
    unmirrored: int = 0
    """How many patches clearly show writing of each kind. Strange scripts can seem mirrored."""

    @property
    def sure(self) -> bool:
        return self.state == "sure"
