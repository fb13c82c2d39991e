"""How macOS differs from POSIX. The constants are those of its fcntl.h, resource.h and stat.h."""

import ctypes
import fcntl
import os
import stat
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from desktop_search.systems.portable import (
    Conventions,
    Drives,
    FileSystem,
    Mount,
    PathName,
    Processes,
    names_a_vault,
)

if TYPE_CHECKING:
    from watchdog.observers.api import BaseObserver

# Command-Space, Control-Space, and each of them with Option, belong to the system.
MAC_CONVENTIONS = Conventions(
    hotkey="Meta+Shift+Space", completion_key="Alt+Esc", has_global_menu=True, has_dock=True
)

_F_GETPATH, _F_FULLFSYNC, _MAXPATHLEN = 50, 51, 1024
_SF_DATALESS = 0x40000000
_POLICY_FOR_DISK, _POLICY_FOR_DATALESS_FILES = 0, 3
_SCOPE_PROCESS, _SCOPE_THREAD = 0, 1
_THROTTLE, _UTILITY = 3, 4
_DO_NOT_MATERIALIZE = 1
_DOWNLOADED_BY_AN_APP = 0x0081
_IDLE_SECONDS = 60


class MacFileSystem(FileSystem):
    """A disk that answers to a name in any letter case, with its accents composed or not."""

    def real_path(self, path: PathName) -> str:
        return self.spelling(os.sep, super().real_path(path))

    def spelling(self, root: str, path: str) -> str:
        names = path[len(root) :].strip(os.sep).split(os.sep)
        found = _own_path(path).split(os.sep)[-len(names) :]
        # Of a file with several hard links, the system may name any.
        is_same = list(map(_folded, found)) == list(map(_folded, names))
        return os.path.join(root, *found) if is_same and path != root else path

    @contextmanager
    def without_downloads(self) -> Iterator[None]:
        library, subject = _library(), (_POLICY_FOR_DATALESS_FILES, _SCOPE_THREAD)
        before = library.getiopolicy_np(*subject)
        library.setiopolicy_np(*subject, _DO_NOT_MATERIALIZE)
        try:
            yield
        finally:
            library.setiopolicy_np(*subject, before)

    def tree_observer(self, root: str) -> "tuple[BaseObserver, str]":
        from watchdog.observers.api import BaseObserver

        from desktop_search.systems.fsevents import PlaceEmitter

        return BaseObserver(PlaceEmitter, timeout=_IDLE_SECONDS), _own_path(root)

    def quarantine(self, path: PathName) -> None:
        value = f"{_DOWNLOADED_BY_AN_APP:04x};{int(time.time()):08x};Desktop Search;".encode()
        size = ctypes.c_size_t(len(value))
        if _library().setxattr(os.fsencode(path), b"com.apple.quarantine", value, size, 0, 0):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    def sync(self, descriptor: int) -> None:
        fcntl.fcntl(descriptor, _F_FULLFSYNC)  # fsync stops at the drive's cache


def _own_path(path: str) -> str:
    """As the system itself names it, or as it is if that cannot be learned without a download."""
    with suppress(OSError):
        status = os.lstat(path)
        is_ordinary = stat.S_ISDIR(status.st_mode) or stat.S_ISREG(status.st_mode)
        if is_ordinary and not getattr(status, "st_flags", 0) & _SF_DATALESS:
            descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
            try:
                return os.fsdecode(
                    fcntl.fcntl(descriptor, _F_GETPATH, bytes(_MAXPATHLEN)).partition(b"\0")[0]
                )
            finally:
                os.close(descriptor)
    return path


class MacDrives(Drives):
    def mount_of(self, path: str) -> Mount:
        """An open VeraCrypt volume is mounted as any disk image is, and only the image's path tells."""
        mount = super().mount_of(path)
        if mount.path == os.sep or mount.is_remote or mount.is_encrypted:
            return mount
        return mount._replace(is_encrypted=mount.path in _encrypted_images())


class MacProcesses(Processes):
    def _lower_priority(self, process: Any, to_idle: bool) -> None:
        super()._lower_priority(process, to_idle)
        _library().setiopolicy_np(_POLICY_FOR_DISK, _SCOPE_PROCESS, _THROTTLE if to_idle else _UTILITY)


def _encrypted_images() -> set[str]:
    """Where they are mounted."""
    import plistlib
    import subprocess

    try:
        answer = subprocess.run(["hdiutil", "info", "-plist"], capture_output=True, timeout=10, check=True)
        images = plistlib.loads(answer.stdout)["images"]
    except (OSError, subprocess.SubprocessError, ValueError, KeyError):
        return set()
    return {
        entity["mount-point"]
        for image in images
        if image.get("image-encrypted") or _is_shown_by_a_vault(image.get("image-path", ""))
        for entity in image.get("system-entities", ())
        if "mount-point" in entity
    }


def _is_shown_by_a_vault(image: str) -> bool:
    """Such as .veracrypt_aux_mnt1/volume.dmg, but not the image that VeraCrypt is installed from."""
    folder = os.path.basename(os.path.dirname(image))
    return "_aux_mnt" in folder and names_a_vault(folder)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def _library() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)
