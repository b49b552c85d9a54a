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
    trials = defaultdict(list)
    for page in pages:
        grey = page.grey()
        fill = int(rng.choice([0, 255, np.median(grey)]))
        added = 0, rng.uniform(-15, 15), rng.uniform(15, 35) * rng.choice([-1, 1])
        whole = [photographed(tilted(grey, tilt, fill), rng) for tilt in added]
        # The tilted scan's own outline gives the added tilt away, so it is also cropped off.
        middle = [_middle(frame, int(min(grey.shape) / 1.4)) for frame in whole]
        for view, frames in ("whole", whole), ("middle", middle):
            for name, measure in METHODS.items():
                started = time.process_time()
                answers = list(map(measure, frames, (20, 20, 40)))
                seconds = (time.process_time() - started) / len(frames)
                trials[view, name].append([*np.subtract(answers, added), seconds])

    printed = np.array([page.kind in ("print", "typescript") for page in pages])
    yield f"Tilt: {printed.sum()} printed or typed pages, {(~printed).sum()} handwritten or mixed"
    yield f"{'':32}median print  median hand  within 0.5°  15-35° within 1°  CPU ms"
    for less_own, title in (True, "less own tilt"), (False, "taken as level"):
        for (view, name), rows in trials.items():
            own, narrow, wide, seconds = np.transpose(rows)
            near, far = np.abs([narrow, wide] - less_own * own)
            yield (
                f"  {title:15}{view:7}{name:8}{np.median(near[printed]):11.3f}°"
                f"{np.median(near[~printed]):12.3f}°{np.mean(near <= 0.5):13.1%}"
                f"{np.mean(far <= 1):18.1%}{1000 * seconds.mean():8.1f}"
            )


def _middle(frame: Grey, side: int) -> Grey:
    top, left = ((length - side) // 2 for length in frame.shape)
    return np.ascontiguousarray(frame[top : top + side, left : left + side])
