"""Writes JPEG data with the faults that scanners, phones and editors leave in it."""

import io
import re

from tests.ingest.archives import page


def jpeg_of(image=None, **options):
    data = io.BytesIO()
    (image or page()).save(data, "JPEG", **options)
    return data.getvalue()


def segment(marker, body, length=None):
    return bytes([0xFF, marker]) + (length or len(body) + 2).to_bytes(2) + body


def with_segment(data, added):
    return data[:20] + added + data[20:]


def from_a_feeder(data, placeholder=0xFFFF, counted=True):
    """With the height, if `counted`, in a marker after the pixels."""
    at = data.index(b"\xff\xc0") + 5
    count = segment(0xDC, data[at : at + 2]) if counted else b""
    return data[:at] + placeholder.to_bytes(2) + data[at + 2 : -2] + count + data[-2:]


def _with_wrong_scan_parameters(data):
    at = data.index(b"\0\x3f\0", data.index(b"\xff\xda"))
    return data[:at] + bytes(3) + data[at + 3 :]


def _with_bytes_before_a_restart(data):
    at = re.search(rb"\xff\xd1", data).start()
    return data[:at] + b"\1" * 20 + data[at:]


HARMLESS = {
    "stray bytes": lambda data: data.replace(b"\xff\xc0", b"\1\2\3\xff\xc0", 1),
    "JFIF version": lambda data: data.replace(b"JFIF\0\1", b"JFIF\0\2", 1),
    "scan parameters": _with_wrong_scan_parameters,
    "before a restart": _with_bytes_before_a_restart,
}
"""Each makes libjpeg warn of data that has restart markers, and costs no pixels."""
