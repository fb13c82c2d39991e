"""How the index and its folders are doing. The names are those of the JSON output."""

from dataclasses import dataclass, field
from enum import StrEnum

from desktop_search.records.counting import counted


class FolderState(StrEnum):
    """The state of a chosen folder."""

    READY = "ready"
    INDEXING = "indexing"
    PAUSED = "paused"
    OFFLINE = "offline"


@dataclass(slots=True)
class FolderStatus:
    """A chosen folder's state, and its counts of indexed and waiting files."""

    path: str
    state: FolderState
    files: int
    pending: int = 0
    """Files waiting to be read."""
    skipped_mounts: list[str] = field(default_factory=list)
    """Other drives mounted below it, which are entered only when added."""


@dataclass(slots=True)
class Problem:
    """A file or a member that could not be read in full, and the reason."""

    path: str
    reason: str
    member: str | None = None


@dataclass(slots=True)
class Progress:
    """The writer's work since it was last idle."""

    done: int = 0
    total: int = 0
    """Grows while `is_scanning`."""
    seconds_left: float | None = None
    is_scanning: bool = False
    """Whether a crawl is under way. Scripts know it by this name."""
    is_busy: bool = False
    is_paused: bool = False
    pending: dict[str, int] = field(default_factory=dict)
    """Waiting files, for each folder that is not caught up."""
    notice: str | None = None
    """What the user should know: the disk is full, or damage is being repaired."""
    has_failed: bool = False
    """Whether the writer cannot work at all, so that any folder may be behind."""
    activity: str | None = None
    """Work that follows word indexing, such as reading scans, and how far it has come."""


@dataclass(slots=True)
class Status:
    """A report on the index, its folders and the writer's progress."""

    generation: int
    files: int
    folders: list[FolderStatus]
    problems: list[Problem]
    index_bytes: int
    compiled: bool
    """Whether the inner loops run compiled, rather than interpreted."""
    progress: Progress


class Remedy(StrEnum):
    """The step that would get a file found."""

    ADD_FOLDER = "add folder"
    INCLUDE = "include"
    CATCH_UP = "catch up"
    RESUME = "resume"
    TURN_ON_OCR = "turn on OCR"
    SEARCH = "search"


class Finding(StrEnum):
    """The code for the reason that a file is or is not found."""

    FOUND = "found"
    NAME_ONLY = "name only"
    NOT_MATCHED = "not matched"
    MISSING = "missing"
    OUTSIDE = "outside"
    EXCLUDED = "excluded"
    OFFLINE = "offline"
    OTHER_DRIVE = "other drive"
    SPECIAL = "special file"
    PAUSED = "paused"
    QUEUED = "queued"
    BEHIND = "behind"


@dataclass(slots=True)
class ExclusionChange:
    """What a change of the exclusions did."""

    hidden: int
    """Files, messages and members that have left the index."""
    restored: int
    """Files that are no longer excluded, and are read by the app or the next `index`."""
    dropped: list[str]
    """Patterns that are no longer in the list."""

    @property
    def sentence(self) -> str:
        effects = [f"hides {counted(self.hidden, 'file')}"] if self.hidden or not self.restored else []
        effects += [f"brings back {counted(self.restored, 'file')}"] if self.restored else []
        return f"This {' and '.join(effects)}."


@dataclass(slots=True)
class Verdict:
    """The answer to why a file is or is not found."""

    is_found: bool
    code: str
    """A fixed name for the reason: a `Finding`, or the `Category` of a problem."""
    sentence: str
    remedy: Remedy | None = None
    argument: str = ""
    """The folder to add, the file to include, or a query that finds the file."""
