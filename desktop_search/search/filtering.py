"""The documents that pass a filter, from the per-row columns."""

import os
import re
import unicodedata

import numpy as np

from desktop_search.query.tree import (
    Dated,
    Extension,
    Filter,
    HasAttachment,
    InFolder,
    Modified,
    OfKind,
    Size,
)
from desktop_search.records.document import DATED_BY_EVENT, Kind
from desktop_search.records.extensions import extension_of
from desktop_search.segments.schema import Role, label_key
from desktop_search.store.family import Family
from desktop_search.store.snapshot import Snapshot


def filter_mask(family: Family, node: Filter) -> np.ndarray:
    snapshot = family.snapshot
    mask: np.ndarray
    if isinstance(node, Extension):
        mask = snapshot.column("extension") == label_key(node.value.rpartition(".")[2])
        for row in np.flatnonzero(mask).tolist() if "." in node.value else ():  # as in tar.gz
            details = snapshot.describe(row)[1]
            mask[row] = (details.member or details.name).casefold().endswith(f".{node.value}")
        if node.is_prefix:
            keys, rows = np.unique(snapshot.column("extension"), return_index=True)
            names = (details.member or details.name for _, details in map(snapshot.describe, rows.tolist()))
            mask = np.isin(
                snapshot.column("extension"),
                keys[np.array([extension_of(name).startswith(node.value) for name in names], bool)],
            )
    elif isinstance(node, OfKind):
        mask = _of_kinds(snapshot, node.kinds)
    elif isinstance(node, InFolder):
        mask = _in_folder(family, node.value, node.is_prefix)
    elif isinstance(node, HasAttachment):
        mask = snapshot.having(Role.HAS_ATTACHMENTS) | (snapshot.column("attachment_depth") > 0)
    elif isinstance(node, Dated):
        was_saved_then = _between(snapshot.times, node) & ~_of_kinds(snapshot, DATED_BY_EVENT)
        mask = (_between(snapshot.dates, node) | was_saved_then) & snapshot.documents
    else:
        mask = _between(family.times if isinstance(node, Modified) else snapshot.sizes, node)
    return mask


def _between(values: np.ndarray, limits: Modified | Dated | Size) -> np.ndarray:
    return (values >= limits.low) & (values < limits.high)


def _of_kinds(snapshot: Snapshot, kinds: tuple[Kind, ...]) -> np.ndarray:
    mask: np.ndarray = np.logical_or.reduce([snapshot.column("kind") == np.uint8(kind) for kind in kinds])
    return mask


def _in_folder(family: Family, value: str, is_unfinished: bool) -> np.ndarray:
    snapshot, search = family.snapshot, _folder_pattern(value, is_unfinished).search
    mask = snapshot.in_folders(lambda folder: bool(search(_comparable(folder))))
    # A folder is not in itself. Only the topmost that match can have a parent that does not.
    is_inside = np.append(mask[family.folder_rows], False)
    for row in family.folder_rows[
        is_inside[:-1] & ~is_inside[family.containers[family.folder_rows]]
    ].tolist():
        mask[row] = bool(search(_comparable(os.path.dirname(snapshot.describe(row)[0]))))
    return mask


def _folder_pattern(value: str, is_unfinished: bool) -> re.Pattern[str]:
    """A whole path, or whole words of a folder's name, or of several names in a row."""
    if value.isprintable() and value.startswith("~"):
        value = os.path.expanduser(value)
    elif value.isprintable() and re.match(r"\.\.?(?:[/\\]|$)", value):
        value = os.path.realpath(value)
    if os.path.isabs(value):
        return re.compile("^" + re.escape(_comparable(value)[: -1 if is_unfinished else None]))
    name = _comparable(value).strip("/")
    before = _same_class(name[:1])
    after = "" if is_unfinished else _same_class(name[-1:])
    words = r"[\s_-]+".join(map(re.escape, re.split(r"[\s_-]+", name)))
    return re.compile((before and f"(?<!{before})") + words + (after and f"(?!{after})"))


def _same_class(character: str) -> str:
    """A pattern for what would carry on the word or number that a character is in."""
    return r"\d" if character.isdigit() else r"[^\W\d_]" if character.isalpha() else ""


def _comparable(path: str) -> str:
    path = path.lower() if path.isascii() else unicodedata.normalize("NFC", path.casefold())
    return "/" + path.replace("\\", "/").strip("/") + "/" if path.strip("/\\") else "/"
