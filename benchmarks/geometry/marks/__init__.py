"""Trains the network that finds marks on nearly empty leaves."""
