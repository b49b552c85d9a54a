"""The one error of this package, and the spelling help in its messages."""

from collections.abc import Iterable, Sequence

_STORIES_SHOWN = 8


class EditorialError(Exception):
    """The editorial files cannot be used. The message has the file, line, cause and remedy."""


class Mistake(EditorialError):
    """A cause and its remedy, from code that does not know on which line the text stood."""


def refusal(cause: str, stories: Sequence[str], remedy: str) -> EditorialError:
    """An error with a line for each of the first few cases."""
    more = [f"and {len(stories) - _STORIES_SHOWN:,} more"] if stories[_STORIES_SHOWN:] else []
    lines = (f"  {story}" for story in (*stories[:_STORIES_SHOWN], *more))
    return EditorialError("\n".join([f"{cause} Nothing was changed.", *lines, remedy]))


def did_you_mean(typed: str, valid: Iterable[str], otherwise: str) -> str:
    """A question naming the nearest valid spelling, or `otherwise` when nothing is near."""
    from difflib import get_close_matches

    spellings = {spelling.casefold(): spelling for spelling in valid}
    for nearest in get_close_matches(typed.casefold(), spellings, n=1):
        return f'Did you mean "{spellings[nearest]}"?'
    return otherwise
