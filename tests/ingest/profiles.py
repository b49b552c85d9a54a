"""Writes small ICC profiles."""

import struct

import numpy as np

D50 = (0.9642, 1.0, 0.8249)
ADOBE_RGB = {
    b"rXYZ": (0.60974, 0.31111, 0.01947),
    b"gXYZ": (0.20528, 0.62567, 0.06087),
    b"bXYZ": (0.14919, 0.06322, 0.74457),
}


def adobe_rgb():
    tags = {name: b"XYZ \0\0\0\0" + _fixed(value) for name, value in ADOBE_RGB.items()}
    tags |= dict.fromkeys((b"rTRC", b"gTRC", b"bTRC"), _gamma(2.2))
    return _profile(b"mntr", b"RGB ", b"XYZ ", tags)


def linear_grey():
    return _profile(b"mntr", b"GRAY", b"XYZ ", {b"kTRC": _gamma(1)})


def press_with_red_cyan():
    """A CMYK profile that no plain conversion agrees with: its first ink prints red."""
    lab = np.zeros((2, 2, 2, 2, 3), np.uint8)
    lab[0], lab[1], lab[..., 1, :] = (255, 128, 128), (138, 208, 197), (0, 128, 128)
    ramp, identity = bytes(range(256)), _fixed(np.eye(3).ravel())
    table = b"mft1\0\0\0\0\4\3\2\0" + identity + ramp * 4 + lab.tobytes() + ramp * 3
    return _profile(b"scnr", b"CMYK", b"Lab ", {b"A2B0": table})


def _fixed(values):
    return b"".join(struct.pack(">i", round(value * 65536)) for value in values)


def _gamma(value):
    return b"curv\0\0\0\0" + struct.pack(">IHH", 1, round(value * 256), 0)


def _profile(kind, space, connection, tags):
    tags = {b"wtpt": b"XYZ \0\0\0\0" + _fixed(D50), **tags}
    table, at = struct.pack(">I", len(tags)), 132 + 12 * len(tags)
    for name, body in tags.items():
        table += name + struct.pack(">II", at, len(body))
        at += len(body)
    head = struct.pack(">I4xI4s4s4s12x4s28x", at, 0x02100000, kind, space, connection, b"acsp")
    return (head + _fixed(D50)).ljust(128, b"\0") + table + b"".join(tags.values())
