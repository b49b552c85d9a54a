"""Sets or removes one value in a TOML text, and leaves every other character where it was.

tomlkit changes the inside of a list or inline table. It does not place new lines, because it would
put them under the comment that introduces the next table.
"""

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from editorial.snippets import header, key
from editorial.statements import Keys, Statement, comments, holder, statements


def put(text: str, keys: Keys, value: object, comment: str = "") -> str:
    """Set `keys`. A comment joins any that the line has."""
    import tomlkit

    found = list(statements(text))
    typed = tomlkit.item(value).as_string()
    if not (statement := _assignment(found, keys)):
        return _add(found, keys, typed + _remark("", comment))
    if statement.keys != keys:

        def set_inside(table: Any) -> None:
            *tables, last = keys[len(statement.keys) :]
            for part in tables:
                table = table.setdefault(part, tomlkit.inline_table())
            table[last] = value

        typed = _changed(statement, set_inside)
        comment = comment and _subject(statement, keys) + comment
    return _replace(found, statement, _with_value(statement, typed, comment))


def change_list(text: str, keys: Keys, add: Sequence[object], drop: Sequence[object] = ()) -> str:
    """The list may have comments inside. It may also be missing, or be one item by itself."""
    present: Any = tomllib.loads(text)
    for part in keys:
        present = present.get(part, {})
    if not isinstance(present, list):
        return put(text, keys, [*(each for each in [present] if each not in ({}, *drop)), *add])
    found = list(statements(text))
    statement = _assignment(found, keys)
    assert statement is not None

    def change_inside(items: Any) -> None:
        for part in keys[len(statement.keys) :]:
            items = items[part]
        for item in drop:
            del items[items.index(item)]
        for item in add:
            items.insert(0, item)  # At the end, tomlkit loses the comma before a line of comment.

    return _replace(found, statement, _with_value(statement, _changed(statement, change_inside)))


def remove(text: str, keys: Keys) -> str:
    """Take `keys` out. A line with a comment becomes a comment itself, so the words are kept."""
    found = list(statements(text))
    statement = _assignment(found, keys)
    assert statement is not None
    if statement.keys == keys:
        kept = commented_out(statement) if comments(statement.text) else ""
        return _replace(found, statement, kept)

    def remove_inside(table: Any, at: int = len(statement.keys)) -> None:
        if keys[at + 1 :]:
            remove_inside(table[keys[at]], at + 1)
        # An unquoted 0012.jpg is two keys, and the first must not stay as an empty table.
        if not (keys[at + 1 :] and table[keys[at]]):
            del table[keys[at]]

    return _replace(found, statement, _with_value(statement, _changed(statement, remove_inside)))


def commented_out(statement: Statement) -> str:
    return re.sub(r"(?m)^(?!\Z)", "# ", statement.text)


def remarks(lines: Mapping[Keys, Statement], keys: Keys) -> list[str]:
    """The parts of a line's comment that are about `keys`. `lines` are those that set a value."""
    statement = next(lines[keys[:at]] for at in range(len(keys), 0, -1) if keys[:at] in lines)
    subject, parts = _subject(statement, keys), statement.comment[1:].strip().split("; ")
    return [part.removeprefix(subject) for part in parts if part and part.startswith(subject)]


def drop_remark(text: str, keys: Keys, pattern: str) -> str:
    """Take back a comment that `put` made for `keys`, and leave the rest of the line's."""
    found = list(statements(text))
    statement = _assignment(found, keys)
    assert statement is not None
    remark = re.escape(_subject(statement, keys)) + pattern
    rest = re.sub(rf"; {remark}(?=;|\s*$)|(?<=^# ){remark}(?:; |\s*$)", "", statement.comment)
    if rest == statement.comment:
        return text
    before, _, end = statement.text.rpartition(statement.comment)
    return _replace(found, statement, (before.rstrip() if rest == "# " else before + rest) + end)


def _subject(statement: Statement, keys: Keys) -> str:
    """An inline table has one comment for all its keys, so a remark there names its own."""
    return "" if statement.keys == keys else f"{keys[-1]}: "


def _assignment(found: list[Statement], keys: Keys) -> Statement | None:
    statement = holder(found, keys)
    return statement if statement and statement.key and len(statement.keys) <= len(keys) else None


def _value(statement: Statement) -> str:
    body = statement.text[statement.value_at :].rstrip("\r\n")
    return body.removesuffix(statement.comment).strip()


def _changed(statement: Statement, change: Callable[[Any], None]) -> str:
    import tomlkit

    value = tomlkit.value(_value(statement))
    change(value)
    return value.as_string()


def _with_value(statement: Statement, value: str, comment: str = "") -> str:
    name, rest = statement.text[: statement.value_at], statement.text[statement.value_at :]
    line = name + rest.replace(_value(statement), value, 1)
    body = line.rstrip("\r\n")
    end = line[len(body) :]
    orphans = (each + (end or "\n") for each in comments(_value(statement)) if each not in value)
    return "".join(orphans) + body + _remark(statement.comment, comment) + end


def _remark(existing: str, comment: str) -> str:
    """What to add to a line. A comment ends at a line break, and may hold no control character."""
    words = " ".join("".join(c if c.isprintable() else " " for c in comment).split())
    if not words or existing.endswith((f"# {words}", f"; {words}")):
        return ""
    return f"; {words}" if existing else f"  # {words}"


def _replace(found: list[Statement], old: Statement, new: str) -> str:
    return "".join(new if statement is old else statement.text for statement in found)


def _add(found: list[Statement], keys: Keys, value: str) -> str:
    table = keys[:-1]
    siblings = [
        at
        for at, each in enumerate(found)
        if (each.key or each.is_header)
        and each.keys[: len(table)] == table
        and len(each.table) <= len(table)
    ]
    if siblings:
        last = found[siblings[-1]]
        indent = last.text[: len(last.text) - len(last.text.lstrip())]
        name = ".".join(map(key, keys[len(last.table) :]))
        return _insert(found, siblings[-1] + 1, [f"{indent}{name} = {value}"])
    at = _end_of_document(found, keys[:2])
    gap = [""] if at and found[at - 1].text.strip() else []
    return _insert(found, at, [*gap, header(table), f"{key(keys[-1])} = {value}"])


def _end_of_document(found: list[Statement], document: Keys) -> int:
    """Past a document's last table, with the commented-out settings that trail it."""
    own = [at for at, each in enumerate(found) if each.keys[:2] == document]
    if not own:
        return len(found)
    end = next((at for at in range(own[-1] + 1, len(found)) if found[at].is_header), len(found))
    at = end
    while end < len(found) and found[at - 1].text.lstrip().startswith("#"):
        at -= 1  # These lines introduce the next table.
    while not found[at - 1].text.strip():
        at -= 1
    return at


def _insert(found: list[Statement], at: int, lines: list[str]) -> str:
    texts = [statement.text for statement in found]
    newline = "\r\n" if texts and texts[0].endswith("\r\n") else "\n"
    if at and not texts[at - 1].endswith("\n"):
        texts[at - 1] += newline
    return "".join([*texts[:at], *(line + newline for line in lines), *texts[at:]])
