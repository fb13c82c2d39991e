"""How the loops pack their values into integers and bytes.

token       start, byte length, width
key         plain spelling, 0, spelling as written (if it differs), 0, tag, newline
tag         TAG_BASE + field * 16 + width, which is neither a newline nor past ASCII
stem        the high bits of hash(language, stem), then the term's number in STEM_TERM_BITS
selection   three entries for each list: its segment, marks (SUMMED, grade and tag) and end;
            the start of its positions and the start of its rows; the languages in which it counts
tally cell  document, flags (grade, and a bit for each field), occurrences
span        document, first position, width
event       document, first position, label, width

Each integer's fields are listed from its high bits down, and the constants below say where they lie. A
place is a span without its width. `packed.py` packs and unpacks them for the code outside the loops.

A width counts positions: 1 for a word, 2 to 15 for words joined into one, 0 for a sentence break.
"""

from enum import Enum, IntEnum

# The loops need these when they are compiled, so views.pxd repeats them and a test compares the two.
DOCUMENT_SHIFT = 40
PLACE_SHIFT = 12
POSITION_BITS = 28
POSITION_MASK = (1 << POSITION_BITS) - 1
MAX_SPAN_WORDS = 4095
LABEL_SHIFT = 6
MAX_LABEL = 63
MAX_EVENT_WORDS = 63
FLAGS_SHIFT = 30
FLAGS_MASK = 511
MAX_OCCURRENCES = (1 << FLAGS_SHIFT) - 1
TOKEN_START_SHIFT = 32
TOKEN_LENGTH_SHIFT = 8
MAX_TOKEN_BYTES = (1 << 24) - 1
MAX_TERM_WORDS = 15
SEGMENT_SHIFT = 48
HIGH_HALF_SHIFT = 32
MARKS_MASK = 0xFFFF
TAG_MASK = 127
FIELD_SHIFT = 4

TAG_BASE = 0x10
MAX_TERM_BYTES = 200
LONGEST_NAME = 20
"""A name with underscores is also indexed run together if that takes no more bytes than this.

Generated code has millions of longer ones, so those are looked for in the stored text.
"""
MAX_DOCUMENTS = (1 << 24) - 1
FIELD_POSITIONS = 1 << 18
TEXT_POSITIONS = (1 << POSITION_BITS) - 8 * FIELD_POSITIONS
"""In a span, the text's positions lie below this, and each other field has a range of its own above."""
ZONE_POSITIONS = FIELD_POSITIONS // 4
UNJOINED = 1 << 8
"""In a mask of fields, leaves out the terms that are several words joined."""
SUMMED = 1 << 9
"""In a selection, marks a list whose occurrences are counted by the list of its first letter."""
ANY_LANGUAGE = (1 << 64) - 1
STEM_TERM_BITS = 26
WIDTHS = bytes([0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 16, 20, 28])
"""The bits that each value of a group may take."""
PADDING = bytes(64)
"""Text, terms and lists must end with this, because they are read many bytes at a time."""
PAGE_BITS = 16
"""A checksum covers 64 KiB."""


class Field(IntEnum):
    """The part of a document in which a term stands."""

    TEXT = 0
    NAME = 1
    TITLE = 2
    CONTEXT = 3
    # These three repeat words of the text: they flag a document without counting again.
    HEADING = 4
    EMPHASIS = 5
    OPENING = 6


def field_position(field: Field) -> int:
    """In a span, the first position of a field other than the text."""
    return TEXT_POSITIONS + field * FIELD_POSITIONS


class Zone(Enum):
    """The ranges of positions that share the field CONTEXT, since a term's tag has room for no more."""

    AUTHOR = 0
    RECIPIENTS = 1
    TAGS = 2
    HASHTAGS = 3
    """The words of the text that have a # before them."""

    @property
    def first_position(self) -> int:
        """In a span."""
        return field_position(Field.CONTEXT) + self.value * ZONE_POSITIONS


class Grade(IntEnum):
    """How closely a term answers what was typed. Of several grades in a document, the best counts."""

    LOOSE = 0
    FORM = 1 << 7
    TYPED = 1 << 8


class Character(IntEnum):
    """What a character is to the scanner. Runs are told apart by the low three bits."""

    UNKNOWN = 0
    GAP = 1
    STOP = 2
    SINGLE = 3
    MARK = 4
    DIGIT = 5
    LOWER = 6
    UPPER = 7
    HYPHEN = 1 + 8
    APOSTROPHE = 1 + 16
    THOUSANDS = 1 + 24
    DOT = 2 + 32
    CONNECTOR = 1 + 40
    SLASH = 1 + 48
