"""The folders of a pst or ost file."""

from desktop_search.readers.outlook.heap import Heap
from desktop_search.readers.outlook.node_database import NodeDatabase
from desktop_search.readers.outlook.properties import Properties

_ROOT, _NAME = 0x122, 0x3001
_MAILBOX_TOP = "IPM_SUBTREE"
"""In an ost file, the folders that Outlook shows are one level further down, in this one."""


class FolderPaths(dict[int, str]):
    """The path of each folder as Outlook shows it, such as Inbox/Bills, made when its id is looked up."""

    def __init__(self, database: NodeDatabase) -> None:
        self._database = database

    def __missing__(self, folder_id: int) -> str:
        names: dict[int, str] = {}
        step = folder_id
        try:
            while step != _ROOT and step not in names and (node := self._database.node(step)):
                names[step] = Properties(Heap(self._database, node).properties()).string(_NAME)
                step = node.parent
        except Exception:
            pass  # The messages of a damaged folder are whole, and go by the names that could be read.
        if step == _ROOT and len(names) > 1:
            names.popitem()  # It stands for the data file itself.
        path = "/".join(name for name in reversed(names.values()) if name != _MAILBOX_TOP)
        return self.setdefault(folder_id, path)
