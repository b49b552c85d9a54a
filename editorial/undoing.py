"""Takes one edit back, and leaves alone whatever else has been changed in the file since."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from editorial import rewriting
from editorial.errors import EditorialError
from editorial.folders import instructions
from editorial.names import Names
from editorial.pages import Scan
from editorial.saving import Clash, Edit
from editorial.settings import check
from editorial.source import Source
from editorial.statements import Keys, statements

_SHARED_LISTS = (("exclude",), ("keep",))
"""Each of their items is an edit by itself."""


class _Version:
    """The file at one moment."""

    def __init__(self, source: Source) -> None:
        self.values = dict(_flat(source.parse()))
        self.lines = {each.keys: each for each in statements(source.toml) if each.key}

    def said(self, keys: Keys) -> tuple[object, str]:
        return self.values.get(keys), self.lines[keys].comment if keys in self.lines else ""

    def items(self, keys: Keys) -> list[object]:
        value = self.values.get(keys, [])
        return value if isinstance(value, list) else [value]


def undoing(edit: Edit, scans: Mapping[str, Sequence[Scan]]) -> Edit:
    """Raises `Clash` if a line that the edit wrote has been changed since."""
    source = Source.read(edit.path)
    before, after = (_Version(Source(edit.path, text)) for text in (edit.before, edit.after))
    changed = [
        keys for keys in after.values | before.values if before.said(keys) != after.said(keys)
    ]
    text = edit.before
    if source.text != edit.after:
        now, toml = _Version(source), source.toml
        for keys in changed:
            is_shared = keys[0] == "documents" and keys[2:] in _SHARED_LISTS
            toml = (_with_items if is_shared else _with_line)(toml, keys, before, after, now)
        text = source.text.removesuffix(source.toml) + toml
        _check_fit(Source(edit.path, text), scans, changed)
    # A build takes an empty file for a lost one, if it used to withhold something.
    if any(keys[2:] == ("exclude",) for keys in changed) and not Source(edit.path, text).parse():
        text += "\n[site]\n" if text else "[site]\n"
    return Edit(edit.path, source.text, text)


def _with_line(toml: str, keys: Keys, before: _Version, after: _Version, now: _Version) -> str:
    if now.said(keys) != after.said(keys):
        raise _changed_since(keys[-1])
    toml = _with_comment(toml, keys, "")
    if keys not in before.values:
        return rewriting.remove(toml, keys)
    value, comment = before.said(keys)
    if comment:  # The edit may have kept the old line as a comment.
        toml = toml.replace("\n" + rewriting.commented_out(before.lines[keys]), "\n", 1)
    return _with_comment(rewriting.put(toml, keys, value), keys, comment)


def _with_items(toml: str, keys: Keys, before: _Version, after: _Version, now: _Version) -> str:
    old, new, present = (version.items(keys) for version in (before, after, now))
    added, dropped = [i for i in new if i not in old], [i for i in old if i not in new]
    for item in (*added, *dropped):
        if (item in present) != (item in new):
            raise _changed_since(item)
    return rewriting.change_list(toml, keys, dropped, added)


def _with_comment(toml: str, keys: Keys, comment: str) -> str:
    """In an inline table the comment belongs to all its keys, and stays."""
    texts = []
    for statement in statements(toml):
        body = statement.text.rstrip("\r\n")
        end = statement.text[len(body) :]
        if statement.key and statement.keys == keys:
            body = f"{body.removesuffix(statement.comment).rstrip()}  {comment}".rstrip()
        texts.append(body + end)
    return "".join(texts)


def _check_fit(source: Source, scans: Mapping[str, Sequence[Scan]], changed: list[Keys]) -> None:
    """A range that comes back may contradict one that was typed since."""
    try:
        editorial, names = check(source), Names(scans)
        for name in {names.find(keys[1]) for keys in changed if keys[0] == "documents"}:
            instructions(editorial, scans)[name].applied(editorial, name, scans[name])
    except EditorialError as error:
        raise Clash(f"That was not undone, because the build would then stop.\n{error}") from None


def _changed_since(name: object) -> Clash:
    return Clash(f'That was not undone, because someone has changed the entry "{name}" since.')


def _flat(table: dict[str, Any], above: Keys = ()) -> Iterator[tuple[Keys, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, (*above, key))
        else:
            yield (*above, key), value
