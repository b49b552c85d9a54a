"""Refitting the detector to a project."""
