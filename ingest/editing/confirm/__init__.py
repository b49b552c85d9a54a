"""Asks a vision model about the unsure pages. Nothing else in the project uses the network."""
