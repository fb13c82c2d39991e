"""What holds each row of a snapshot: the folder that it is in, and the message that it is attached to."""

from functools import cached_property

import numpy as np

from desktop_search.loops.score import pass_down
from desktop_search.segments.schema import Role
from desktop_search.store.snapshot import Snapshot


class Family:
    """The tree of a snapshot's folders, and its messages' attachments. Folders are numbered by row."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    @cached_property
    def folder_rows(self) -> np.ndarray:
        return np.flatnonzero(self.snapshot.folders)

    @cached_property
    def containers(self) -> np.ndarray:
        """The number of the folder that each row lies directly in, or else the number of folders."""
        snapshot = self.snapshot
        keys, containers = snapshot.values("file", self.folder_rows), [np.empty(0, np.uint32)]
        is_folder = np.split(snapshot.folders, snapshot.first_rows[1:-1])
        for segment, folders in zip(snapshot.segments, is_folder, strict=False):
            numbers = _places(keys, segment.folder_keys.reshape(-1)).astype(np.uint32)
            containers.append(numbers.take(2 * segment.column("folder") + folders))
        joined = np.concatenate(containers)
        is_own_parent = joined[self.folder_rows] == np.arange(len(keys))  # the root of a drive
        joined[self.folder_rows[is_own_parent]] = len(keys)
        return joined

    def steps_below(self, rows: np.ndarray) -> np.ndarray:
        """How many steps each row is below the nearest of some folders' rows. Zero if it is in none."""
        steps = np.zeros(len(self.folder_rows) + 1, np.uint8)
        steps[self.folder_rows.searchsorted(rows)] = 1
        return pass_down(steps.data, *self._top_down, self.containers.data)

    def ancestor(self, row: int, steps: int) -> int:
        """The row of the folder that many steps above a row, or else of the topmost."""
        for _ in range(steps):
            if (number := self.containers.item(row)) < len(self.folder_rows):
                row = self.folder_rows.item(number)
        return row

    def contents(self, row: int) -> np.ndarray:
        """The folders and files that lie directly in a folder."""
        is_file = self.snapshot.findable & ~self.snapshot.having(Role.MEMBER)
        return np.flatnonzero(is_file & (self.containers == self.folder_rows.searchsorted(row)))

    @cached_property
    def times(self) -> np.ndarray:
        """`Snapshot.times`, in which a folder has the time of the newest file anywhere in it."""
        times, documents = self.snapshot.times.copy(), self.snapshot.documents
        newest = np.zeros(len(self.folder_rows) + 1)
        np.maximum.at(newest, self.containers[documents], times[documents])
        for folders, parents in reversed(self._levels):
            np.maximum.at(newest, parents, newest[folders])
        times[self.folder_rows] = newest[:-1]
        return times

    @cached_property
    def attachments(self) -> tuple[np.ndarray, np.ndarray]:
        """The attachments, ascending, and the message of each."""
        snapshot = self.snapshot
        depths = snapshot.column("attachment_depth")
        attached = np.flatnonzero(snapshot.documents & (depths != 0))
        messages = np.flatnonzero(snapshot.documents & snapshot.having(Role.HAS_ATTACHMENTS))
        # A file's key is well mixed, so adding a row's sequence to it makes a key for the row.
        keys = [
            snapshot.values("file", rows) + snapshot.values("sequence", rows) for rows in (messages, attached)
        ]
        distances = snapshot.values("message_distance", attached)
        places = _places(keys[0], keys[1] - distances)
        is_known = (places < len(messages)) & (distances != 0)
        return attached[is_known], messages[places[is_known]]

    @cached_property
    def messages(self) -> np.ndarray:
        """A mask of the messages that have attachments."""
        mask = np.zeros(self.snapshot.row_count, bool)
        mask[self.attachments[1]] = True
        return mask

    def attached_to(self, messages: np.ndarray) -> np.ndarray:
        """The attachments of a mask of messages."""
        attached, owners = self.attachments
        found: np.ndarray = attached[messages[owners]]
        return found

    def message_of(self, row: int) -> int | None:
        attached, owners = self.attachments
        at = attached.searchsorted(row)
        return int(owners[at]) if at < len(attached) and attached[at] == row else None

    @cached_property
    def _top_down(self) -> tuple[memoryview, memoryview]:
        """The folders that have a parent, each after it, and their parents."""
        folders, parents = np.concatenate(
            [np.empty((2, 0), np.uint32), *self._levels], axis=1, dtype=np.uint32, casting="unsafe"
        )
        return folders.data, parents.data

    @cached_property
    def _levels(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """From the top down, the folders at each depth and their parents."""
        parents, levels = self.containers[self.folder_rows], []
        is_reached = np.append(parents == len(parents), False)
        while len(folders := np.flatnonzero(is_reached[parents] & ~is_reached[:-1])):
            levels.append((folders, parents[folders]))
            is_reached[folders] = True
        return levels


def _places(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where each wanted key is among the keys, or else their number."""
    order = np.append(np.argsort(keys), len(keys))
    ascending = np.append(keys[order[:-1]], np.uint64(0))
    at = ascending[:-1].searchsorted(wanted)
    return np.where(ascending[at] == wanted, order[at], len(keys))
