"""Hides the folders that are offline or removed right now, whether or not a writer has noticed yet."""

from dataclasses import replace

from desktop_search.indexing.presence import is_offline
from desktop_search.settings.values import Settings
from desktop_search.store.manifest import FolderRecord
from desktop_search.store.snapshot import Snapshot, innermost


class Visibility:
    """Turns a stored snapshot into the one that a search may see, and keeps it while nothing changes."""

    def __init__(self) -> None:
        self._latest: tuple[Snapshot, list[bool], Snapshot] | None = None

    def of(self, stored: Snapshot, settings: Settings) -> Snapshot:
        records = stored.manifest.folders
        hidden = [_is_hidden(path, record, settings) for path, record in records.items()]
        if hidden == [record.is_hidden for record in records.values()]:
            self._latest = None
            return stored
        if not ((latest := self._latest) and latest[0] is stored and latest[1] == hidden):
            folders = {
                path: replace(record, is_hidden=is_hidden)
                for (path, record), is_hidden in zip(records.items(), hidden, strict=True)
            }
            latest = self._latest = (
                stored,
                hidden,
                Snapshot(replace(stored.manifest, folders=folders), stored.files),
            )
        return latest[2]

    def forget(self) -> None:
        self._latest = None


def _is_hidden(path: str, record: FolderRecord, settings: Settings) -> bool:
    if path in settings.show_offline:
        return False
    if path not in settings.folders and not innermost(path, settings.folders):
        return True
    # Asking a network drive could hang the search, so there the writer's last look counts.
    return record.is_offline if record.is_remote else is_offline(path, record)
