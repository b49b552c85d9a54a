"""Faults planted in real collections, and how many of them `ingest check` finds."""
