"""The failures a user can meet. Each message names its cause and is fit to show as it is."""


class DesktopSearchError(Exception):
    """The base of every error that is reported without a traceback."""


class FolderError(DesktopSearchError):
    """A folder cannot be added or removed."""


class SettingError(DesktopSearchError, ValueError):
    """A setting is unknown, or its value is not allowed."""


class ModelError(SettingError):
    """The sentence model, or what runs it, is missing or cannot be used."""


class QueryError(DesktopSearchError, ValueError):
    """A query is past the length limit or has a malformed pattern, or a search is given a bad argument."""


class SearchCancelledError(DesktopSearchError):
    """A search was stopped by its caller."""


class CollectionError(DesktopSearchError):
    """A judged collection is missing a file or holds a malformed line."""


class MemberError(DesktopSearchError):
    """A message or archive member can no longer be taken out of its file."""


class DamagedIndexError(DesktopSearchError):
    """An index file is missing, cut short or fails its checksum."""

    def __init__(self, file: str, fault: str) -> None:
        super().__init__(file, fault)
        self.file = file
        self.summary = f"{file} {fault}"

    def __str__(self) -> str:
        return f"The index is damaged: {self.summary}. Run `desktop-search index` to repair it."


class ObsoleteIndexError(DamagedIndexError):
    """An index file has format 1, which is no longer read. It is repaired like damage."""

    def __init__(self, file: str, fault: str = "was written by Desktop Search 0.1") -> None:
        super().__init__(file, fault)

    def __str__(self) -> str:
        return "The index is from Desktop Search 0.1. Run `desktop-search index` to build it again."


class NewerFormatError(DesktopSearchError):
    """The index or the settings were written by a later release."""


class IndexingError(DesktopSearchError):
    """The index could not be written, for example because the disk is full."""


class NoRoomError(IndexingError):
    """A refusal to begin work for which the disk has too little room."""
