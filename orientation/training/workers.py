"""One single-threaded process on each core."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import cv2


def workers() -> ProcessPoolExecutor:
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(None, context, cv2.setNumThreads, (1,))
