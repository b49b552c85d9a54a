"""A PDF's text layer, without the words that a reader cannot see."""
