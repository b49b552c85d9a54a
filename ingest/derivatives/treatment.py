"""What is done to a page's pixels, and how they are encoded. Standard library only.

A derivative's cache key and its JPEG comment are both spelt from these two records, field by field.
"""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Literal

from ingest.affine import Box
from orientation.reading import Turn
from site_build.catalogue import Half

if TYPE_CHECKING:
    import editorial

REVISION = 2
"""Raise it when the same pixels and settings would be encoded differently."""

GEOMETRY_REVISION = 4
"""Raise it when tilts, gutters, crops or blank pages would be found differently."""

STRAIGHTENING_REVISION = 2
"""Raise it when the same tilt would be taken out differently. Level pages are not made again."""

REVISIONS = f"encoding={REVISION} geometry={GEOMETRY_REVISION}.{STRAIGHTENING_REVISION}"

Span = tuple[float, float]
"""From where to where across the upright page, in widths."""


@dataclass(frozen=True, slots=True)
class Treatment:
    """In the order of applying. `measuring.measured` replaces what a worker has yet to find."""

    mirror: bool = False
    invert: bool = False
    turn: Turn = 0
    half: Half | None = None
    cut: Span | float | Literal["find"] | None = None
    """The gutter's place as an editor pinned it or, once measured, the span of the `half`."""
    slant: float = 0
    """How much further right the cut lies at the foot of the page than at its head, in widths."""
    skew: float | Literal["find"] = 0
    """The tilt to take out, in degrees."""
    crop: Box | Literal["find"] | None = None
    """What to keep, in fractions of the upright page once that is levelled about its middle."""

    @classmethod
    def asked(cls, document: "editorial.Document", page: "editorial.Page") -> "Treatment":
        """A page's own entry holds whatever its document asks for. Its turn is settled later."""
        return cls(
            mirror=page.mirror,
            invert=page.invert,
            cut="find" if document.split and page.cut is None else page.cut or None,
            skew="find" if document.deskew and page.skew is None else page.skew or 0,
            crop="find" if document.crop and page.crop is None else page.crop or None,
        )

    @property
    def needs_measuring(self) -> bool:
        return bool(self.cut) or "find" in (self.skew, self.crop)

    @property
    def is_only_a_turn(self) -> bool:
        return self == Treatment(turn=self.turn)

    def __str__(self) -> str:
        """The turn, and whatever else is not at its default."""
        others = (
            f"{each.name}={spelt(getattr(self, each.name))}"
            for each in fields(self)
            if each.name != "turn" and getattr(self, each.name) != each.default
        )
        return " ".join([f"turn={self.turn}", *others])


@dataclass(frozen=True, slots=True)
class Measured:
    parts: list[tuple[Treatment, bool]]
    """The treatment of the page, or of each half from the left, and whether that is blank."""
    cut_doubt: str = ""
    crop_doubt: str = ""
    gutter: float | None = None


@dataclass(frozen=True, slots=True)
class Recipe:
    sizes: dict[str, int]
    """Long sides by name, from the largest down."""
    quality: int
    decode_side: int
    tiles: bool
    drop_blank: bool
    """With `tiles`, it decides which images there are, and changes none of them."""

    def __str__(self) -> str:
        return " ".join(f"{each.name}={spelt(getattr(self, each.name))}" for each in fields(self))

    def comment(self, scan: str, index: int, decoding: int, treatment: Treatment) -> str:
        """`scan` is the file's hash, and `decoding` the revision of the page's `Picture`."""
        recipe = f"v{decoding}.1/{self.decode_side}/{spelt(self.sizes)}/q{self.quality}"
        turn, *others = str(treatment).split()
        words = f"archive-ingest scan={scan} page={index + 1} {turn} recipe={recipe}"
        if treatment.skew:
            others.append(f"straightening={STRAIGHTENING_REVISION}")
        return " ".join([words, *others])


def spelt(value: object) -> str:
    """Without spaces, so that a key can be split into its parts again."""
    match value:
        case float():
            return f"{value:g}"
        case tuple():
            return "-".join(map(spelt, value))
        case dict():
            return ",".join(map(spelt, value.values()))
    return str(value).lower()
