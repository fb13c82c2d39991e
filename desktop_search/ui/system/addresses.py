"""Files as the clipboard and drags carry them."""

import os
import sys
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from PySide6.QtCore import QMimeData, QUrl

from desktop_search.ui.wording import legible


def exact_text(path: str) -> str:
    """The path, or its address if it is not Unicode or has a control code, which could run a command."""
    return path if legible(path) == path else Path(path).as_uri()


def file_data(*paths: Path) -> QMimeData:
    data = QMimeData()
    # QUrl.fromLocalFile mangles names that are not UTF-8.
    data.setUrls([QUrl.fromEncoded(path.as_uri().encode()) for path in paths])
    return data


def path_of_address(address: str) -> str:
    """From a file: address, keeping the bytes of a name that is not UTF-8."""
    if sys.platform == "win32":
        return os.path.normpath(QUrl(address).toLocalFile())
    return os.path.normpath(os.fsdecode(unquote_to_bytes(urlsplit(address).path)))
