"""Trains the network that tells a document from its surroundings."""
