"""Says in a sentence why a file is or is not found, and what would fix it."""

import os
import stat
from pathlib import Path

import numpy as np

from desktop_search.engine.searching import Searching
from desktop_search.engine.status import folder_state, problems_of
from desktop_search.folders.mounts import list_mounts, mount_of
from desktop_search.folders.rules import Rules
from desktop_search.folders.walk import fingerprint
from desktop_search.query.parser import parse, quoted
from desktop_search.query.tree import Not, is_filter
from desktop_search.records.status import FolderState, Progress, Remedy, Verdict
from desktop_search.search.options import Options
from desktop_search.search.searcher import Searcher
from desktop_search.segments.schema import path_key
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings
from desktop_search.store.manifest import FolderRecord
from desktop_search.store.snapshot import Snapshot, innermost, is_within

_ADVICE = {
    "encrypted": "save a copy without the password to search its text",
    "cloud only": "download it to search its text",
    "no text": "turn on OCR (`desktop-search config ocr on`) to read scans",
    "unreadable": "check that you can open it",
}


def explain_file(
    home: Home, settings: Settings, searching: Searching, progress: Progress, file: str, query: str | None
) -> Verdict:
    path = os.path.realpath(os.path.expanduser(file))
    container = next((parent for parent in Path(path).parents if os.path.isfile(parent)), None)
    path, snapshot = str(container or path), searching.snapshot()  # a member is found through its file
    rows = (snapshot.column("file") == path_key(path)) & snapshot.visible
    if verdict := _why_not_indexed(home, settings, snapshot, progress, path, rows):
        return verdict
    name, options = os.path.basename(path), searching.options()
    by_query = (
        searching.use(lambda searcher: _against_query(searcher, path, query, options)) if query else None
    )
    problem = next(iter(problems_of(snapshot, rows)), None)
    if problem and not (by_query and by_query.is_found):
        reason = problem.reason.partition(":")[0]
        advice = _ADVICE.get(reason, "it is tried again when it changes")
        subject = f"{problem.member} in {name}" if problem.member else name
        sentence = (
            f"{subject} is found by its name, but its text could not be read ({problem.reason}): {advice}."
        )
        return Verdict(
            False, sentence, Remedy.TURN_ON_OCR if reason == "no text" and not settings.ocr else None
        )
    if by_query:
        return by_query
    if not snapshot.column("digest")[rows].any():
        return Verdict(
            True,
            f"{name} holds no text that can be read, so it is found by its name only.",
            Remedy.SEARCH,
            _by_name(name),
        )
    return Verdict(
        True,
        f"{name} is indexed and up to date, so its name and its words find it.",
        Remedy.SEARCH,
        _by_name(name),
    )


def _why_not_indexed(
    home: Home, settings: Settings, snapshot: Snapshot, progress: Progress, path: str, rows: np.ndarray
) -> Verdict | None:
    name, root = os.path.basename(path), innermost(path, settings.folders)
    record = snapshot.manifest.folders.get(root or "", FolderRecord())
    state = folder_state(root, record, settings, progress) if root else None
    if state is FolderState.OFFLINE:
        return (
            None
            if rows.any() and root in settings.show_offline
            else Verdict(False, f"{name} is in {root}, which is offline: connect or unlock its drive.")
        )
    try:
        status = os.stat(path)
    except OSError as error:
        return Verdict(False, f"{path} cannot be found on the disk ({error.strerror}): check the path.")
    is_folder = stat.S_ISDIR(status.st_mode)
    if root is None:
        folder = path if is_folder else os.path.dirname(path)
        return Verdict(
            False, f"{name} is outside every indexed folder: add {folder}.", Remedy.ADD_FOLDER, folder
        )
    rules = Rules(settings.exclude, home.own_paths())
    if excluded := rules.first_excluded(root, path, is_folder):
        place, rule = excluded
        subject = name if place == path else f"{name} lies in {place}, which"
        if place in home.own_paths():
            return Verdict(False, f"{subject} is excluded by {rule}.")
        advice = "remove that pattern" if rule.startswith("your") else "include it with a ! pattern"
        return Verdict(
            False,
            f"{subject} is excluded by {rule}: {advice} in the exclusions.",
            Remedy.INCLUDE,
            place,
        )
    if (
        (mount := mount_of(path, list_mounts()).path) != root
        and is_within(mount, root)
        and os.path.isdir(mount)
    ):
        return Verdict(
            False,
            f"{name} is on another drive, mounted at {mount}: add that as a folder.",
            Remedy.ADD_FOLDER,
            mount,
        )
    if is_folder:
        return Verdict(
            True, f"{name} is a folder, and the files in it are indexed.", Remedy.SEARCH, f"in:{quoted(path)}"
        )
    if not stat.S_ISREG(status.st_mode):
        return Verdict(False, f"{name} is a pipe, socket or device, and only ordinary files are indexed.")
    stamps = snapshot.column("stamp")[rows]
    if any(rules.agree(stamp, fingerprint(status)) for stamp in stamps.tolist()) or (
        len(stamps) and not stamps.any() and problems_of(snapshot, rows)
    ):
        return None
    what = "has changed since it was read" if rows.any() else "has not been read yet"
    if state is FolderState.PAUSED:
        return Verdict(False, f"{name} {what}, because indexing is paused: resume it.", Remedy.RESUME)
    if root in progress.pending:
        return Verdict(False, f"{name} {what} and is still queued: wait for indexing to reach it.")
    return Verdict(False, f"{name} {what}: catch up with `desktop-search index`.", Remedy.CATCH_UP)


def _against_query(searcher: Searcher, path: str, text: str, options: Options) -> Verdict:
    name, snapshot = os.path.basename(path), searcher.snapshot
    documents = (snapshot.column("file") == path_key(path)) & snapshot.documents
    full = next(searcher.tiers(parse(text), options))
    if (full.mask & documents).any():
        ranked = searcher.ranker(full.plan, options).best(full.mask, full.size, full.size).documents
        place = int(np.argmax(documents[ranked])) + 1
        return Verdict(True, f"{name} is found by this query, as hit {place:,} of {full.size:,}.")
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
        False, f"{name} is indexed, but it {reason}: search for {better} instead.", Remedy.SEARCH, better
    )


def _by_name(name: str) -> str:
    return 'name:"' + name.replace('"', " ") + '"'
