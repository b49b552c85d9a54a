"""Puts an image file's compressed pixels into a PDF as they are."""

import struct

from site_build.pdf.objects import Objects

_PNG = b"\x89PNG\r\n\x1a\n"
_FRAMES, _SCAN = (0xC0, 0xC1, 0xC2), 0xDA
_PROFILE = b"ICC_PROFILE\0"
_SPACES = {1: ("/DeviceGray", b"GRAY"), 3: ("/DeviceRGB", b"RGB ")}
"""By the number of channels: the space's name in PDF, and in a colour profile."""


class Images:
    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._profile, self._profile_reference = b"", ""

    def add(self, data: bytes) -> tuple[str, tuple[int, int]]:
        """The image's reference, and its width and height in pixels."""
        size, entries, stream = _bitonal(data) if data.startswith(_PNG) else self._jpeg(data)
        common = f"/Type /XObject /Subtype /Image /Width {size[0]} /Height {size[1]}"
        return self._objects.add(f"{common} {entries}", stream), size

    def _jpeg(self, data: bytes) -> tuple[tuple[int, int], str, bytes]:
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
        return (width, height), f"/ColorSpace {space} /BitsPerComponent 8 /Filter /DCTDecode", data

    def _shared(self, profile: bytes, channels: int) -> str:
        """Neighbouring pages come from one scanner, whose profile may be larger than they are."""
        if profile != self._profile:
            self._profile = profile
            self._profile_reference = self._objects.add_deflated(profile, f"/N {channels}")
        return self._profile_reference


def _bitonal(png: bytes) -> tuple[tuple[int, int], str, bytes]:
    width, height, *kind = struct.unpack_from(">II5B", png, 16)
    if kind != [1, 0, 0, 0, 0]:
        raise ValueError("a page's PNG must be of one bit a pixel, and not interlaced")
    at, parts = len(_PNG), []
    while at < len(png):
        length, name = struct.unpack_from(">I4s", png, at)
        parts += [png[at + 8 : at + 8 + length]] if name == b"IDAT" else []
        at += length + 12
    entries = (
        "/ColorSpace /DeviceGray /BitsPerComponent 1 /Filter /FlateDecode "
        f"/DecodeParms <</Predictor 15 /BitsPerComponent 1 /Columns {width}>>"
    )
    return (width, height), entries, b"".join(parts)
