"""The stages of a build. `build.py` gives their order."""
