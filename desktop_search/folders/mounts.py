"""Where drives are mounted, and which of them are encrypted vaults."""

import os
import re
from typing import NamedTuple

_VAULT = re.compile(
    r"gocryptfs|cryfs|encfs|ecryptfs|securefs|cryptomator|veracrypt|truecrypt|cppcryptfs|/dev/mapper/(luks-|tomb\.)",
    re.IGNORECASE,
)
_REMOTE = re.compile(
    r"^(nfs|cifs|smb|afp|9p|davfs|webdav|vboxsf|virtiofs|fuse\.(sshfs|rclone|gvfs))|\bremote\b"
)


class Mount(NamedTuple):
    path: str
    is_encrypted: bool = False
    is_remote: bool = False
    """Changes made from another machine raise no events."""


def list_mounts() -> dict[str, Mount]:
    import psutil  # a search seldom gets this far

    return {
        entry.mountpoint: Mount(
            entry.mountpoint,
            bool(_VAULT.search(f"{entry.fstype} {entry.device}")),
            bool(_REMOTE.search(f"{entry.fstype} {entry.opts}")),
        )
        for entry in psutil.disk_partitions(all=True)
    }


def mount_of(path: str, mounts: dict[str, Mount]) -> Mount:
    while path not in mounts and path != os.path.dirname(path):
        path = os.path.dirname(path)
    return mounts.get(path, Mount(path))
