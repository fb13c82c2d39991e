"""The hits that an action is about, which may be more than are listed."""

from collections.abc import Iterator
from dataclasses import dataclass

from desktop_search.engine.engine import Engine
from desktop_search.opening.places import NOWHERE, Place, snippet_place
from desktop_search.records.counting import counted
from desktop_search.records.document import Kind
from desktop_search.records.results import Hit
from desktop_search.ui.finding.session import SearchRequest, identity

_PAGE_WITH_SNIPPETS, _PAGE = 500, 5000
"""Small enough that a keystroke never waits long for the engine."""


@dataclass(frozen=True)
class HitBatch:
    """The hits that an action is about: some listed ones, or every match of a request."""

    listed: list[Hit]
    request: SearchRequest | None = None
    """Set if every match is meant."""
    total: int = 0
    """How many those are."""
    previewed: Hit | None = None
    moved_to: Place = NOWHERE
    """Where the user has moved to in the previewed hit."""

    @property
    def count(self) -> int:
        return self.total if self.request else len(self.listed)

    def place_in(self, hit: Hit) -> Place:
        is_previewed = self.previewed and identity(self.previewed) == identity(hit)
        return self.moved_to if is_previewed and any(self.moved_to) else snippet_place(hit)

    def files(self, engine: Engine) -> tuple[list[Hit], str]:
        """The hits to hand over, and a sentence about any that are left out.

        A folder that was selected only as one of all the matches would bring files that do not match.
        """
        hits = list(self.hits(engine))
        files = [hit for hit in hits if hit.kind is not Kind.FOLDER]
        if not self.request or len(files) in (0, len(hits)):
            return hits, ""
        return (
            files,
            f"Left out: {counted(len(hits) - len(files), 'folder')}, except for the files that match.",
        )

    def hits(self, engine: Engine, snippets: bool = False) -> Iterator[Hit]:
        """Not for the GUI thread. If a request has no full match, these are its near misses."""
        if not (request := self.request):
            yield from self.listed
            return
        near_misses = not engine.search(request.text, 0, as_you_type=True, near_misses=False).total
        size = _PAGE_WITH_SNIPPETS if snippets else _PAGE
        seen: set[object] = set()
        offset, has_more = 0, True
        while has_more:
            page = engine.search(
                request.text,
                size,
                as_you_type=True,
                snippets=snippets,
                offset=offset,
                order=request.order,
                reverse=request.reverse,
                near_misses=near_misses,
            )
            yield from (hit for hit in page.hits if identity(hit) not in seen)
            seen.update(map(identity, page.hits))  # pages overlap if the index changes between them
            offset, has_more = offset + size, page.has_more
