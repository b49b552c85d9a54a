"""Makes sure that a withheld picture which has left its place does not turn up on the site."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from editorial.claims import PUBLISH_FALSE
from editorial.errors import refusal
from editorial.findings import Findings
from editorial.folders import withheld_folders
from editorial.lock import ACCEPT, Lock, Row
from editorial.settings import Editorial

_SOURCES_SHOWN = 3


def check_missing(
    editorial: Editorial,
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
    missing += _unchecked(editorial, lock, documents, checked)
    if not missing:
        return {}
    arrivals = {source: look for found in changed for source, look in found.arrivals().items()}
    by_content = {content: source for source, (content, _) in arrivals.items()}
    withheld = {content for found in changed for content in found.withheld_contents()}

    def lookalikes(row: Row) -> Iterator[str]:
        for source, (_, likeness) in arrivals.items():
            if changed[0].pictures.resemblance(likeness, row.likeness):
                yield source

    wanted, certain, doubtful = defaultdict(list), [], []
    for name, row in missing:
        story = f'"{name}": `{row.labels[0]}` withheld {row}, which'
        if twin := by_content.get((row.digest, row.page)) or next(lookalikes(row), None):
            certain.append(f"{story} is now {twin}")
        elif (row.digest, row.page) in withheld:
            continue  # It has moved to where another claim withholds it.
        elif arrivals and row.state != "gone":
            doubtful.append(f"{story} is gone or changed, and might now be {_some(arrivals)}")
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
    editorial: Editorial, lock: Lock, documents: Collection[str], checked: Collection[str]
) -> Iterator[tuple[str, Row]]:
    """What went missing earlier, and the documents that have left a withheld folder."""
    folders = withheld_folders(editorial, documents) if lock.sections.keys() - documents else ()
    for name, text in lock.sections.items():
        if name not in documents:
            if any(name.startswith(f"{folder}/") or name == folder for folder in folders):
                for row in lock.rows(name):
                    labels = [label for label in row.labels if label.startswith(PUBLISH_FALSE)]
                    yield from ((name, row._replace(labels=(label,))) for label in labels[:1])
        elif name not in checked and '"gone"' in text:
            yield from ((name, row) for row in lock.rows(name) if row.state == "gone")


def _some(sources: Collection[str]) -> str:
    shown = [source for source, _ in zip(sources, range(_SOURCES_SHOWN), strict=False)]
    more = len(sources) - len(shown)
    return ", ".join(shown) + (f" or one of {more:,} more new pages" if more else "")
