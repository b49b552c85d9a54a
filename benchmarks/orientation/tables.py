"""Markdown, so that the figures can go into the model card as they are."""

from collections.abc import Iterable, Sequence


def share(marks: Iterable[object]) -> str:
    flags = list(map(bool, marks))
    if not any(flags):
        return f"0 of {len(flags)}"
    part = sum(flags) / len(flags)
    return f"{sum(flags)} of {len(flags)} ({part:.{1 + (part < 0.01)}%})"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
