"""Puts an image file's compressed pixels into a PDF as they are."""

import struct
from dataclasses import dataclass

from site_build.pdf.objects import Objects

_FRAMES, _SCAN = (0xC0, 0xC1, 0xC2), 0xDA
_PROFILE = b"ICC_PROFILE\0"
_BITONAL = "/ColorSpace /DeviceGray /BitsPerComponent 1 /Filter /FlateDecode"
_SPACES = {1: ("/DeviceGray", b"GRAY"), 3: ("/DeviceRGB", b"RGB ")}
"""By the number of channels: the space's name in PDF, and in a colour profile."""


@dataclass(frozen=True, slots=True)
class Bitonal:
    size: tuple[int, int]
    rows: bytes
    """Deflated. Each begins on a byte, and a set bit is white."""


class Images:
    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._profile, self._profile_reference = b"", ""
        self.places: list[tuple[int, int]] = []

    def add(self, image: bytes | Bitonal) -> tuple[str, tuple[int, int]]:
        """The image's reference, and its width and height in pixels."""
        if isinstance(image, Bitonal):
            size, entries, stream = image.size, _BITONAL, image.rows
        else:
            (size, entries), stream = self._jpeg(image), image
        common = f"/Type /XObject /Subtype /Image /Width {size[0]} /Height {size[1]}"
        reference = self._objects.add(f"{common} {entries}", stream)
        self.places.append((self._objects.last_stream, len(stream)))
        return reference, size

    def _jpeg(self, data: bytes) -> tuple[tuple[int, int], str]:
        at, profile, (bits, height, width, channels) = 2, b"", (0, 0, 0, 0)
        while at + 4 < len(data) and (marker := data[at + 1]) != _SCAN:
            body = data[at + 4 : (at := at + 2 + int.from_bytes(data[at + 2 : at + 4]))]
            if marker in _FRAMES:
                bits, height, width, channels = struct.unpack_from(">BHHB", body)
            elif body.startswith(_PROFILE):
                profile += body[len(_PROFILE) + 2 :]
        if bits != 8 or channels not in _SPACES:
            raise ValueError("a page's image must be a grey or colour JPEG of 8 bits")
        space, in_profile = _SPACES[channels]
        if profile[16:20] == in_profile:
            space = f"[/ICCBased {self._shared(profile, channels)}]"
        return (width, height), f"/ColorSpace {space} /BitsPerComponent 8 /Filter /DCTDecode"

    def _shared(self, profile: bytes, channels: int) -> str:
        """Neighbouring pages come from one scanner, whose profile may be larger than they are."""
        if profile != self._profile:
            self._profile = profile
            self._profile_reference = self._objects.add_deflated(profile, f"/N {channels}")
        return self._profile_reference
