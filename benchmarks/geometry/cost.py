"""Times cold builds of full-size frames with `crop` and without, in turns."""

import io
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps

COPIES, ROUNDS = 3, 3


def report(frames: Path) -> Iterator[str]:
    yield "CPU time of a cold build with crop, over that without"
    for border in 0, 0.1:
        with TemporaryDirectory() as folder:
            for scan in frames.glob("*.jpg"):
                data = _on_film(scan, border) if border else scan.read_bytes()
                for copy in range(COPIES):  # Identical files would share their work.
                    Path(folder, f"{copy}-{scan.name}").write_bytes(data + b"\xff\xd9" * copy)
            ratios = [_seconds(folder, "true") / _seconds(folder, "false") for _ in range(ROUNDS)]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        yield f"  with a border of {border:4.0%}: median {statistics.median(ratios):.2f}, {spread}"


def _on_film(scan: Path, border: float) -> bytes:
    with Image.open(scan) as image:
        framed = ImageOps.expand(image, round(border * max(image.size)), "#101010")
    framed.save(data := io.BytesIO(), "JPEG", quality=90)
    return data.getvalue()


def _seconds(raw: str, crop: str) -> float:
    with TemporaryDirectory() as project:
        Path(project, "editorial.toml").write_text(f"build.crop = {crop}", encoding="utf-8")
        before = sum(os.times()[2:4])
        command = [sys.executable, "-m", "ingest", "build", project, "--raw", raw, "--jobs", "1"]
        subprocess.run(command, check=True, capture_output=True)
        return sum(os.times()[2:4]) - before
