"""Makes an edit only if its pages are still as the editor saw them, and takes one back."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass

import editorial
from editorial import Clash, Draft, Edit
from ingest.editing.review import actions, answering
from ingest.editing.review.built import Built
from ingest.editing.review.states import described, in_force, picture_of, seen_document, seen_page
from ingest.errors import IngestError


class ScansChanged(Clash):
    """Scans were replaced, added or taken away, and no build has seen that yet."""


@dataclass(frozen=True, slots=True)
class Made:
    edit: Edit
    document: str
    pictures: dict[str, str]
    """Of each page that it changed, by name."""


def current(built: Built, document: str) -> tuple[Draft, editorial.Document]:
    """As editorial.toml has it now."""
    if document not in built.documents:
        raise Clash(f'"{document}" is no longer on the site.')
    draft = Draft(built.project.editorial, built.archive, document)
    return draft, _in_force(built, draft)


def make(built: Built, action: actions.Request) -> Made:
    if isinstance(action, actions.Accept):
        return Made(_accept(built, action.finding), "", {})
    draft, before = current(built, action.document)
    if isinstance(action, actions.OnPages):
        pages = _as_seen(before, action.pages)
        _check_scans(built, before, pages)
        answering.answer_for_pages(draft, action, pages)
    else:
        if action.seen != seen_document(before):
            raise Clash("This document was changed meanwhile. Look at it, and answer again.")
        _check_scans(built, before, before.pages)
        if isinstance(action, actions.Settle):
            answering.settle(draft, built, action.turn)
        else:
            answering.flip(draft, built, action)
    pairs = zip(before.pages, _in_force(built, draft).pages, strict=True)
    changed = {old.name: picture_of(before, old) for old, new in pairs if old != new}
    edit = draft.save()
    if edit.after == edit.before and not isinstance(action, actions.Pin | actions.Shape):
        raise IngestError(
            "That changed nothing. Either it is so already, or it follows from a line of "
            "editorial.toml that covers other pages too, such as the document's turn."
        )
    return Made(edit, before.id, changed)


def take_back(built: Built, made: Made) -> None:
    if made.pictures:
        _, now = current(built, made.document)
        pages = [p for p in now.pages if made.pictures.get(p.name) == picture_of(now, p)]
        if len(pages) < len(made.pictures):
            raise Clash("That was not undone, because its scans have been replaced or renamed.")
    editorial.undoing(made.edit, built.archive).apply()


def _in_force(built: Built, draft: Draft) -> editorial.Document:
    return in_force(draft.document(), built.leaves[draft.document_id], draft.text)


def _as_seen(
    document: editorial.Document, targets: Sequence[actions.Target]
) -> list[editorial.Page]:
    by_name = {page.name: page for page in document.pages}
    for target in targets:
        if not (page := by_name.get(target.name)):
            raise Clash(f"{target.name} is no longer there, so your change was not saved.")
        if seen_page(document, page) != target.seen:
            raise Clash(
                f"Page {page.number}, or its scan, was changed meanwhile, so your change was not "
                f"saved. It is now {described(page)}. Look at it again."
            )
    return [by_name[target.name] for target in targets]


def _check_scans(
    built: Built, document: editorial.Document, pages: Sequence[editorial.Page]
) -> None:
    """A range would also take in a scan that has been put between its pages."""
    if not built.is_current(document.id, {page.scan for page in pages}, whole=len(pages) > 1):
        raise ScansChanged(
            f'The scans of "{document.id}" have changed, so your change was not saved. '
            "Look at them again when the build has caught up."
        )


def _accept(built: Built, line: str) -> Edit:
    if all(finding.accept != line for finding, _ in built.findings):
        raise Clash("This finding has been dealt with meanwhile, or its scan has changed.")
    [(name, code)] = tomllib.loads(line).items()
    edit = editorial.accepting(built.project.editorial, name, code)
    edit.apply()
    return edit
