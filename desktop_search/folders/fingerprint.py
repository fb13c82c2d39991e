"""What a file's status says about its content, without opening it."""

import os
import stat
import struct

from xxhash import xxh3_64_intdigest

from desktop_search.systems import file_system

_STATE = struct.Struct("<qdd")
_WINDOWS_PLACEHOLDER = 0x400000 | 0x40000 | 0x1000
_MACOS_DATALESS = 0x40000000
_OF_EVERY_FOLDER = 1


def fingerprint(status: os.stat_result) -> int:
    """Never zero. It leaves out the inode, which some drives renumber each time they are mounted."""
    if stat.S_ISDIR(status.st_mode):
        return _OF_EVERY_FOLDER
    changed = status.st_ctime if file_system.has_change_time else float(is_placeholder(status))
    return xxh3_64_intdigest(_STATE.pack(status.st_size, status.st_mtime, changed)) | 1


def inode_of(status: os.stat_result) -> int:
    """Cut to fit its column: Windows has file numbers of 128 bits."""
    return status.st_ino % (1 << 64)


def is_placeholder(status: os.stat_result) -> bool:
    """Whether reading the file would download it from the cloud."""
    attributes, flags = getattr(status, "st_file_attributes", 0), getattr(status, "st_flags", 0)
    return bool(attributes & _WINDOWS_PLACEHOLDER or flags & _MACOS_DATALESS)
