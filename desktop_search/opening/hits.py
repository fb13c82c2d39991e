"""Opens a hit as Enter does."""

from dataclasses import replace
from pathlib import Path

from desktop_search.engine.engine import Engine
from desktop_search.opening.desktop import Handler
from desktop_search.opening.files import OpenOutcome, open_file, reveal
from desktop_search.opening.places import Place, snippet_place
from desktop_search.readers.kinds import member_with_content
from desktop_search.records.document import Kind
from desktop_search.records.results import Hit


def open_hit(
    engine: Engine, hit: Hit, place: Place | None = None, handler: Handler | None = None
) -> OpenOutcome:
    """At `place`, or else at its snippet. A member opens as a copy, and a program is shown in its folder."""
    path = engine.openable_path(unpacked(hit))
    opening = open_file(path, place or snippet_place(hit), engine.settings.open_with, hit.kind, handler)
    if opening is OpenOutcome.REFUSED:
        reveal(Path(hit.path))
    return opening


def unpacked(hit: Hit) -> Hit:
    """The hit as it is opened. A file compressed alone opens as a copy of its content, like a member."""
    return hit if hit.kind is Kind.ARCHIVE else replace(hit, member=member_with_content(hit.path, hit.member))
