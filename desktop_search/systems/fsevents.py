"""Events on macOS. watchdog's own reading of them hides lost events, and lists folders that are moved in."""

from watchdog import events
from watchdog.observers.fsevents import FSEventsEmitter

# From FSEvents.h.
_MUST_SCAN_SUBFOLDERS, _USER_DROPPED, _KERNEL_DROPPED, _ROOT_CHANGED = 0x1, 0x2, 0x4, 0x20
_MOUNTED_OR_UNMOUNTED = 0x40 | 0x80
_CREATED_REMOVED_OR_RENAMED = 0x100 | 0x200 | 0x800
_IS_FOLDER = 0x20000


class PlaceEmitter(FSEventsEmitter):
    """An emitter that says only where to look."""

    def events_callback(
        self, paths: list[bytes], inodes: list[int], flags: list[int], ids: list[int]
    ) -> None:
        for path, flag in zip(paths, flags, strict=True):
            if flag & (_USER_DROPPED | _KERNEL_DROPPED | _ROOT_CHANGED | _MUST_SCAN_SUBFOLDERS):
                self.queue_event(events.EventsLostEvent(path))
            elif flag & _IS_FOLDER and not flag & (_CREATED_REMOVED_OR_RENAMED | _MOUNTED_OR_UNMOUNTED):
                self.queue_event(events.DirAttribEvent(path))
            else:
                self.queue_event(events.FileModifiedEvent(path))
            if flag & _ROOT_CHANGED:
                self.stop()
