"""Measures straightening, splitting and blank pages on the corpus."""
