"""Turns whatever stopped a reader into a reason."""

import errno
from typing import NoReturn

from desktop_search.records.reasons import Code, Reason


class ReadError(Exception):
    """The error of a reader that knows why it cannot go on."""

    def __init__(self, code: Code, *arguments: int | str) -> None:
        super().__init__(code, *arguments)
        self.reason = Reason(code, arguments)


def fail(error: Exception) -> NoReturn:
    """Opens a member that is known to be damaged, so that the problem is its own."""
    raise error


def reason_for(error: Exception) -> Reason:
    """Libraries quote the file in their messages, so those stay out."""
    if isinstance(error, ReadError):
        return error.reason
    if isinstance(error, MemoryError | RecursionError):
        return Reason(Code.PARSER_LIMIT)
    if isinstance(error, ImportError):
        return Reason(Code.LIBRARY_MISSING, (str(error.name),))
    # Decompressors raise OSError too, with no number. EINVAL is a seek to an offset that the file made up.
    if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
        return Reason(Code.REFUSED, (str(error.strerror),))
    return Reason(Code.PARSER_FAILED, (type(error).__name__,))
