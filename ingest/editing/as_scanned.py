"""A page at any turn, made from its derivatives."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from ingest.derivatives.comments import comment_in, origin
from ingest.errors import IngestError
from ingest.project import Project
from ingest.report.html.leaves import Leaf
from orientation.turning import turned


@dataclass(frozen=True, slots=True)
class AsScanned:
    image: Image.Image
    """At turn 0, from which a pin counts: as a viewer shows the scan, but after any mirroring."""
    made_from: tuple[str, int]
    """The scan's content hash, and the page's index in it."""

    def jpeg(self, turn: int = 0) -> bytes:
        encoded = io.BytesIO()
        Image.fromarray(turned(np.asarray(self.image), turn)).save(encoded, "JPEG", quality=88)
        return encoded.getvalue()


def as_scanned(project: Project, leaf: Leaf, size: str) -> AsScanned:
    """The turn to take back is read from the file itself, which a rebuild may just have remade."""
    images, origins = [], set()
    for part in leaf.parts:
        path = project.out / part.images[size] if part.images else project.report / part.preview
        data = path.read_bytes() if path.is_file() else b""
        if not (comment := comment_in(data)):
            raise IngestError(f"{path} is missing or damaged. Run `ingest build`.")
        origins.add(origin(comment))
        images.append(Image.open(io.BytesIO(data)))
    if len(origins) > 1:
        raise IngestError(f"{leaf.page.source} is being rebuilt. Try again in a moment.")
    [(digest, index, turn)] = origins
    pixels = turned(np.asarray(_side_by_side(images)), -turn)
    return AsScanned(Image.fromarray(pixels), (digest, index))


def _side_by_side(halves: Sequence[Image.Image]) -> Image.Image:
    if len(halves) == 1:
        return halves[0]
    height = max(half.height for half in halves)
    left, right = (half.resize((half.width * height // half.height, height)) for half in halves)
    spread = Image.new("RGB", (left.width + right.width, height))
    spread.paste(left)
    spread.paste(right, (left.width, 0))
    return spread
