"""The interfaces to a system, with the behaviour that POSIX gives them."""

import os
import re
import signal
import sys
from collections.abc import Callable, Iterator, Set
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

if TYPE_CHECKING:
    from watchdog.observers.api import BaseObserver

PathName = str | os.PathLike[str]

_VAULT = (
    r"(?i)gocryptfs|cryfs|encfs|ecryptfs|securefs|cryptomator|veracrypt|truecrypt|cppcryptfs"
    r"|/dev/mapper/(luks-|tomb\.)"
)
_REMOTE = r"^(nfs|cifs|smb|afp|9p|davfs|webdav|vboxsf|virtiofs|fuse\.(sshfs|rclone|gvfs))|\bremote\b"
# A file may have become a link or a pipe since it was listed.
_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK"))


class FileSystem:
    """Access to the user's files, and the steps of writing our own that differ between systems."""

    has_change_time = True
    """Whether `st_ctime` moves with every change, one of permissions included."""
    locks_open_files = False
    """Whether a mapped file cannot be deleted, nor a file opened in the instant in which it is replaced."""

    # These run for every file, so they are the system's own functions, with nothing around them.
    reachable: Callable[[str], str] = staticmethod(os.fspath)
    """The form of a whole path that the functions of `os` accept, whatever its length."""
    lstat: Callable[[str], os.stat_result] = staticmethod(os.lstat)
    read: Callable[[Any, int], bytes] = staticmethod(os.read)
    fstat: Callable[[Any], os.stat_result] = staticmethod(os.fstat)
    close: Callable[[Any], None] = staticmethod(os.close)

    def open_handle(self, path: str) -> Any:
        """For `read`, `fstat`, `stream` and `close`. It follows no link."""
        return os.open(path, _OPEN_FLAGS)

    def stream(self, handle: Any) -> BinaryIO:
        return open(handle, "rb", closefd=False)

    def open(self, path: PathName) -> BinaryIO:
        """For reading. Other programs may rename, delete or save over the file meanwhile."""
        return open(path, "rb")

    def for_programs(self, path: str) -> str:
        """The form of a whole path that other programs are most likely to accept."""
        return path

    def is_link(self, path: str) -> bool:
        return os.path.islink(path)

    def is_junction(self, status: os.stat_result) -> bool:
        """Whether what has the status of a folder is a link to another."""
        return False

    def real_path(self, path: PathName) -> str:
        """A path that a user gave, with its links resolved and its names as the disk spells them."""
        return os.path.realpath(os.path.expanduser(path))

    def spelling(self, root: str, path: str) -> str:
        """The path with its names below `root` as the disk spells them, if it answers to others too."""
        return path

    def without_downloads(self) -> AbstractContextManager[object]:
        """While it lasts, this thread gets EDEADLK from a folder that is only in the cloud."""
        return nullcontext()

    def tree_observer(self, root: str) -> "tuple[BaseObserver, str] | None":
        """Where one watch covers a whole tree: an observer, and the root as its events will name it."""
        return None

    def quarantine(self, path: PathName) -> None:
        """Marks a file as come from elsewhere, so that office programs do not run its macros unasked.

        Raises OSError if the mark cannot be set. Linux has none.
        """

    def sync(self, descriptor: int) -> None:
        os.fsync(descriptor)

    def sync_folder(self, path: PathName) -> None:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            self.sync(descriptor)
        finally:
            os.close(descriptor)

    def replace(self, source: PathName, target: PathName) -> None:
        os.replace(source, target)


class Mount(NamedTuple):
    path: str
    is_encrypted: bool = False
    is_remote: bool = False
    """Changes made from another machine raise no events."""


class Drives:
    """Where drives are mounted, and of what kind each is. No drive is asked about another's folder."""

    def mount_points(self) -> Set[str]:
        """The folders that a walk would otherwise take for ordinary ones."""
        return self._partitions().keys()

    def mount_of(self, path: str) -> Mount:
        partitions = self._partitions()
        while path not in partitions and path != os.path.dirname(path):
            path = os.path.dirname(path)
        if not (entry := partitions.get(path)):
            return Mount(path)
        is_remote = bool(re.search(_REMOTE, f"{entry.fstype} {entry.opts}"))
        return Mount(path, names_a_vault(f"{entry.fstype} {entry.device}"), is_remote)

    def may_watch(self, folder: str) -> bool:
        """False where a watch would keep the user from removing or locking the drive."""
        return True

    def _partitions(self) -> dict[str, Any]:
        import psutil  # a search seldom gets this far

        return {entry.mountpoint: entry for entry in psutil.disk_partitions(all=True)}


def names_a_vault(description: str) -> bool:
    return bool(re.search(_VAULT, description))


class Processes:
    """The running of our helper processes, and of other programs."""

    creation_flags = 0
    frames_signal: int | None = getattr(signal, "SIGUSR1", None)
    """On which a helper reports where it is."""
    signal_seconds = 2.0
    """The longest that the main thread should wait at a time, if a signal is to end the wait."""

    def lower_priority(self, to_idle: bool = False) -> None:
        """For the processor and the disk. Threads that are started later inherit it."""
        import psutil

        with suppress(psutil.Error, OSError):
            self._lower_priority(psutil.Process(), to_idle)

    def release_free_memory(self) -> None:
        """Where the C library keeps freed memory until it is asked."""

    def die_with_parent(self) -> None:
        """Where the system can see to it. It covers a library that hangs holding the interpreter's lock."""

    def allow_others_the_focus(self) -> None:
        """Where only the process that the user started may bring a window to the front."""

    def windowless(self, program: str) -> str:
        """The twin of our interpreter, or of our bundled program, that opens no console."""
        return program

    @contextmanager
    def outside_bundle(self) -> Iterator[dict[str, str]]:
        """For starting another program, which our bundle's libraries would break. Gives its environment."""
        environment = dict(os.environ)
        if getattr(sys, "frozen", False):
            for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
                environment.pop(name, None)
            if original := environment.get("LD_LIBRARY_PATH_ORIG"):
                environment["LD_LIBRARY_PATH"] = original
        yield environment

    def _lower_priority(self, process: Any, to_idle: bool) -> None:
        process.nice(max(19 if to_idle else 10, process.nice()))


class Conventions(NamedTuple):
    """What a system's users expect. Keys are spelled as Qt does, where Ctrl is Command on a Mac."""

    hotkey: str = "Ctrl+Alt+Space"
    completion_key: str = "Ctrl+Space"
    has_global_menu: bool = False
    has_dock: bool = False
    """Whether a click on the app's icon only makes the running app active."""
    has_menu_entries: bool = False
    """Whether a program puts itself in the applications menu, and not its installer."""
    locale_names: Callable[[], list[str]] = list
    """The desktop's languages, besides those that the environment names."""
