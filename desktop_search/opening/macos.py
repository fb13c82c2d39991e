"""The `Desktop` of macOS: Launch Services, through NSWorkspace and the `open` command."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from AppKit import NSURL, NSBundle, NSWorkspace  # type: ignore[import-not-found]

from desktop_search.opening.desktop import start


@dataclass(frozen=True)
class AppBundle:
    """The `Handler` that an .app folder holds."""

    name: str
    program: str
    folder: Path

    def open(self, path: Path) -> bool:
        return start(["open", "-a", self.folder, path])

    def run(self, arguments: Sequence[str]) -> bool:
        if (sublime := self.folder / "Contents/SharedSupport/bin/subl").exists():
            return start([sublime, *arguments])
        # Only a new process is given arguments. It passes them to the one that is running.
        return start(["open", "-n", "-a", self.folder, "--args", *arguments])


def default_handler(path: Path) -> AppBundle | None:
    address = NSWorkspace.sharedWorkspace().URLForApplicationToOpenURL_(NSURL.fileURLWithPath_(str(path)))
    return _bundle(address) if address else None


def handlers(path: Path) -> list[AppBundle]:
    addresses = NSWorkspace.sharedWorkspace().URLsForApplicationsToOpenURL_(NSURL.fileURLWithPath_(str(path)))
    return list(map(_bundle, addresses))


def open_as_usual(path: Path) -> bool:
    return start(["open", path])


def reveal(paths: Sequence[Path]) -> bool:
    return start(["open", "-R", *paths])


def _bundle(address: Any) -> AppBundle:
    bundle, folder = NSBundle.bundleWithURL_(address), Path(str(address.path()))
    return AppBundle(folder.stem, str((bundle and bundle.bundleIdentifier()) or ""), folder)
