"""How much one file may cost. docs/formats.md states these figures to users."""

from desktop_search.readers.problems import ReadError
from desktop_search.records.reasons import Code

MEGABYTE = 1 << 20

PART_LENGTH = 2_000_000
"""Characters (for plain text, bytes) in one part of a long text."""
MAX_LOADED_BYTES = 512 * MEGABYTE
"""For what has to be in memory at once to be parsed. Text, PDF, mailboxes and archives are streamed."""
MAX_BYTES_IN_MEMORY = 32 * MEGABYTE
"""Above this, a member is unpacked to a temporary file and a PDF is read in place."""
MAX_MEMBER_BYTES = 4096 * MEGABYTE
MAX_MEMBERS = 200_000
MAX_NESTING = 8
FREE_EXPANSION = 128 * MEGABYTE
MAX_EXPANSION_RATIO = 100
FREE_SKIPPING = 16_384 * MEGABYTE
"""A compressed tar archive has to unpack even the members that we pass over. That costs time alone."""
MAX_GLIMPSED_BYTES = 64 * MEGABYTE
"""What may be read of a picture, a song or a film in search of its tags. Cover art counts towards it."""
MAX_TAGS = 1000
MAX_TAG_LENGTH = 1000
"""Keywords with only spaces between them make one tag."""
MAX_CAPTION_LENGTH = 10_000


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > FREE_EXPANSION + MAX_EXPANSION_RATIO * packed:
        raise ReadError(Code.EXPANSION_LIMIT, MAX_EXPANSION_RATIO)


def check_loadable(size: int) -> None:
    if size > MAX_LOADED_BYTES:
        raise ReadError(Code.LOADING_LIMIT, MAX_LOADED_BYTES // MEGABYTE)


class Allowance:
    """What a file may still unpack. All its levels share one, so nesting cannot multiply it."""

    __slots__ = ("_bytes", "_members", "_skipped_bytes")

    def __init__(self, file_size: int) -> None:
        self._bytes = FREE_EXPANSION + MAX_EXPANSION_RATIO * file_size
        self._skipped_bytes = FREE_SKIPPING + MAX_EXPANSION_RATIO * file_size
        self._members = MAX_MEMBERS

    def check_bytes(self, count: int) -> None:
        if count > self._bytes:
            raise ReadError(Code.EXPANSION_LIMIT, MAX_EXPANSION_RATIO)

    def spend_bytes(self, count: int) -> None:
        self.check_bytes(count)
        self._bytes -= count

    def skip_bytes(self, count: int) -> None:
        if count > self._skipped_bytes:
            raise ReadError(Code.EXPANSION_LIMIT, MAX_EXPANSION_RATIO)
        self._skipped_bytes -= count

    def check_members(self, count: int) -> None:
        if count > self._members:
            raise ReadError(Code.MEMBER_COUNT_LIMIT, MAX_MEMBERS)

    def spend_member(self) -> None:
        self.check_members(1)
        self._members -= 1
