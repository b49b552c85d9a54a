"""Measures of an upright page: its tilt, its gutter, and whether it is blank.

Every measure takes a uint8 grey array of shape (height, width), and is pure and deterministic.
"""
