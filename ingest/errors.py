"""The errors that end a command with a message, and the exit statuses."""

import errno
from enum import IntEnum
from pathlib import Path


class Status(IntEnum):
    DONE = 0
    FAILURES = 1
    USAGE = 2
    REVIEW = 3
    INTERRUPTED = 130


class IngestError(Exception):
    """The command cannot go on. The message names the file, the cause and the remedy."""


CUT_SHORT = "the file is cut short"
PART_MISSING = "the file is damaged: part of the picture is missing"


class ScanError(Exception):
    """One scan cannot be read. The message is the cause, in an editor's words."""


class WouldMislead(ScanError):
    """Any picture of this file, even an earlier one, has holes or may show what a viewer hides."""


class MayPass(ScanError):
    """The cause is not in the file's content, so the same file may be read another time."""


def cannot_write(error: OSError, folder: Path, command: str = "build") -> IngestError:
    remedy = "Make room" if error.errno in (errno.ENOSPC, errno.EFBIG) else "Mend that"
    return IngestError(
        f"{error.filename or folder}: {error.strerror or error}. "
        f"{remedy} and {command} again; finished work is kept."
    )
