"""Asks which way up a page is, twice, and believes only answers that agree."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ingest.editing.as_scanned import AsScanned

QUESTION = (
    "This is a scan of a page from an archive. It may be upright, sideways or upside down. "
    "Along which edge of this picture is the top of the page, as a reader would hold it to read "
    "its main writing? Reply with one word: top, right, bottom, left, or unclear."
)

_TURN_FOR_EDGE = {"top": 0, "left": 90, "bottom": 180, "right": 270}
_ANSWER = re.compile(r"\W*(?:answer\W+)?(?:the )?(top|left|bottom|right)(?: edge| side)?\W*")


@dataclass(frozen=True, slots=True)
class Verdict:
    turn: int | None
    doubt: str = ""


def judge(ask: Callable[[str, bytes], str], picture: AsScanned, turn: int) -> Verdict:
    """Show the page at `turn`, and a quarter further.

    A quarter rather than a half, so that a model that mixes up left and right contradicts itself.
    """
    turns = set()
    for shown in (turn, turn + 90):
        last_line = ask(QUESTION, picture.jpeg(shown)).strip().rpartition("\n")[2]
        if not (answer := _ANSWER.fullmatch(last_line.lower()[:200])):
            return Verdict(None, "the model gave no clear answer")
        turns.add((shown + _TURN_FOR_EDGE[answer[1]]) % 360)
    return Verdict(turns.pop()) if len(turns) == 1 else Verdict(None, "the two answers disagree")
