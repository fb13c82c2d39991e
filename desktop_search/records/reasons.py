"""Why a document's text is missing or incomplete. The index stores the code, and only this file words it."""

import json
from enum import StrEnum, auto
from types import MappingProxyType
from typing import NamedTuple


class Category(StrEnum):
    """The documented words with which a reason starts."""

    ENCRYPTED = "encrypted"
    DAMAGED = "damaged"
    TOO_LARGE = "too large"
    UNREADABLE = "unreadable"
    UNSUPPORTED = "unsupported"
    NO_TEXT = "no text"
    TIMEOUT = "timeout"
    CLOUD_ONLY = "cloud only"
    SECRET = "secret"


class Code(StrEnum):
    """The values are stored in segments, so a code is never renamed."""

    NEEDS_PASSWORD = auto()
    NEEDS_KEY = auto()
    COPY_PROTECTED = auto()
    MALFORMED = auto()
    PARSER_FAILED = auto()
    MISLABELLED = auto()
    PART_MISSING = auto()
    PART_MALFORMED = auto()
    PAGES_BROKEN = auto()
    XML_ENTITIES = auto()
    CRASHED = auto()
    EXPANSION_LIMIT = auto()
    LOADING_LIMIT = auto()
    MEMBER_SIZE_LIMIT = auto()
    MEMBER_COUNT_LIMIT = auto()
    NESTING_LIMIT = auto()
    WORD_LIMIT = auto()
    CELL_LIMIT = auto()
    PIXEL_LIMIT = auto()
    PARSER_LIMIT = auto()
    MEMORY_LIMIT = auto()
    REFUSED = auto()
    LIBRARY_MISSING = auto()
    UNKNOWN_COMPRESSION = auto()
    OLD_POWERPOINT = auto()
    UNSUPPORTED_FORMAT = auto()
    NO_TEXT_LAYER = auto()
    FEW_TEXT_PAGES = auto()
    NONSENSE_PAGES = auto()
    NOTHING_RECOGNISED = auto()
    UNRECOGNISED_PAGES = auto()
    STALLED = auto()
    PLACEHOLDER = auto()
    PRIVATE_KEY = auto()
    PASSWORDS = auto()
    CREDENTIALS = auto()
    SECRET_VALUE = auto()


_DETAILS = {
    Category.ENCRYPTED: {
        Code.NEEDS_PASSWORD: "needs a password",
        Code.NEEDS_KEY: "needs its recipient's key",
        Code.COPY_PROTECTED: "copy-protected",
    },
    Category.DAMAGED: {
        Code.MALFORMED: "cut short or malformed",
        Code.PARSER_FAILED: "cut short or malformed ({})",
        Code.MISLABELLED: "not a .{} file inside",
        Code.PART_MISSING: "a part is missing",
        Code.PART_MALFORMED: "one of its parts is malformed",
        Code.PAGES_BROKEN: "{} of {} pages cannot be read",
        Code.XML_ENTITIES: "declares XML entities",
        Code.CRASHED: "it crashes its reader",
    },
    Category.TOO_LARGE: {
        Code.EXPANSION_LIMIT: "unpacks to over {} times its size",
        Code.LOADING_LIMIT: "over {} MB in a format that is read whole",
        Code.MEMBER_SIZE_LIMIT: "a member of over {} MB",
        Code.MEMBER_COUNT_LIMIT: "over {} members",
        Code.NESTING_LIMIT: "nested over {} levels deep",
        Code.WORD_LIMIT: "only its first {} million words are searchable",
        Code.CELL_LIMIT: "only its first cells were read",
        Code.PIXEL_LIMIT: "too many pixels",
        Code.PARSER_LIMIT: "too much or too deeply nested content",
        Code.MEMORY_LIMIT: "reading it took more than {} MB of memory",
    },
    Category.UNREADABLE: {
        Code.REFUSED: "{}",
        Code.LIBRARY_MISSING: "the {} library is missing",
        Code.UNKNOWN_COMPRESSION: "packed by an unsupported method",
        Code.OLD_POWERPOINT: "older than PowerPoint 97",
    },
    Category.UNSUPPORTED: {Code.UNSUPPORTED_FORMAT: "{} cannot be read"},
    Category.NO_TEXT: {
        Code.NO_TEXT_LAYER: "its pages have no text layer",
        Code.FEW_TEXT_PAGES: "{} of {} pages have no text layer",
        Code.NONSENSE_PAGES: "the text layer of {} of {} pages is nonsense",
        Code.NOTHING_RECOGNISED: "OCR found no words",
        Code.UNRECOGNISED_PAGES: "OCR found no words on {} of {} pages",
    },
    Category.TIMEOUT: {Code.STALLED: "reading it made no progress for {} seconds"},
    Category.CLOUD_ONLY: {Code.PLACEHOLDER: "it is not stored on this computer"},
    Category.SECRET: {
        Code.PRIVATE_KEY: "a private key in it is left out",
        Code.SECRET_VALUE: "a password, key or token in it is left out",
        Code.PASSWORDS: "it is a list of passwords, so its text is left out",
        Code.CREDENTIALS: "it holds credentials, so its text is left out",
    },
}
WORDING = MappingProxyType(
    {code: (category, detail) for category, details in _DETAILS.items() for code, detail in details.items()}
)
_ADVICE = {
    Category.ENCRYPTED: "save a copy without the password to search its text",
    Category.CLOUD_ONLY: "download it to search its text",
    Category.NO_TEXT: "turn on OCR (`desktop-search config ocr on`) to read scans",
    Category.UNSUPPORTED: "save or export it in another format to search its text",
    Category.UNREADABLE: "check that you can open it",
    Category.SECRET: "include it with a ! pattern in the exclusions to search all of it",
}
_AFTER_OCR = (Code.NOTHING_RECOGNISED, Code.UNRECOGNISED_PAGES)
_PASSING = (Code.STALLED, Code.CRASHED, Code.MEMORY_LIMIT)


class Reason(NamedTuple):
    """A code and its arguments, which are numbers or our own words and never a file's contents."""

    code: Code
    arguments: tuple[int | str, ...] = ()

    @classmethod
    def decode(cls, stored: str) -> "Reason":
        code, *arguments = json.loads(stored)
        return cls(Code(code), tuple(arguments))

    def encode(self) -> str:
        return json.dumps([self.code, *self.arguments])

    @property
    def category(self) -> Category:
        return WORDING[self.code][0]

    @property
    def may_pass(self) -> bool:
        """Whether the fault may have been the machine's and not the file's."""
        return self.code in _PASSING

    @property
    def advice(self) -> str:
        if self.may_pass:
            return "it is tried again later, or now by `desktop-search index --retry`"
        if self.code in _AFTER_OCR or self.category not in _ADVICE:
            return "it is tried again when it changes"
        return _ADVICE[self.category]

    def __str__(self) -> str:
        shown = (f"{value:,}" if isinstance(value, int) else value for value in self.arguments)
        return f"{self.category}: {WORDING[self.code][1].format(*shown)}"
