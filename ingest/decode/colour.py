"""Converts colour profiles to sRGB."""

import io
from collections.abc import Callable
from functools import lru_cache, partial

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

from orientation.resampling import Pixels

_SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
_SPACES = {"L": "GRAY", "RGB": "RGB ", "CMYK": "CMYK"}

_RAMP = np.arange(256, dtype=np.uint8)
_STEPS = np.linspace(0, 255, 16, dtype=np.uint8)
_CUBE = np.stack(np.meshgrid(_STEPS, _STEPS, _STEPS), axis=-1).reshape(64, 64, 3)
_ROWS_IN_CACHE = 32


def to_srgb(pixels: Pixels, profile: bytes | None) -> Pixels:
    """Grey or RGB pixels in sRGB's terms. A damaged or unsuited profile is ignored."""
    convert = _converter(profile, "L" if pixels.ndim == 2 else "RGB") if profile else None
    return convert(pixels) if convert else pixels


def in_rgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """The profile is applied only to CMYK, for which `to_srgb` would come too late."""
    transform = _transform(profile, "CMYK") if profile and image.mode == "CMYK" else None
    return transform.apply(image) if transform else image.convert("RGB")


@lru_cache(maxsize=8)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if source.profile.xcolor_space != _SPACES[mode]:
            return None
        return ImageCms.buildTransform(source, _SRGB, mode, "RGB")
    except (OSError, ImageCms.PyCMSError):
        return None


@lru_cache(maxsize=8)
def _converter(profile: bytes, mode: str) -> Callable[[Pixels], Pixels] | None:
    """Little CMS takes longer than the rest of a page, so take a quicker way if it agrees."""
    transform = _transform(profile, mode)
    if transform is None:
        return None

    def exact(pixels: Pixels) -> Pixels:
        return np.asarray(transform.apply(Image.fromarray(pixels)))

    if mode == "L":
        tones = exact(_RAMP[None])[0, :, 1].copy()
        return lambda pixels: np.asarray(cv2.LUT(pixels, tones), np.uint8)
    errors = partial(cv2.absdiff, exact(_CUBE))
    if errors(_CUBE).max() <= 1:
        return None
    colorants = _colorants(ImageCms.ImageCmsProfile(io.BytesIO(profile)))
    if colorants is not None:
        greys = exact(np.dstack([_RAMP] * 3))[0, :, 1]
        quick = partial(_by_matrix, _light(greys), np.linalg.solve(_srgb_colorants(), colorants))
        # Rounding shows only in a channel that is nearly empty beside a full one.
        if errors(quick(_CUBE)).mean() <= 0.5 and np.percentile(errors(quick(_CUBE)), 99) <= 6:
            return quick
    return exact


def _colorants(profile: ImageCms.ImageCmsProfile) -> NDArray[np.float64] | None:
    core = profile.profile
    found = [c[0] for c in (core.red_colorant, core.green_colorant, core.blue_colorant) if c]
    return np.array(found).T if len(found) == 3 else None


def _srgb_colorants() -> NDArray[np.float64]:
    colorants = _colorants(_SRGB)
    assert colorants is not None
    return colorants


def _light(tones: Pixels) -> NDArray[np.uint16]:
    """sRGB's tone curve undone: linear light in 16 bits."""
    share = tones / 255
    light = np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4)
    return np.round(light * 65535).astype(np.uint16)


@lru_cache(maxsize=1)
def _tones_by_light() -> Pixels:
    levels = _light(_RAMP).astype(float)
    return np.searchsorted((levels[1:] + levels[:-1]) / 2, np.arange(65536)).astype(np.uint8)


def _by_matrix(light: NDArray[np.uint16], matrix: NDArray[np.floating], pixels: Pixels) -> Pixels:
    result = np.empty_like(pixels)
    for top in range(0, len(pixels), _ROWS_IN_CACHE):
        rows = slice(top, top + _ROWS_IN_CACHE)
        mixed = cv2.transform(cv2.LUT(pixels[rows], light), matrix)
        cv2.LUT(mixed, _tones_by_light(), dst=result[rows])
    return result
