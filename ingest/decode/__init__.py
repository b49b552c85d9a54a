"""From a scan's bytes to its pixels, with one module for each format."""
