"""Runs jobs on other processes, here or on a cluster."""
