"""Hides the folders that are offline or removed right now, whether or not a writer has noticed yet."""

from dataclasses import replace

from desktop_search.indexing.presence import is_offline
from desktop_search.settings.values import Settings
from desktop_search.store.manifest import FolderRecord
from desktop_search.store.snapshot import Snapshot, innermost


class Visibility:
    """A filter that turns a stored snapshot into the one that a search may see.

    It keeps its result while nothing changes.
    """

    def __init__(self) -> None:
        self._latest: tuple[Snapshot, dict[str, bool], Snapshot] | None = None

    def of(self, stored: Snapshot, settings: Settings) -> Snapshot:
        records = stored.manifest.folders
        hidden = {
            path: _is_hidden(path, record, settings)
            for path, record in records.items()
            if innermost(path, settings.folders)
        }
        if hidden == {path: record.is_hidden for path, record in records.items()}:
            self._latest = None
            return stored
        if not ((latest := self._latest) and latest[0] is stored and latest[1] == hidden):
            latest = self._latest = (stored, hidden, _seen(stored, hidden))
        return latest[2]

    def forget(self) -> None:
        self._latest = None


def _seen(stored: Snapshot, hidden: dict[str, bool]) -> Snapshot:
    """`hidden` lacks the removed folders. They are not offline, so their rows count as gone."""
    records, segments = stored.manifest.folders, stored.manifest.segments
    if removed := records.keys() - hidden.keys():
        is_kept = ~stored.in_folders(lambda folder: innermost(folder, records) in removed)
        segments = tuple(
            replace(entry, live=entry.live & is_kept[first : first + len(entry.live)])
            for entry, first in zip(segments, stored.first_rows, strict=False)
        )
    folders = {path: replace(records[path], is_hidden=is_hidden) for path, is_hidden in hidden.items()}
    return Snapshot(replace(stored.manifest, folders=folders, segments=segments), stored.files)


def _is_hidden(path: str, record: FolderRecord, settings: Settings) -> bool:
    if path in settings.show_offline:
        return False
    # Asking a network drive could hang the search, so there the writer's last look counts.
    return record.is_offline if record.is_remote else is_offline(path, record)
