"""The errors that end a command with a message, and the exit statuses."""

from enum import IntEnum


class Status(IntEnum):
    DONE = 0
    FAILURES = 1
    USAGE = 2
    REVIEW = 3
    INTERRUPTED = 130


class IngestError(Exception):
    """The command cannot go on. The message names the file, the cause and the remedy."""

    status = Status.USAGE


class ScanError(Exception):
    """One scan cannot be read. The message is the cause, in an editor's words."""
