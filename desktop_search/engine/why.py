"""Says in a sentence why a file is or is not found, and what would fix it."""

import os
import stat
from pathlib import Path

import numpy as np

from desktop_search.engine.searchers import SearcherManager, upgrade_notice
from desktop_search.engine.status import folder_state
from desktop_search.folders.apple import main_file_of
from desktop_search.folders.fingerprint import fingerprint
from desktop_search.folders.rules import Rules
from desktop_search.query.parser import parse, quoted
from desktop_search.query.tree import Not, is_filter
from desktop_search.records.reasons import Category
from desktop_search.records.status import Finding, FolderState, Progress, Remedy, Verdict
from desktop_search.search.options import Options
from desktop_search.search.searcher import Searcher
from desktop_search.segments.schema import Role, path_key
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings
from desktop_search.store.manifest import FolderRecord
from desktop_search.store.snapshot import Snapshot, innermost, is_within
from desktop_search.systems import drives, file_system


def explain_file(
    home: Home,
    settings: Settings,
    searchers: SearcherManager,
    progress: Progress,
    file: str,
    query: str | None,
) -> Verdict:
    path = file_system.real_path(file)
    path = next((str(parent) for parent in Path(path).parents if main_file_of(str(parent))), path)
    container = next((parent for parent in Path(path).parents if os.path.isfile(parent)), None)
    member = Path(path).relative_to(container).as_posix() if container else None
    path, snapshot = str(container or path), searchers.snapshot()  # a member is found through its file
    rows = (snapshot.column("file") == path_key(path)) & snapshot.visible
    if verdict := _why_not_indexed(home, settings, snapshot, progress, path, member, rows):
        return verdict
    name, options = os.path.basename(path), searchers.options()
    by_query = (
        searchers.use(lambda searcher: _against_query(searcher, path, query, options)) if query else None
    )
    troubled = rows & snapshot.having(Role.HAS_PROBLEM)
    if member and (own := rows & (snapshot.column("document") == path_key(path, member))).any():
        troubled &= own
    if troubled.any() and not (by_query and by_query.is_found):
        return _explain_problem(snapshot, int(troubled.argmax()), settings)
    if by_query:
        return by_query
    if (rows & snapshot.rows_where(lambda segment: segment.needs_upgrade)).any():
        return Verdict(
            True, Finding.BEHIND, f"{name} is indexed. {upgrade_notice(snapshot)}", Remedy.CATCH_UP
        )
    if not snapshot.column("digest")[rows].any():
        sentence = f"{name} holds no text that can be read, so it is found by its name only."
        return Verdict(True, Finding.NAME_ONLY, sentence, Remedy.SEARCH, _by_name(name))
    sentence = f"{name} is indexed and up to date, so its name and its words find it."
    return Verdict(True, Finding.FOUND, sentence, Remedy.SEARCH, _by_name(name))


def _explain_problem(snapshot: Snapshot, row: int, settings: Settings) -> Verdict:
    (path, details), reason = snapshot.describe(row), snapshot.problem(row)
    assert reason
    subject = f"{details.member} in {details.name}" if details.member else details.name
    sentence = f"{subject} is found by its name, but was not read in full ({reason}): {reason.advice}."
    if reason.category is Category.SECRET:
        place = os.path.join(path, details.member) if details.member else path
        return Verdict(False, reason.category, sentence, Remedy.INCLUDE, place)
    needs_ocr = reason.category is Category.NO_TEXT and not settings.ocr
    return Verdict(False, reason.category, sentence, Remedy.TURN_ON_OCR if needs_ocr else None)


def _why_not_indexed(
    home: Home,
    settings: Settings,
    snapshot: Snapshot,
    progress: Progress,
    path: str,
    member: str | None,
    rows: np.ndarray,
) -> Verdict | None:
    name, root = os.path.basename(path), innermost(path, settings.folders)
    record = snapshot.manifest.folders.get(root or "", FolderRecord())
    state = folder_state(root, record, settings, progress) if root else None
    if state is FolderState.OFFLINE:
        sentence = f"{name} is in {root}, which is offline: connect or unlock its drive."
        return (
            None
            if rows.any() and root in settings.show_offline
            else Verdict(False, Finding.OFFLINE, sentence)
        )
    try:
        status = main_file[1] if (main_file := main_file_of(path)) else os.stat(file_system.reachable(path))
    except OSError as error:
        sentence = f"{path} cannot be found on the disk ({error.strerror}): check the path."
        return Verdict(False, Finding.MISSING, sentence)
    is_folder = stat.S_ISDIR(status.st_mode)
    if root is None:
        folder = path if is_folder else os.path.dirname(path)
        sentence = f"{name} is outside every indexed folder: add {folder}."
        return Verdict(False, Finding.OUTSIDE, sentence, Remedy.ADD_FOLDER, folder)
    if verdict := _why_excluded(
        home, Rules(settings.exclude, home.own_paths()), root, path, member, is_folder
    ):
        return verdict
    mount = drives.mount_of(path).path
    if mount != root and is_within(mount, root) and os.path.isdir(mount):
        sentence = f"{name} is on another drive, mounted at {mount}: add that as a folder."
        return Verdict(False, Finding.OTHER_DRIVE, sentence, Remedy.ADD_FOLDER, mount)
    if is_folder:
        sentence = f"{name} is a folder, and the files in it are indexed."
        return Verdict(True, Finding.FOUND, sentence, Remedy.SEARCH, f"in:{quoted(path)}")
    if not stat.S_ISREG(status.st_mode):
        sentence = f"{name} is a pipe, socket or device, and only ordinary files are indexed."
        return Verdict(False, Finding.SPECIAL, sentence)
    fingerprints = snapshot.column("stamp")[rows]
    if fingerprint(status) in fingerprints.tolist() or (
        not fingerprints.any() and snapshot.having(Role.HAS_PROBLEM)[rows].any()
    ):
        return None
    what = f"{name} has changed since it was read" if rows.any() else f"{name} has not been read yet"
    if state is FolderState.PAUSED:
        return Verdict(
            False, Finding.PAUSED, f"{what}, because indexing is paused: resume it.", Remedy.RESUME
        )
    if root in progress.pending:
        return Verdict(False, Finding.QUEUED, f"{what} and is still queued: wait for indexing to reach it.")
    return Verdict(False, Finding.BEHIND, f"{what}: catch up with `desktop-search index`.", Remedy.CATCH_UP)


def _why_excluded(
    home: Home, rules: Rules, root: str, path: str, member: str | None, is_folder: bool
) -> Verdict | None:
    target, excluded = path, rules.first_excluded(root, path, is_folder)
    if member and not excluded and rules.excludes_member(root, path, member):
        target = os.path.join(path, *member.split("/"))
        excluded = rules.first_excluded(root, target, False)
    if not excluded:
        return None
    place, exclusion = excluded
    name = os.path.basename(target)
    subject = name if place == target else f"{name} lies in {place}, which"
    sentence = f"{subject} is excluded by {exclusion.rule}"
    if place in home.own_paths():
        return Verdict(False, Finding.EXCLUDED, f"{sentence}.")
    advice = "include it with a ! pattern" if exclusion.is_built_in else "remove that pattern"
    return Verdict(False, Finding.EXCLUDED, f"{sentence}: {advice} in the exclusions.", Remedy.INCLUDE, place)


def _against_query(searcher: Searcher, path: str, text: str, options: Options) -> Verdict:
    name, snapshot = os.path.basename(path), searcher.snapshot
    documents = (snapshot.column("file") == path_key(path)) & snapshot.documents
    full = searcher.tiers(parse(text), options).full
    if (full.mask & documents).any():
        ranked = searcher.ranker(full.plan, options).best(full.mask, full.size, full.size).documents
        place = int(np.argmax(documents[ranked])) + 1
        return Verdict(
            True, Finding.FOUND, f"{name} is found by this query, as hit {place:,} of {full.size:,}."
        )
    failed = [clause for clause in full.plan.clauses if not clause.matcher.match(documents).any()]
    if words := [clause.label for clause in failed if clause.may_be_missing]:
        reason = "lacks the word" + "s" * (len(words) > 1) + " " + ", ".join(f"“{word}”" for word in words)
    elif not failed:
        reason = "has no one message or member with all of the query"
    elif is_filter(failed[0].node):
        reason = "does not pass the query's filters"
    else:
        reason = (
            "has a word that the query excludes"
            if isinstance(failed[0].node, Not)
            else "lacks the query's phrase or field"
        )
    kept = [clause.label for clause in full.plan.clauses if clause.may_be_missing and clause not in failed]
    better = " ".join(kept) if kept and failed else _by_name(name)
    return Verdict(
        False,
        Finding.NOT_MATCHED,
        f"{name} is indexed, but it {reason}: search for {better} instead.",
        Remedy.SEARCH,
        better,
    )


def _by_name(name: str) -> str:
    return 'name:"' + name.replace('"', " ") + '"'
