"""The text of editorial.toml: reading it, parsing it, and pointing at its lines."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from editorial.errors import EditorialError, Mistake
from editorial.statements import Keys, holder, statements

BOM = "\ufeff"

# What editors type that is not TOML, tried in order on the line where parsing stopped.
_SLIPS = (
    (r"\r", "The lines end as on an old Mac. Save the file with LF or CRLF line ends."),
    (r"^\s*```", "Delete this line, which came along from a web page or a chat."),
    (
        r"[=\[,.]\s*[“”„‘’«»]|^\s*[“”„‘’«»]|[”“’]\s*([=\],]|$)",
        'Retype the curly quotes as plain ".',
    ),
    (r"^(<{7}|={7}|>{7})", "This is a merge conflict. Keep one side and delete the marker lines."),
    (r"\\", "Write / in place of \\, or put the text in 'single quotes'."),
    (r"[\u00a0\u200b\ufeff]", "The line holds an invisible character. Retype its spaces."),
    (r"=\s*(?i:true|false|yes|no)\s*(#|$)", "Write true or false, in small letters."),
    (r"^\s*\[", 'Put a name with spaces, accents or / in quotes: [documents."box 2/letters"].'),
    (r"^[^=]*$", "Write a setting as key = value, and begin a comment with #."),
    (r"""^\s*[^"'=]*[^\sA-Za-z0-9_.="'-]|^\s*[\w-]+ +\w""", 'Quote the name: "40-60 even" = 90.'),
    (r"", 'Put text and file names in "quotes", and commas between the entries of a [list].'),
)


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    text: str
    """Exactly as saved, with its line ends and any byte-order mark. Empty if there is no file."""

    @classmethod
    def read(cls, path: Path) -> "Source":
        try:
            return cls(path, path.read_bytes().decode())
        except FileNotFoundError:
            if path.is_symlink():
                raise EditorialError(f"{path} is a link to nothing. Restore its file.") from None
            return cls(path, "")
        except OSError as error:
            raise EditorialError(f"{path} cannot be read: {error.strerror}.") from None
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            cause = 'this is not UTF-8 text. Save the file again with the encoding "UTF-8".'
            raise EditorialError(f"{path}, line {line}: {cause}") from None

    @property
    def toml(self) -> str:
        return self.text.removeprefix(BOM)

    def parse(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.toml)
        except tomllib.TOMLDecodeError as error:
            raise self._not_toml(str(error)) from None
        except (RecursionError, ValueError):
            cause = "a list is nested too deeply, or a number is too long"
            raise EditorialError(f"{self.path}: {cause}. Take it out.") from None

    def line(self, keys: Keys, item: str = "") -> int:
        """The line that sets `keys`; in a list over several lines, the one that holds `item`."""
        statement = holder(list(statements(self.toml)), keys)
        assert statement is not None
        found = item and re.search(rf"(?<![\w.-]){re.escape(item)}(?![\w.-])", statement.text)
        return statement.line + (statement.text.count("\n", 0, found.start()) if found else 0)

    @contextmanager
    def at(self, keys: Keys, item: str = "") -> Iterator[None]:
        """Give any `Mistake` raised inside the file and line of `keys`."""
        try:
            yield
        except Mistake as mistake:
            raise EditorialError(f"{self.path}, line {self.line(keys, item)}: {mistake}") from None

    def _not_toml(self, complaint: str) -> EditorialError:
        lines = self.toml.rstrip().split("\n")
        cause, _, position = complaint.rpartition(" (at ")
        stopped = re.match(r"line (\d+)", position)
        number = min(int(stopped[1]), len(lines)) if stopped else len(lines)
        typed = lines[number - 1].rstrip("\r")
        if cause.startswith(("Cannot", "Duplicate")):
            problem = "this is set a second time. Keep one, and move what belongs to it there."
        else:
            remedy = next(remedy for slip, remedy in _SLIPS if re.search(slip, typed))
            problem = f"this is not valid TOML ({cause}). {remedy}"
        shown = "".join(letter if letter.isprintable() else " " for letter in typed[:200])
        return EditorialError(f"{self.path}, line {number}: {problem}\n    {shown.strip()}")
