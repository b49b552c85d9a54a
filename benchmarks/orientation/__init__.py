"""Measures the orientation detector beside its peers: `python -m benchmarks.orientation`."""
