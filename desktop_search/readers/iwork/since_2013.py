"""Finds the text among the objects of a Pages, Keynote or Numbers document since 2013."""

from collections.abc import Iterator, Sequence

from desktop_search.readers.iwork.objects import Fields, ObjectStore, StoredObject
from desktop_search.readers.iwork.paged_prose import PagedProse
from desktop_search.readers.iwork.tables import IworkTable
from desktop_search.readers.package import Package
from desktop_search.readers.problems import ReadError
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code

_ROOT, _MAIN_PART = 1, "Index/Document.iwa"
# The types of objects.
_PAGES_DOCUMENT, _FORM, _SLIDE_NODE = 10000, 3, 4
_PLACEHOLDERS, _TEXTS = (7, 12), (2001, 2005)
_LINK, _COMMENT, _CHART, _TABLE = 2032, 3056, 5021, 6001
# Documents, sheets, slides, Keynote's theme, style sheets and formulas all lead away from the page at hand.
_ELSEWHERE = frozenset((*range(1, 7), 10, 401, *range(4000, 5000)))
_CELL_TEXT = 5
_CHART_EXTENSION = 10000
# Control codes stand for breaks of sections, columns and pages, and for the marks of notes.
_BREAKS = str.maketrans(dict.fromkeys([*range(9), *range(11, 32), 0x2028, 0x2029], "\n") | {0xFFFC: " "})


def read_objects(package: Package) -> Document:
    store = ObjectStore(package)
    if _ROOT not in store.objects:
        # The Index.zip of a locked package folder has no other sign than that its parts are noise.
        is_locked = _MAIN_PART in package and not store.objects
        raise ReadError(Code.NEEDS_PASSWORD if is_locked else Code.PART_MISSING)
    walk, root = _ObjectWalk(store), store.fields(_ROOT)
    if store.objects[_ROOT].type == _PAGES_DOCUMENT:
        walk.read([*root.references(4), *store.objects])  # the body first
        return walk.prose.document(Kind.DOCUMENT)
    if any(stored.type == _SLIDE_NODE for stored in store.objects.values()):
        for slide in _slides(store, store.follow(root, 2).child(3)):
            walk.read_slide(slide)
        return walk.prose.document(Kind.PRESENTATION)
    for sheet in root.references(1):
        walk.read_sheet(sheet)
    return walk.prose.document(Kind.SPREADSHEET)


def _slides(store: ObjectStore, tree: Fields) -> Iterator[int]:
    """Older files nest the slides under one node, and newer ones list them."""
    waiting, seen = (tree.references(2) or tree.references(1))[::-1], set()
    while waiting:
        if (identifier := waiting.pop()) not in seen:
            seen.add(identifier)
            node = store.fields(identifier)
            yield from node.references(2)
            waiting += reversed(node.references(1))


class _ObjectWalk:
    """A walk that reads each object once, followed by those that it owns."""

    def __init__(self, store: ObjectStore) -> None:
        self.prose = PagedProse()
        self._store = store
        self._unread = dict(store.objects)

    def read_slide(self, identifier: int) -> None:
        slide = self._store.fields(identifier)
        self.read(slide.references(5), is_heading=True)
        self.read([*slide.references(6), *slide.references(7), *self._store.objects[identifier].owned])
        # A master's fixed text is read with its first slide. Its placeholders only prompt for text.
        master = self._store.follow(slide, 17)
        prompts = {prompt for entry in master.children(28) for prompt in entry.references(2)}
        drawn = (each for each in master.references(7) if each in self._unread and each not in prompts)
        self.read([each for each in drawn if self._unread[each].type not in _PLACEHOLDERS])
        self.prose.end_slide()

    def read_sheet(self, identifier: int) -> None:
        sheet, stored = self._store.fields(identifier), self._store.objects[identifier]
        is_form = stored.type == _FORM  # It wraps a sheet's fields, and shows a table of another sheet.
        self.read([] if is_form else [*sheet.references(2), *stored.owned])
        self.prose.end_sheet((sheet.child(1) if is_form else sheet).string(1))

    def read(self, identifiers: Sequence[int], is_heading: bool = False) -> None:
        self._store.source.on_progress()
        waiting = list(reversed(identifiers))
        while waiting:
            stored = self._unread.pop(waiting.pop(), None)
            if stored and stored.type not in _ELSEWHERE:
                for line in "\n".join(self._texts(stored)).translate(_BREAKS).split("\n"):
                    self.prose.add_line(line, is_heading)
                waiting += reversed(stored.owned)

    def _texts(self, stored: StoredObject) -> Iterator[str]:
        object_type, content, _ = stored
        if object_type in _TEXTS:
            if (storage := Fields(content)).number(1) != _CELL_TEXT:  # which is read with its table
                yield storage.string(3)
        elif object_type == _COMMENT:
            yield Fields(content).string(1)
        elif object_type == _LINK:
            yield Fields(content).string(2)
        elif object_type == _CHART:
            grid = Fields(content).child(_CHART_EXTENSION).child(7)
            yield from grid.strings(1) + grid.strings(2)
        elif object_type == _TABLE:
            model = Fields(content)
            if model.number(22):  # The name is shown.
                yield model.string(8)
            yield from map("\t".join, IworkTable(self._store, model).rows())
