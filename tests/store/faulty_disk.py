"""A disk that fails on cue, and can show what a power cut would leave of it."""

import errno
import inspect
import io
import os
from itertools import product
from pathlib import Path

from desktop_search.disk import Disk


class PowerCut(BaseException):
    pass


class Node:
    """A file or folder. Only what was synced is sure to survive."""

    def __init__(self, is_folder):
        self.is_folder = is_folder
        self.content = self.synced_content = b""
        self.children, self.synced_children = {}, {}


class FaultyDisk(Disk):
    def __init__(self, root, skipped_sync=None):
        self.sync_sites = set()
        self.operations = 0
        self.fail_at, self.is_full = None, False
        self._root, self._top = root, _durable(root)
        self._skipped_sync = skipped_sync

    def make_folder(self, path):
        if not path.is_dir():
            self.make_folder(path.parent)
            self._operate()
            path.mkdir()
            self._node(path.parent).children[path.name] = Node(True)

    def create(self, path):
        self._operate()
        path.write_bytes(b"")
        node = self._node(path.parent).children.setdefault(path.name, Node(False))
        node.content = b""
        return _File(self, path, node)

    def sync_file(self, path):
        if self._syncs():
            self._node(path).synced_content = self._node(path).content

    def sync_folder(self, path):
        if self._syncs():
            self._node(path).synced_children = dict(self._node(path).children)

    def replace(self, source, target):
        self._operate()
        os.replace(source, target)
        self._node(target.parent).children[target.name] = self._node(source.parent).children.pop(source.name)

    def remove(self, path):
        self._operate()
        super().remove(path)
        self._node(path.parent).children.pop(path.name, None)

    def aftermaths(self):
        """Each way that a power cut now could leave things: {relative path: bytes, or None for a folder}.

        Unsynced data is lost, and each unsynced change of a name may or may not have reached the disk.
        """
        return _outcomes(self._top, Path())

    def _node(self, path):
        node = self._top
        for name in path.relative_to(self._root).parts:
            node = node.children[name]
        return node

    def _operate(self):
        self.operations += 1
        if self.operations == self.fail_at:
            raise OSError(errno.ENOSPC, "No space left on device") if self.is_full else PowerCut()

    def _syncs(self):
        self._operate()
        frame, site = inspect.currentframe(), []
        while frame := frame.f_back:
            if Path(frame.f_code.co_filename).name in ("directory.py", "disk.py"):
                site.append((frame.f_code.co_name, frame.f_lineno))
        if site:  # a merge's own sync only saves time later
            self.sync_sites.add(tuple(site))
        return tuple(site) != self._skipped_sync


class _File(io.BytesIO):
    def __init__(self, disk, path, node):
        super().__init__()
        self._disk, self._path, self._node = disk, path, node

    def __exit__(self, kind, *_):
        if kind is None:
            self._path.write_bytes(self.getvalue()[: self.tell() // 2])
            self._disk._operate()
            self._node.content = self.getvalue()
            self._path.write_bytes(self._node.content)


def _durable(path):
    """What is on the disk already."""
    node = Node(path.is_dir())
    if node.is_folder:
        node.children = {child.name: _durable(child) for child in path.iterdir()}
        node.synced_children = dict(node.children)
    else:
        node.content = node.synced_content = path.read_bytes()
    return node


def _outcomes(node, path):
    if node is None:
        return [{}]
    if not node.is_folder:
        return [{path: node.synced_content}]
    choices = []
    for name in sorted(node.children.keys() | node.synced_children.keys()):
        versions = dict.fromkeys((node.synced_children.get(name), node.children.get(name)))
        choices.append([outcome for version in versions for outcome in _outcomes(version, path / name)])
    return [
        {path: None} | {name: data for part in parts for name, data in part.items()}
        for parts in product(*choices)
    ]
