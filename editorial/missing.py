"""Makes sure that a withheld picture which has left its place does not turn up on the site."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from editorial.claims import WITHHOLDING, kind_of
from editorial.errors import refusal
from editorial.findings import Findings
from editorial.lock import ACCEPT, Lock, Row

_SOURCES_SHOWN = 3


def check_missing(
    lock: Lock,
    documents: Collection[str],
    changed: Sequence[Findings],
    *,
    accept: bool,
) -> dict[str, list[Row]]:
    """The pictures to go on looking for, by document.

    One that has just gone may have been scanned anew, so any page that is new to the site could be
    it. In later builds only a page that looks like it is suspected.
    """
    missing = [(found.document.id, row) for found in changed for row in found.missing]
    checked = {found.document.id for found in changed}
    missing += _unchecked(lock, documents, checked)
    superseded = [(found.document.id, row) for found in changed for row in found.superseded]
    if not (missing or superseded):
        return {}
    arrivals = {source: look for found in changed for source, look in found.arrivals().items()}
    by_content = {content: source for source, (content, _) in arrivals.items()}
    # One of these has only moved to where another claim withholds it.
    withheld = {content for found in changed for content in found.withheld_contents()}
    lost = [(name, row) for name, row in missing if (row.digest, row.page) not in withheld]
    lost += ((name, row) for name, row in superseded if (row.digest, row.page) in by_content)
    sources, alike = list(arrivals), {}
    if lost and arrivals:
        likenesses = [row.likeness for _, row in lost], [look for _, look in arrivals.values()]
        alike = {
            own: sources[at] for own, at in changed[0].pictures.lookalikes(*likenesses).items()
        }

    wanted, certain, doubtful = defaultdict(list), [], []
    for name, row in lost:
        story = f'"{name}": `{row.labels[0]}` withheld {row}, which'
        if twin := by_content.get((row.digest, row.page)) or alike.get(row.likeness):
            certain.append(f"{story} is now {twin}")
        elif arrivals and row.state != "gone":
            doubtful.append(f"{story} is gone or changed, and might now be {_some(sources)}")
        else:
            wanted[name].append(row._replace(state="gone"))
    if (certain or doubtful) and not accept:
        raise refusal(
            f"{lock.path}: a withheld picture may be about to be published.",
            [*certain, *doubtful],
            f"Move it back, or exclude it where it is. If all is as it should be, run {ACCEPT}.",
        )
    return {name: wanted[name] for name, _ in missing}


def _unchecked(
    lock: Lock, documents: Collection[str], checked: Collection[str]
) -> Iterator[tuple[str, Row]]:
    """What went missing earlier, and what was withheld of the documents that are gone."""
    for name, text in lock.sections.items():
        if name not in documents:
            for row in lock.rows(name):
                labels = [label for label in row.labels if kind_of(label) in WITHHOLDING]
                yield from ((name, row._replace(labels=(label,))) for label in labels[:1])
        elif name not in checked and '"gone"' in text:
            yield from ((name, row) for row in lock.rows(name) if row.state == "gone")


def _some(sources: Sequence[str]) -> str:
    shown = sources[:_SOURCES_SHOWN]
    more = len(sources) - len(shown)
    return ", ".join(shown) + (f" or one of {more:,} more new pages" if more else "")
