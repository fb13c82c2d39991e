"""What a format is given, and the members it can hand back."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, NamedTuple

from desktop_search.readers.limits import Allowance, check_loadable
from desktop_search.readers.recognition import Recognize
from desktop_search.records.document import Piece


class Resumption(NamedTuple):
    """What an earlier reading of the file spares this one. Only formats that have pieces heed it."""

    start: int = 0
    """The start of the piece to begin with."""
    is_kept: Callable[[Piece], bool] = lambda piece: False
    """Asked of each message in turn. One that is kept is passed over."""
    tail: int = 0
    """If a text is likely to grow, about how many bytes to leave for its last piece."""


FROM_THE_START = Resumption()


@dataclass(slots=True)
class Source:
    """A file or a member, open for reading."""

    name: str
    stream: IO[bytes]
    """Seekable, and at no particular position."""
    size: int
    allowance: Allowance
    on_progress: Callable[[], None]
    """To be called after each page or similar step, so that slow work is not taken for a hang."""
    resumption: Resumption = FROM_THE_START
    recognize: Recognize | None = None
    """OCR, if it is to be used."""
    cut_short_by: Exception | None = None
    """What stopped a member from being unpacked to its end. The stream holds what came before."""

    def rewound(self) -> IO[bytes]:
        self.stream.seek(0)
        return self.stream

    def load(self) -> bytes:
        check_loadable(self.size)
        return self.rewound().read(self.size)


@dataclass(slots=True)
class Member:
    """A file inside another: an archive entry, a message, an attachment or an embedded object."""

    name: str
    open: Callable[[], IO[bytes]]
    """Called at most once, before the next member is asked for. The stream need not be seekable."""
    size: int | None = None
    date: float | None = None
    piece: Piece | None = None
    """Where a message lies in its mailbox, or its id in an Outlook data file. Other members have none."""

    @classmethod
    def holding(cls, name: str, content: bytes) -> "Member":
        return cls(name, lambda: io.BytesIO(content), len(content))
