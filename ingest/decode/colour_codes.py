"""Makes a profile for a file that names its colours by the codes of ITU-T H.273 instead."""

import struct

import imagecodecs
import numpy as np

Point = tuple[float, float]
"""A chromaticity, x and y."""
Primaries = tuple[Point, Point, Point]

PRIMARIES: dict[int, Primaries] = {
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),  # Rec. 2020
    12: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),  # Display P3
}
LINEAR = 1.0
GAMMAS = {4: 2.2, 5: 2.8, 8: LINEAR, 17: 2.6}
"""Any other tone curve is taken for sRGB's."""

_D65 = (0.3127, 0.3290)
_SRGB: Primaries = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
_DATE = struct.pack(">6H", 2000, 1, 1, 0, 0, 0)
"""In place of the present one, since an exported page holds its profile."""


def profile(
    is_grey: bool,
    white: Point | None = None,
    primaries: Primaries | None = None,
    curve: float | None = None,
) -> bytes | None:
    """What is not given is as in sRGB, which itself needs no profile. `curve` is a gamma."""
    if not (white or primaries or curve):
        return None
    tones = np.linspace(0, 1, 1024)
    in_srgb = np.where(tones <= 0.04045, tones / 12.92, ((tones + 0.055) / 1.055) ** 2.4)
    light = np.round(65535 * (tones**curve if curve else in_srgb)).astype(np.uint16)
    whitepoint = (*(white or _D65), 1.0)
    if is_grey:
        made = imagecodecs.cms_profile("gray", whitepoint=whitepoint, transferfunction=light)
    else:
        corners = [value for point in primaries or _SRGB for value in (*point, 1.0)]
        made = imagecodecs.cms_profile(
            "rgb", whitepoint=whitepoint, primaries=corners, transferfunction=light
        )
    return made[:24] + _DATE + made[24 + len(_DATE) :]
