"""Logs of our own faults. They hold frames, and never a file's contents or a query."""

import logging
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

_MOST_FRAMES = 40
_LOG_BYTES = 1 << 20


def frames_of(error: BaseException) -> str:
    """A traceback without the error's message, in which a library may have quoted a file."""
    frames = "".join(traceback.format_tb(error.__traceback__, -_MOST_FRAMES))
    detail = f": {error}" if isinstance(error, ImportError) or getattr(error, "errno", None) else ""
    return f"Traceback (most recent call last):\n{frames}{type(error).__name__}{detail}"


class LogFile(RotatingFileHandler):
    """A log that only its owner can read, and that gives way quietly on a full disk."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            path, maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8", errors="replace", delay=True
        )
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))

    def emit(self, record: logging.LogRecord) -> None:
        path = Path(self.baseFilename)
        with suppress(OSError):
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            super().emit(record)
            path.chmod(0o600)

    def handleError(self, record: logging.LogRecord) -> None:
        """The person hears of a full disk from the work that failed."""

    def close(self) -> None:
        with suppress(OSError):
            super().close()
