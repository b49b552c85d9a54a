"""A decoded page under its treatment, at the large size or in full. Runs on a worker."""

from dataclasses import dataclass
from functools import cached_property, partial

from ingest.affine import UNDO_TURN, Affine, Box
from ingest.decode.decoding import decode
from ingest.decode.picture import Picture
from ingest.derivatives import shaping
from ingest.derivatives.planes import Planes
from ingest.derivatives.treatment import Measured, Treatment
from ingest.workers.page_task import DecodedPage
from orientation.resampling import Pixels, grey_of, size_of
from orientation.turning import turned


@dataclass(frozen=True)
class TreatedPage:
    """A `part` is one of the treatments that `measured` gives: the whole page, or a half."""

    page: DecodedPage
    asked: Treatment

    def measured(self, *, find_blanks: bool) -> Measured:
        asked = self.asked
        if not (asked.needs_measuring or find_blanks):
            return Measured([(asked, False)])
        from ingest.derivatives.measuring import measured

        grey = turned(~self.page.grey if asked.invert else self.page.grey, asked.turn)
        return measured(self._upright[0], grey, asked, self.page.reader.writing, find_blanks)

    def canvas(self, part: Treatment) -> Box:
        return shaping.canvas_of(size_of(self._upright[0]), part)

    def large(self, part: Treatment, side: int) -> tuple[Planes, Affine]:
        """With the map from its pixels to the scan's."""
        picture = self.page.picture
        if part.is_only_a_turn and max(size_of(picture.pixels)) <= side:
            planes = Planes.of(picture.pixels, part.turn, self.page.luma)
            to_page = Affine.scaling(*planes.size).inverse()
            return planes, to_page.then(UNDO_TURN[part.turn]).then(picture.to_scan)
        (upright, to_scan), luma = self._upright, self.page.luma
        is_short = part.crop and max(shaping.extent(size_of(upright), self.canvas(part))) < side
        if is_short and self._full is not picture:
            upright, luma = self._upright_in_full, grey_of(self._full.pixels)
        lightness, to_page = shaping.shaped(shaping.facing(luma, part), part, side)
        planes = Planes.of(lightness)
        if upright.ndim == 3:
            planes = planes.coloured(partial(shaping.colours, upright, part))
        return planes, to_page.then(to_scan)

    def in_full(self, part: Treatment) -> Planes:
        if part.is_only_a_turn:
            return Planes.of(self._full.pixels, part.turn)
        return Planes.of(shaping.shaped(self._upright_in_full, part, None)[0])

    @cached_property
    def _full(self) -> Picture:
        picture = self.page.picture
        is_full = size_of(picture.pixels) == picture.full_size
        return picture if is_full else decode(self.page.page, None)

    @cached_property
    def _upright(self) -> tuple[Pixels, Affine]:
        return shaping.upright(self.page.picture, self.asked)

    @cached_property
    def _upright_in_full(self) -> Pixels:
        if self._full is self.page.picture:
            return self._upright[0]
        return shaping.upright(self._full, self.asked)[0]
