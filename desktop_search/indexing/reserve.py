"""A little disk space kept in hand, since removing a folder has to write before it can free anything."""

import os
import shutil
from contextlib import suppress

from desktop_search.disk import Disk
from desktop_search.settings.home import Home

_RESERVE_BYTES = 128 * 1024


def keep_reserve(home: Home) -> None:
    with suppress(OSError):
        if not home.reserve.exists() and shutil.disk_usage(home.runtime).free > 2 * _RESERVE_BYTES:
            with Disk().create(home.reserve) as file:
                file.write(os.urandom(_RESERVE_BYTES))  # a file system may compress zeros to nothing


def release_reserve(home: Home) -> None:
    with suppress(OSError):
        home.reserve.unlink()
