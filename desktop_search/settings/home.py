"""The one place that names the app's folders and files."""

import os
from dataclasses import dataclass
from pathlib import Path

_APP = "desktop-search"


@dataclass(frozen=True)
class Home:
    """The folders that hold one user's settings, index and logs."""

    config: Path
    data: Path
    logs: Path

    @classmethod
    def locate(cls, folder: str | os.PathLike[str] | None = None) -> "Home":
        if folder := folder or os.environ.get("DESKTOP_SEARCH_HOME"):
            root = Path(os.path.realpath(os.path.expanduser(folder)))
            return cls(root, root, root / "logs")
        import platformdirs

        folders = platformdirs.PlatformDirs(_APP, appauthor=False)
        return cls(
            *(
                Path(os.path.realpath(path))
                for path in (folders.user_config_dir, folders.user_data_dir, folders.user_log_dir)
            )
        )

    @property
    def settings(self) -> Path:
        return self.config / "settings.json"

    @property
    def synonyms(self) -> Path:
        return self.config / "synonyms.txt"

    @property
    def index(self) -> Path:
        return self.data / "index"

    @property
    def runtime(self) -> Path:
        """Locks, and the addresses of running processes."""
        return self.data / "runtime"

    @property
    def reserve(self) -> Path:
        """A little space that is given up when a folder has to be removed from a full disk."""
        return self.runtime / "reserve"

    @property
    def opened(self) -> Path:
        """Read-only copies of the messages and archive members that the user opened."""
        return self.data / "opened"

    @property
    def window(self) -> Path:
        """What the window remembers: its size, and recent and saved searches."""
        return self.data / "window"

    @property
    def models(self) -> Path:
        return self.data / "models"

    def own_paths(self) -> frozenset[str]:
        """What must never be indexed. Not the whole home, which may be a folder with other files in it."""
        settings = [
            self.settings.with_suffix(suffix)
            for suffix in (".json", ".json.new", ".json.bak", ".json.bak.new")
        ]
        return frozenset(
            map(
                str,
                (
                    self.index,
                    self.runtime,
                    self.opened,
                    self.window,
                    self.models,
                    self.logs,
                    self.synonyms,
                    *settings,
                ),
            )
        )
