"""Sharpness and size of our images beside the peer's."""

import io
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms
from skimage.metrics import structural_similarity


def compare(project: Path, count: int) -> Iterator[str]:
    """Each is judged against a full decode reduced by Lanczos, in its own colour space."""
    catalogue = json.loads((project / "site/catalogue.json").read_bytes())
    pages = [page for document in catalogue["documents"] for page in document["pages"]]
    gaps, ratios = defaultdict(list), defaultdict(list)
    for page in pages[:count]:
        with Image.open(project / "raw" / page["source"]) as scan:
            stored, in_srgb = scan.convert("L"), _in_srgb(scan).convert("L")
        upright = in_srgb.rotate(-page["turn"], expand=True)
        for size, image in page["images"].items():
            ours = project / "site" / image["path"]
            theirs = project / "script" / f"{Path(page['source']).stem}.{size}.jpg"
            gaps[size].append(_ssim(ours, upright) - _ssim(theirs, stored))
            ratios[size].append(ours.stat().st_size / theirs.stat().st_size)
    for size in gaps:
        yield (
            f"  {size}: SSIM less the peer's: mean {np.mean(gaps[size]):+.4f}, "
            f"worst {min(gaps[size]):+.4f}; bytes: mean {np.mean(ratios[size]):.2f}×, "
            f"worst {max(ratios[size]):.2f}×"
        )


def _in_srgb(scan: Image.Image) -> Image.Image:
    if profile := scan.info.get("icc_profile"):
        return ImageCms.profileToProfile(scan, io.BytesIO(profile), ImageCms.createProfile("sRGB"))
    return scan


def _ssim(path: Path, full: Image.Image) -> float:
    with Image.open(path) as image:
        reference = full.resize(image.size, Image.Resampling.LANCZOS)
        return structural_similarity(np.asarray(image.convert("L")), np.asarray(reference))
