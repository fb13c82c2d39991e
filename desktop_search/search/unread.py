"""Finds the files that might match a query if all their text had been read."""

import numpy as np

from desktop_search.query.tree import Node, Not, Phrase, Scope, Wildcard, Word, is_filter
from desktop_search.records.document import Kind
from desktop_search.records.reasons import Category, Code
from desktop_search.records.unread import UnreadCounts, UnreadFile
from desktop_search.search.matchers import AllOf
from desktop_search.search.tiers import Tier
from desktop_search.segments.schema import Role, label_key
from desktop_search.store.family import Family
from desktop_search.store.snapshot import Snapshot


class UnreadFinder:
    """The finder of the unread files that could change a count. One thread at a time."""

    def __init__(self) -> None:
        self._failures: dict[str, list[int]] = {}
        """For each segment, its rows that were not read. A segment never changes, so they are found once."""

    def find(self, snapshot: Snapshot, full: Tier, listed: int) -> UnreadCounts:
        """Nearly everyone has photos, so a count has only the likely pictures. A list has them all."""
        settled = [clause.matcher for clause in full.plan.clauses if _is_settled(clause.node)]
        if len(settled) == len(full.plan.clauses):
            return UnreadCounts()
        scanned = _documents_of(snapshot, np.flatnonzero(snapshot.having(Role.HAS_SCANS)))
        failed = _documents_of(snapshot, self._failed_rows(snapshot))
        unread = AllOf(settled).match((scanned | failed) & snapshot.documents & ~full.mask)
        is_picture = snapshot.column("kind") == Kind.IMAGE
        scans, others, pictures = (
            np.flatnonzero(unread & group)
            for group in (scanned & ~is_picture, ~scanned, scanned & is_picture)
        )
        if len(pictures) and (full.mask & snapshot.documents & ~is_picture).any():
            is_likely = _may_be_papers(Family(snapshot), pictures, full.mask & ~is_picture)
            pictures = np.concatenate((pictures[is_likely], pictures[~is_likely] if listed else pictures[:0]))
        first = np.concatenate((scans, others, pictures))[:listed].tolist()
        return UnreadCounts(
            len(scans), len(pictures), len(others), tuple(_file(snapshot, row) for row in first)
        )

    def _failed_rows(self, snapshot: Snapshot) -> np.ndarray:
        known, self._failures = self._failures, {}
        has_problem, rows = snapshot.having(Role.HAS_PROBLEM), [np.empty(0, int)]
        for entry, start in zip(snapshot.manifest.segments, snapshot.first_rows, strict=False):
            if (failures := known.get(entry.name)) is None:
                troubled = np.flatnonzero(has_problem[start : start + len(entry.live)]).tolist()
                failures = [row for row in troubled if _is_failure(snapshot, start + row)]
            self._failures[entry.name] = failures
            rows.append(start + np.array(failures, int))
        return np.concatenate(rows)


def _may_be_papers(family: Family, pictures: np.ndarray, matches: np.ndarray) -> np.ndarray:
    """Which pictures are in a scanner's format, lie beside a match, or are attached to one."""
    snapshot = family.snapshot
    is_member = snapshot.having(Role.MEMBER)
    has_match = np.zeros(len(family.folder_rows) + 1, bool)
    has_match[family.containers[matches & snapshot.documents]] = True
    is_beside = has_match[family.containers[pictures]] & ~is_member[pictures]
    is_tiff = np.isin(snapshot.column("extension")[pictures], [label_key("tif"), label_key("tiff")])
    is_likely: np.ndarray = is_tiff | is_beside | np.isin(pictures, family.attached_to(matches))
    return is_likely


def _is_settled(node: Node) -> bool:
    """Whether a file that fails it would still fail it with more text."""
    is_in_name = isinstance(node, Word | Phrase | Wildcard) and node.scope is Scope.NAME
    return is_in_name or is_filter(node) or isinstance(node, Not)


def _is_failure(snapshot: Snapshot, row: int) -> bool:
    """Secrets are left out on purpose, and a scan without words has been read."""
    reason = snapshot.problem(row)
    return (
        reason is not None
        and reason.category is not Category.SECRET
        and reason.code is not Code.NOTHING_RECOGNISED
    )


def _documents_of(snapshot: Snapshot, rows: np.ndarray) -> np.ndarray:
    mask = np.zeros(snapshot.row_count + 1, bool)
    mask[snapshot.owners[rows]] = True
    return mask[:-1]


def _file(snapshot: Snapshot, document: int) -> UnreadFile:
    path, details = snapshot.describe(document)
    reasons = filter(None, map(snapshot.problem, snapshot.parts.get(document, [document])))
    unrecognised = "a picture" if snapshot.column("kind")[document] == Kind.IMAGE else "some pages are scans"
    return UnreadFile(path, details.member or None, str(next(reasons, unrecognised)))
