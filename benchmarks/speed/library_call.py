"""Prints the mean ms of `orientation.detect` on some files, once Pillow has decoded them."""

import statistics
import sys
import time

from PIL import Image

import orientation

if __name__ == "__main__":
    orientation.detect(Image.effect_noise((99, 99), 30))  # The first call loads the model.
    taken = []
    for scan in sys.argv[1:]:
        with Image.open(scan) as image:
            image.load()
            start = time.perf_counter()
            orientation.detect(image)
            taken.append(time.perf_counter() - start)
    print(1000 * statistics.mean(taken))
