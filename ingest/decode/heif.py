"""Decodes the main picture of a HEIC file. The decoder turns and mirrors it as the file says."""

from dataclasses import replace

import numpy as np
import pi_heif

from ingest.decode import colour_codes
from ingest.decode.picture import Decoded, Picture, picture_of, valid_orientation
from ingest.decode.samples import Samples, reduced
from orientation.resampling import Size

pi_heif.options.DECODE_THREADS = 1


def heif_size(data: bytes) -> Size:
    width, height = pi_heif.open_heif(data).size
    return width, height


def open_deep(data: bytes) -> pi_heif.HeifFile:
    """More than 8 bits are moved to the top of 16."""
    return pi_heif.open_heif(data, convert_hdr_to_8bit=False)


def heif_samples(image: pi_heif.HeifFile) -> tuple[Samples, bytes | None]:
    """With their colour profile."""
    samples = Samples.by_channels(np.array(image))
    if image.premultiplied_alpha:
        samples = replace(samples, alpha="premultiplied")
    codes = image.info.get("nclx_profile", {})
    profile = image.info.get("icc_profile") or colour_codes.profile(
        is_grey=samples.model == "L",
        primaries=colour_codes.PRIMARIES.get(codes.get("color_primaries")),
        curve=colour_codes.GAMMAS.get(codes.get("transfer_characteristics")),
    )
    return samples, profile


def decode_heif(data: bytes, long_side: int | None) -> Picture:
    image = pi_heif.open_heif(data)
    samples, profile = heif_samples(image)

    def pixels(size: Size) -> Decoded:
        return reduced(samples, size, profile)

    picture = picture_of(image.size, None, 1, long_side, pixels)
    # Cameras repeat the turn in EXIF, which is all that the decoder lets us know of it.
    turned = valid_orientation(pi_heif.set_orientation({"exif": image.info["exif"]}))
    return picture if turned == 1 else replace(picture, tag=f"orientation {turned}")
