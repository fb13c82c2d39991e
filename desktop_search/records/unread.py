"""The files whose unread text could change a query's answer."""

from typing import NamedTuple


class UnreadFile(NamedTuple):
    """A file or a member whose text was not read, and the reason."""

    path: str
    member: str | None
    reason: str


class UnreadCounts(NamedTuple):
    """The unread files that pass a query's filters and are not full matches already."""

    scans: int = 0
    """Documents with pages that OCR has not read. Likewise `pictures`."""
    pictures: int = 0
    others: int = 0
    """Locked, damaged, too large and so on."""
    files: tuple[UnreadFile, ...] = ()
    """As many as were asked for: scans first, pictures last."""
    can_be_recognised: bool = False
    """Whether there are scans or pictures, and OCR is installed."""

    @property
    def total(self) -> int:
        return self.scans + self.pictures + self.others
