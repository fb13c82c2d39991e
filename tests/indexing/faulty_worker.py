"""A worker that goes wrong on files named for it, until the file that ATTEMPTS names is deleted."""

import os
import time

from desktop_search import readers
from desktop_search.indexing.worker import handle
from desktop_search.segments.builder import SegmentBuilder

__all__ = ["handle"]
_read, _finish = readers.read, SegmentBuilder.finish


def _faulty_read(name, stream, *, on_slow, **options):
    if name.startswith(("hang", "crash", "swell", "raise")) and os.path.exists(os.environ["ATTEMPTS"]):
        with open(os.environ["ATTEMPTS"], "a") as attempts:
            attempts.write(name + "\n")
        if "unannounced" not in name:
            on_slow()
        if name.startswith("crash"):
            os._exit(9)
        if name.startswith("raise"):
            raise ValueError(stream.read())
        _ballast = b"x" * (300 << 20 if name.startswith("swell") else 0)
        time.sleep(600)
    return _read(name, stream, on_slow=on_slow, **options)


def _faulty_finish(builder):
    """No file is being read by now, so none is the suspect."""
    if b"poison" in builder._terms.keys():  # noqa: SIM118
        raise OverflowError
    return _finish(builder)


readers.read, SegmentBuilder.finish = _faulty_read, _faulty_finish
