"""The one matcher for what an editor calls a document or a folder."""

from collections import defaultdict
from collections.abc import Collection

from editorial import values
from editorial.errors import Mistake, did_you_mean
from editorial.pages import fold

_MOST_TO_COMPARE = 2000
"""Names. Suggesting a spelling takes time for each, and a handlist may misname thousands."""


class Names:
    """The documents, and the folders that hold them, by whatever an editor may call them."""

    def __init__(self, documents: Collection[str]) -> None:
        self.documents, self._compared = documents, 0
        self._known = {name for each in documents for name in (*folders_above(each), each)}
        self._alike = defaultdict(list)
        for name in sorted(self._known):
            self._alike[fold(name.strip())].append(name)

    def find(self, typed: str) -> str:
        if typed in self._known:
            return typed
        match self._alike.get(fold(values.name(typed).removeprefix("./").strip("/")), []):
            case [name]:
                return name
            case []:
                remedy = "Write its path under the scans folder, or remove what names it."
                if self._compared < _MOST_TO_COMPARE:
                    self._compared += len(self._known)
                    remedy = did_you_mean(typed, self._known, remedy)
                raise Mistake(f'"{typed}" matches no document or folder. {remedy}')
            case names:
                raise Mistake(f'"{typed}" could be {" or ".join(names)}. Write the exact name.')


def folders_above(document_id: str) -> list[str]:
    """The outermost first."""
    parts = document_id.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts))]
