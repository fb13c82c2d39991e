"""Results and status, laid out for a person or as JSON."""

from dataclasses import asdict
from typing import Any

from desktop_search.cli.terminal import BOLD, FAINT, HIGHLIGHT, Terminal
from desktop_search.records.counting import counted
from desktop_search.records.results import MATCH_LABELS, Hit, Match, Results
from desktop_search.records.status import FolderState, Status


def results_json(results: Results) -> dict[str, Any]:
    value = asdict(results)
    del value["is_unfinished"]  # a command always waits
    for hit, entry in zip(results.hits, value["hits"], strict=True):
        entry.update(kind=hit.kind.name.lower(), unit=hit.unit.name.lower())
        del entry["copies"]
        if hit.explanation is None:
            del entry["explanation"]
    return value


def print_results(terminal: Terminal, results: Results) -> None:
    for hit in results.hits:
        name = terminal.styled(hit.path, BOLD, link=hit.path) + (
            terminal.styled(f" › {hit.member}", BOLD) if hit.member else ""
        )
        notes = "  ".join(filter(None, (_place(hit), _label(hit, results))))
        terminal.write(name + (f"  {terminal.styled(notes, FAINT)}" if notes else ""))
        if hit.snippet and hit.snippet.text:
            terminal.write(
                "    "
                + "".join(
                    terminal.styled(piece, HIGHLIGHT * is_match) for piece, is_match in hit.snippet.pieces()
                ).strip()
            )
        if hit.explanation is not None:
            parts = " + ".join(f"{value:.3f} {part}" for part, value in hit.explanation.items())
            terminal.write("    " + terminal.styled(f"{hit.score:.3f} = {parts}", FAINT))
    closing = (
        f"{counted(results.total, 'match', 'matches')}."
        if results.total
        else "No full match."
        if results.hits
        else "No match."
    )
    if results.outside_filters:
        closing += f" Without the filters there would be {results.outside_filters:,}."
    for interpretation in results.interpretations:
        closing += f" “{interpretation.words}” also matched as {interpretation.filter}."
    if results.corrected:
        closing += f" Also searched for: {results.corrected}"
    terminal.write(terminal.styled(closing, FAINT))


def _place(hit: Hit) -> str:
    number = hit.snippet and (hit.snippet.page_name or hit.snippet.page or hit.snippet.line)
    return f"{hit.unit.name.lower()} {number}" if number else ""


def _label(hit: Hit, results: Results) -> str:
    if hit.match is Match.PARTIAL:
        more = f" and {len(hit.missing) - 5} more" if len(hit.missing) > 5 else ""
        return f"(lacks {', '.join(hit.missing[:5])}{more})"
    return f"({MATCH_LABELS[hit.match]})" if hit.match in MATCH_LABELS else ""


def summary(status: Status) -> str:
    text = f"{counted(status.files, 'file')} indexed."
    if problems := len(status.problems):
        text += f" {problems:,} could not be read in full: see `desktop-search status`."
    if offline := [folder.path for folder in status.folders if folder.state is FolderState.OFFLINE]:
        text += f" Offline: {', '.join(offline)}."
    return text


def print_status(terminal: Terminal, status: Status) -> None:
    loops = "compiled" if status.compiled else "interpreted, which is slow: reinstall with a C compiler"
    terminal.line(
        f"{counted(status.files, 'file')} in {status.index_bytes / 1e6:,.1f} MB, generation "
        f"{status.generation}. Inner loops: {loops}."
    )
    if status.progress.notice:
        terminal.line(status.progress.notice)
    if not status.folders:
        terminal.line("No folder is indexed yet. Add one with `desktop-search add FOLDER`.")
    for folder in status.folders:
        waiting = f", {folder.pending:,} waiting" if folder.pending else ""
        terminal.line(f"  {folder.state:9} {folder.path}  ({counted(folder.files, 'file')}{waiting})")
        for mount in folder.skipped_mounts:
            terminal.line(f"  {'':9} {mount} is another drive: add it to search it")
    if status.problems:
        terminal.line("Found by name, but not read in full:")
    for problem in status.problems:
        terminal.line(f"  {problem.path}{f' › {problem.member}' if problem.member else ''}: {problem.reason}")
