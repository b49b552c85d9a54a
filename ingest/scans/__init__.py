"""Finding scans and decoding them."""
