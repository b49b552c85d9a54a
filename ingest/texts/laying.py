"""Gives each published page, and each half of a spread, its text and the places of its lines."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from ingest.affine import Affine
from ingest.derivatives.rendition import Shown
from ingest.document.page import Page, content_key
from ingest.document.plan import DocumentPlan
from ingest.files import fingerprint
from ingest.report.model import Note
from ingest.run import Run
from ingest.texts.carrying import Canvas, carried, overlaps, shared_out, within
from ingest.texts.pieces import Exported, Piece, Pieces
from ingest.texts.sights import OFF_THE_INK, RESCANNED, Guess, Lie, Sight, guess
from ingest.wording import counted, listed
from ingest.workers.job import Job
from ingest.workers.page_task import View
from orientation.reading import Turn
from site_build import catalogue
from site_build.page_text import PageText
from site_build.transcripts.recognised.layout import Layout
from site_build.transcripts.recognised.markup import html_of

INK_REVISION = 1
"""Raise it when `ink.best_fit` would answer differently."""
_INK_SIDE = 1200


@dataclass(frozen=True, slots=True)
class _Laid:
    """A piece of a page whose images were made, with what its recogniser may have seen."""

    page: Page
    piece: Piece
    lie: Lie
    guess: Guess

    @property
    def asked(self) -> tuple[bytes, list[Affine], bool]:
        return self.piece.layout, [each.to_shown for each in self.guess.sights], self.lie.is_rescan

    @property
    def key(self) -> str:
        asked = fingerprint(INK_REVISION, self.asked)
        return f"{content_key(self.page.scan, self.page.index)} {asked}"

    def job(self) -> Job:
        page, step = self.page, "ingest.texts.ink:best_fit"
        return page.jobs.job(page.scan, page.index, step, self.asked, View(_INK_SIDE))

    def sight(self, run: Run) -> Sight | None:
        if self.guess.is_sure or not self.guess.sights:
            return next(iter(self.guess.sights), None)
        place = run.store.get("on the ink", self.key, int)
        return None if place is None or place < 0 else self.guess.sights[place]


class Laying:
    """Of one document. Its pages are taken one by one, since their words take much memory."""

    def __init__(
        self, run: Run, plan: DocumentPlan, made: Mapping[Page, tuple[Turn, Shown]]
    ) -> None:
        """A page that was not `made` shows a stand-in, and so gets no boxes."""
        self._run, self._id = run, plan.id
        self._pieces = pieces = run.store.need("texts", plan.texts, Pieces)
        self._doubts: dict[str, dict[int, None]] = defaultdict(dict)
        self._left_out: dict[str, dict[int, None]] = defaultdict(dict)
        self._unshown = {page.number: None for page in made if pieces.get(page.number)}
        self._laid = {
            page.number: list(_guessed(page, *made[page], pieces[page.number]))
            for page in made
            if any(piece.layout or piece.seen for piece in pieces.get(page.number, ()))
        }
        laid = (each for own in self._laid.values() for each in own)
        unsure = {each.key: each for each in laid if each.guess.sights and not each.guess.is_sure}
        run.work_out("Placing lines", "on the ink", unsure, _Laid.job)

    def page_texts(self, pages: Iterable[catalogue.Page]) -> Iterator[tuple[str, PageText]]:
        """By slug, for those of the `pages` that have one. Halves with equal texts share it."""
        for number, group in groupby(pages, lambda page: page.number):
            halves = list(group)
            self._unshown.pop(number, None)
            for page, text in zip(halves, self._texts(number, halves), strict=True):
                if text.html:
                    yield page.slug, text

    def _texts(self, number: int, halves: Sequence[catalogue.Page]) -> list[PageText]:
        if number not in self._laid:
            html = "".join(piece.html for piece in self._pieces.get(number, ()))
            return [PageText(html)] * len(halves)
        texts = [PageText("")] * len(halves)
        for each in self._laid[number]:
            if sight := each.sight(self._run):
                before = [len(text.lines) for text in texts]
                more = list(self._with_lines(each, sight, halves, before))
            else:
                more = _without_lines(each, halves)
                if not any(text.html for text in more):
                    self._leave_out(each.page, halves)
                elif each.piece.layout:
                    otherwise = RESCANNED if each.lie.is_rescan else OFF_THE_INK
                    self._doubts[each.guess.doubt or otherwise][number] = None
            pairs = zip(texts, more, strict=True)
            texts = [PageText(old.html + new.html, old.lines + new.lines) for old, new in pairs]
        return texts

    def _with_lines(
        self, laid: _Laid, sight: Sight, pages: Sequence[catalogue.Page], before: Sequence[int]
    ) -> Iterator[PageText]:
        """`before` counts the lines that each page has from its other pieces."""
        layout = Layout.unpacked(laid.piece.layout)
        to_shown = Affine.scaling(1 / layout.size[0], 1 / layout.size[1]).then(sight.to_shown)
        canvases = _canvases(to_shown.then(laid.lie.shown.to_scan), pages, laid.lie)
        for blocks, canvas, first in zip(
            shared_out(layout, canvases), canvases, before, strict=True
        ):
            shown = within(blocks, canvas) if _kept_part(laid.page, pages) else blocks
            if shown != blocks:
                self._leave_out(laid.page, pages)
            kept, lines = carried(shown, canvas)
            yield PageText(html_of(kept, first), tuple(lines))

    def _leave_out(self, page: Page, halves: Sequence[catalogue.Page]) -> None:
        self._left_out[_kept_part(page, halves)][page.number] = None

    def notes(self) -> list[Note]:
        """Once `page_texts` has given all the published pages."""
        said = [_said(self._doubts)] if self._doubts else []
        for part, numbers in self._left_out.items():
            said.append(
                f"some text lies outside {part}, and is not published, on {_pages(numbers)}."
            )
        if self._unshown:
            said.append(
                f"text was dropped with a blank scan, on {_pages(self._unshown)}. "
                "If the scan is not blank, name it in `keep`."
            )
        return [Note(self._id, note) for note in said]


def _guessed(page: Page, turn: Turn, shown: Shown, pieces: list[Piece]) -> Iterator[_Laid]:
    is_vertical = page.jobs.reader.writing == "vertical"
    lie = Lie(shown, turn, page.treatment.mirror, is_vertical, page.has_older_text)
    for piece in pieces:
        found = guess(piece, Layout.unpacked(piece.layout), lie) if piece.layout else Guess()
        yield _Laid(page, piece, lie, found)


def _kept_part(page: Page, halves: Sequence[catalogue.Page]) -> str:
    """What the report calls the part of its scan that is published. Empty if that is all of it."""
    if len(halves) == 1 and halves[0].half:
        return "the half that was not dropped as blank"
    return "the crop" if page.treatment.crop else ""


def _without_lines(laid: _Laid, pages: Sequence[catalogue.Page]) -> list[PageText]:
    """The text of an exported half still goes to that half alone, or nowhere if that is gone."""
    text, seen = PageText(laid.piece.html), laid.piece.seen
    if not isinstance(seen, Exported):
        return [text] * len(pages)
    canvases = _canvases(seen.to_scans[0], pages, laid.lie)
    return [text if overlaps(seen.size, canvas) else PageText("") for canvas in canvases]


def _canvases(to_scan: Affine, pages: Sequence[catalogue.Page], lie: Lie) -> list[Canvas]:
    sizes = [(page.images["large"].width, page.images["large"].height) for page in pages]
    carries = [to_scan.then(Affine(*page.transform).inverse()) for page in pages]
    return [Canvas(*each, lie.is_vertical) for each in zip(carries, sizes, strict=True)]


def _pages(numbers: Collection[int]) -> str:
    return f"{counted(len(numbers), 'page')}: {listed(list(numbers))}"


def _said(doubts: dict[str, dict[int, None]]) -> str:
    count = len({number for numbers in doubts.values() for number in numbers})
    causes = "; ".join(f"{cause} ({listed(list(numbers))})" for cause, numbers in doubts.items())
    return (
        f"the text of {counted(count, 'page')} is shown without boxes on the scan: {causes}. "
        "To have boxes, recognise the pages that `ingest export` writes."
    )
