"""Imitations of the parts of macOS that we call, after Apple's headers and manual pages.

The disk follows the APFS guide and fcntl(2), cloud folders setiopolicy_np(3) and technical note TN3150,
events FSEvents.h, and hotkeys CarbonEvents.h.
"""

import ctypes
import errno
import fcntl
import os
import queue
import sys
import threading
import unicodedata
from types import SimpleNamespace

import watchdog.observers  # noqa: F401  (it needs the real C library as it loads)

from desktop_search.systems import drives, file_system, processes
from desktop_search.systems.macos import MacDrives, MacFileSystem, MacProcesses

F_GETPATH, F_FULLFSYNC = 50, 51
IOPOL_TYPE_DISK, IOPOL_TYPE_VFS_MATERIALIZE_DATALESS_FILES = 0, 3
IOPOL_SCOPE_PROCESS, IOPOL_SCOPE_THREAD = 0, 1
IOPOL_MATERIALIZE_DATALESS_FILES_OFF = 1


def _folded(name):
    return unicodedata.normalize("NFC", name).lower()


class ImitatedMac:
    """Below `top`, any spelling finds a name, and `cloud_only` folders are fetched when they are used."""

    def __init__(self, top, monkeypatch):
        self.cloud_only, self.fetched, self.attributes, self.policies = set(), [], {}, {}
        self.streams = queue.SimpleQueue()
        self._top, self._listdir = str(top), os.listdir
        for ours, theirs in ((file_system, MacFileSystem), (drives, MacDrives), (processes, MacProcesses)):
            monkeypatch.setattr(ours, "__class__", theirs)
        for name in ("stat", "lstat", "open", "scandir", "access"):
            monkeypatch.setattr(os, name, self._on_this_disk(getattr(os, name)))
        monkeypatch.setattr(MacFileSystem, "lstat", staticmethod(os.lstat))
        monkeypatch.setattr(fcntl, "fcntl", self._fcntl)
        monkeypatch.setattr(ctypes, "CDLL", lambda *_, **__: self)
        monkeypatch.setitem(sys.modules, "_watchdog_fsevents", sys.modules[__name__])
        monkeypatch.setattr(Stream, "mac", self)

    def real(self, path):
        place = self._top
        for name in filter(None, path[len(self._top) :].split("/")):
            self._look_into(place)
            names = self._listdir(place)
            place += "/" + next((each for each in names if _folded(each) == _folded(name)), name)
        return place

    def getiopolicy_np(self, kind, scope):
        return self.policies.get(self._subject(kind, scope), 0)

    def setiopolicy_np(self, kind, scope, policy):
        self.policies[self._subject(kind, scope)] = policy
        return 0

    def setxattr(self, path, name, value, size, position, options):
        if not os.path.exists(path):
            return -1
        self.attributes[path, name] = value[position : size.value]
        return 0

    def _subject(self, kind, scope):
        return kind, threading.get_ident() if scope == IOPOL_SCOPE_THREAD else "process"

    def _look_into(self, folder):
        if folder in self.cloud_only:
            policy = self.getiopolicy_np(IOPOL_TYPE_VFS_MATERIALIZE_DATALESS_FILES, IOPOL_SCOPE_THREAD)
            if policy == IOPOL_MATERIALIZE_DATALESS_FILES_OFF:
                raise OSError(errno.EDEADLK, os.strerror(errno.EDEADLK))
            self.fetched.append(folder)

    def _on_this_disk(self, function):
        def call(path=".", *arguments, **options):
            if isinstance(path, str | os.PathLike) and str(path).startswith(self._top):
                try:
                    path = self.real(str(path))
                    if function.__name__ == "scandir":
                        self._look_into(path)
                except OSError:
                    if function.__name__ == "access":
                        return False
                    raise
            return function(path, *arguments, **options)

        return call

    def _fcntl(self, descriptor, command, buffer=b"", real=fcntl.fcntl):
        if command == F_GETPATH:
            assert len(buffer) >= 1024
            return os.fsencode(os.readlink(f"/proc/self/fd/{descriptor}")).ljust(len(buffer), b"\0")
        return 0 if command == F_FULLFSYNC else real(descriptor, command, buffer or 0)


class Stream:
    """An event stream, as watchdog's extension module offers it. Events have the disk's own spelling."""

    mac = None

    def __init__(self, paths, latency):
        self.folder, self._stopped = self.mac.real(paths[0]), threading.Event()

    def run(self, callback, on_started):
        self.send = lambda name, flags: callback([f"{self.folder}/{name}"], [1], [flags], [1])
        self.mac.streams.put(self)
        on_started()
        self._stopped.wait()

    def stop(self):
        self._stopped.set()


class ImitatedCarbon:
    """Carbon's hotkeys, and the two Python packages through which they are reached."""

    COMMAND, SHIFT, OPTION, CONTROL, SPACE, ESCAPE = 0x100, 0x200, 0x800, 0x1000, 49, 53

    def __init__(self, monkeypatch):
        self.of_other_programs, self.ours, self._held = set(), {}, None
        # Spotlight, Finder's search, the two for input sources, the character viewer, and Force Quit.
        masks = (self.COMMAND, self.COMMAND | self.OPTION, self.CONTROL, self.CONTROL | self.OPTION)
        keys = [(self.SPACE, mask) for mask in (*masks, self.CONTROL | self.COMMAND)]
        self.shortcuts = [
            {
                "kHISymbolicHotKeyCode": code,
                "kHISymbolicHotKeyModifiers": mask,
                "kHISymbolicHotKeyEnabled": True,
            }
            for code, mask in (*keys, (self.ESCAPE, self.COMMAND | self.OPTION))
        ]
        self.GetEventDispatcherTarget = lambda: 1
        constants = SimpleNamespace(
            cmdKey=self.COMMAND,
            shiftKey=self.SHIFT,
            optionKey=self.OPTION,
            controlKey=self.CONTROL,
            kVK_Space=self.SPACE,
            kVK_Esc=self.ESCAPE,
        )
        library = SimpleNamespace(
            constants=constants, mask=lambda *keys: sum(keys), quickHotKey=self._decorator
        )
        monkeypatch.setitem(sys.modules, "quickmachotkey", library)
        monkeypatch.setitem(sys.modules, "objc", SimpleNamespace(objc_object=lambda c_void_p: self.shortcuts))
        monkeypatch.setattr(ctypes, "CDLL", lambda path: self)

    def CopySymbolicHotKeys(self, array):
        array.contents.value = 1
        return 0

    def CFRelease(self, array):
        assert array.value == 1

    def RegisterEventHotKey(self, code, mask, identity, target, options, hotkey):
        if mask in (self.OPTION, self.OPTION | self.SHIFT):
            return -9868  # as macOS 15.0 answers
        if options & 1 and (code, mask) in self.of_other_programs:
            return -9878
        self._held = (code, mask)
        return 0

    def UnregisterEventHotKey(self, hotkey):
        self._held = None

    def _decorator(self, virtualKey, modifierMask):
        def register(handler):
            if self._held is None:
                self.ours[virtualKey, modifierMask] = handler
            return SimpleNamespace(unregister=self.ours.clear)

        return register
