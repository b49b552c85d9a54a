"""Adds a known tilt to each page, and sees whether it is recovered."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np
from jdeskew.estimator import get_angle

from benchmarks.geometry.compose import photographed, tilted
from benchmarks.geometry.corpus import Page
from orientation.geometry.skew import measure_skew
from orientation.geometry.strokes import Grey

METHODS: dict[str, Callable[[Grey, int], float]] = {
    "ours": lambda grey, _limit: measure_skew(grey),
    # jdeskew is told how far to search.
    "jdeskew": lambda grey, limit: get_angle(grey, angle_max=limit),
}


def report(pages: list[Page]) -> Iterator[str]:
    rng = np.random.default_rng(7)
    own, narrow, wide, seconds = (defaultdict(list) for _ in range(4))
    for page in pages:
        grey = page.grey()
        fill = int(rng.choice([0, 255, np.median(grey)]))
        small, large = rng.uniform(-15, 15), rng.uniform(15, 35) * rng.choice([-1, 1])
        frames = [photographed(tilted(grey, tilt, fill), rng) for tilt in (0, small, large)]
        for name, measure in METHODS.items():
            started = time.process_time()
            level, leaning = measure(frames[0], 20), measure(frames[1], 20)
            seconds[name].append((time.process_time() - started) / 2)
            own[name].append(level)
            narrow[name].append(leaning - small)
            wide[name].append(measure(frames[2], 40) - large)

    printed = np.array([page.kind in ("print", "typescript") for page in pages])
    yield f"Tilt: {printed.sum()} printed or typed pages, {(~printed).sum()} handwritten or mixed"
    yield f"{'':24}median print  median hand  within 0.5°  15-35° within 1°  CPU ms"
    for less_own, title in (True, "less own tilt"), (False, "taken as level"):
        for name in METHODS:
            near, far = (
                np.abs(np.array(errors[name]) - less_own * np.array(own[name]))
                for errors in (narrow, wide)
            )
            yield (
                f"  {name:8}{title:14}{np.median(near[printed]):11.3f}°"
                f"{np.median(near[~printed]):12.3f}°{np.mean(near <= 0.5):13.1%}"
                f"{np.mean(far <= 1):18.1%}{1000 * np.mean(seconds[name]):8.1f}"
            )
    apart = np.abs(np.subtract(own["ours"], own["jdeskew"]))
    yield (
        f"  On the pages as they are, the two differ by a median {np.median(apart[printed]):.2f}°"
        f" on print and {np.median(apart[~printed]):.2f}° on handwriting"
    )
