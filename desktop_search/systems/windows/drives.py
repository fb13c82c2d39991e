"""Drives on Windows. An unreachable one takes many seconds to answer, so only a folder's own is asked."""

import ctypes
import os
import sys
from collections.abc import Set

from desktop_search.systems.portable import Drives, Mount, names_a_vault

assert sys.platform == "win32"

from desktop_search.systems.windows.kernel import kernel, open_shared  # noqa: E402

_REMOVABLE, _REMOTE, _OPTICAL = 2, 4, 5
_GET_HOTPLUG_INFO = 0x2D0C14
_HOTPLUG_INFO_BYTES, _DEVICE_HOTPLUG_AT = 8, 6
_MOST_CHARACTERS = 32_768


class WindowsDrives(Drives):
    def mount_points(self) -> Set[str]:
        """None, since a drive that is mounted in a folder is a junction there."""
        return frozenset()

    def mount_of(self, path: str) -> Mount:
        drive = os.path.splitdrive(path)[0]
        if drive.startswith("\\\\"):  # Cryptomator shows a vault as a server of that name
            return Mount(drive + os.sep, names_a_vault(drive.split(os.sep)[2]), is_remote=True)
        top, device, format_name = (ctypes.create_unicode_buffer(_MOST_CHARACTERS) for _ in range(3))
        if not kernel.GetVolumePathNameW(path, top, len(top)):
            top.value = drive + os.sep
        kernel.QueryDosDeviceW(drive, device, len(device))
        kernel.GetVolumeInformationW(top, None, 0, None, None, None, format_name, 261)
        is_encrypted = names_a_vault(f"{format_name.value} {device.value}")
        return Mount(top.value, is_encrypted, kernel.GetDriveTypeW(top) == _REMOTE)

    def may_watch(self, folder: str) -> bool:
        """A watch keeps its folder open, and Windows will not let go of a drive with anything open."""
        mount = self.mount_of(folder)
        if mount.is_encrypted or kernel.GetDriveTypeW(mount.path) in (_REMOVABLE, _OPTICAL):
            return False
        drive = os.path.splitdrive(folder)[0]
        return mount.is_remote or drive == os.environ.get("SYSTEMDRIVE") or not _is_plugged_in(drive)


def _is_plugged_in(drive: str) -> bool:
    """A hard disk on USB counts as fixed, and only its device says that it can be removed."""
    try:
        handle = open_shared(f"\\\\.\\{drive}", 0, 0)
    except OSError:
        return False
    answer, count = ctypes.create_string_buffer(_HOTPLUG_INFO_BYTES), ctypes.c_ulong()
    kernel.DeviceIoControl(handle, _GET_HOTPLUG_INFO, None, 0, answer, len(answer), ctypes.byref(count), None)
    kernel.CloseHandle(handle)
    return bool(answer.raw[_DEVICE_HOTPLUG_AT])
