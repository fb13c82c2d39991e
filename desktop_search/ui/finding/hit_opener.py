"""Opens hits in other programs, and shows them in their folders."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from desktop_search.errors import DesktopSearchError
from desktop_search.opening.desktop import Handler
from desktop_search.opening.files import OpenOutcome, by_folder, handlers_for, reveal
from desktop_search.opening.hits import open_hit, unpacked
from desktop_search.opening.places import Place
from desktop_search.records.counting import counted
from desktop_search.records.places import shown_place
from desktop_search.records.results import Hit
from desktop_search.ui.finding.batch import HitBatch
from desktop_search.ui.finding.rows import full_path
from desktop_search.ui.picker import Choice, Picker
from desktop_search.ui.services import Services
from desktop_search.ui.wording import explain_error, place_text, short_path

_WINDOWS_UNASKED, _MOST_WINDOWS = 5, 50


class HitOpener:
    """The actions that lead to another program's window."""

    def __init__(self, services: Services, picker: Picker) -> None:
        self._services = services
        self._picker = picker

    def open(self, batch: HitBatch, handler: Handler | None = None) -> None:
        services = self._services

        def open_all() -> tuple[list[str], list[str]]:
            """What to say of each that opened, and of each that did not."""
            successes: list[str] = []
            failures: list[str] = []
            for hit in batch.hits(services.engine, snippets=True):
                place = batch.place_in(hit)
                try:
                    opening = open_hit(services.engine, hit, place, handler)
                except (DesktopSearchError, OSError) as error:
                    failures.append(explain_error(error))
                else:
                    is_failure = opening is OpenOutcome.REFUSED and batch.count > 1
                    (failures if is_failure else successes).append(_sentence(hit, place, opening))
            return successes, failures

        def tell(sentences: tuple[list[str], list[str]]) -> None:
            successes, failures = sentences
            if batch.count > 1:
                share = f" of {batch.count}" if failures else " hits"
                successes = [f"Opened {len(successes)}{share}."]
            if failures:
                services.warn(" ".join([*successes, *failures[:3], *["…"] * (len(failures) > 3)]))
            elif successes:
                services.say(successes[0].removesuffix("."))

        self._confirm(batch.count, "hit", lambda: services.opening.run(open_all, tell))

    def offer_programs(self, batch: HitBatch) -> None:
        """Offers the programs that can open every hit of the batch."""
        engine = self._services.engine

        def find() -> list[Handler]:
            samples = {Path(hit.name).suffix.lower(): hit for hit in batch.hits(engine)}.values()
            lists = [handlers_for(engine.openable_path(unpacked(hit))) for hit in samples]
            names = [{handler.name for handler in handlers} for handlers in lists]
            common = [each for handlers in lists[:1] for each in handlers]
            return [each for each in common if all(each.name in listed for listed in names)]

        def offer(handlers: list[Handler]) -> None:
            what = batch.listed[0].name if batch.count == 1 else f"all {batch.count:,} hits"
            if handlers:
                choices = [Choice(each.name, "", partial(self.open, batch, each)) for each in handlers]
                self._picker.offer(f"Open {what} with", choices)
            else:
                self._services.say(f"The system lists no program that can safely open {what}")

        if not self._refuses(batch.count, "hit"):
            self._services.opening.run(find, offer, topic="programs")

    def reveal(self, batch: HitBatch) -> None:
        services = self._services

        def show(paths: list[Path]) -> None:
            self._confirm(
                len(by_folder(paths)), "folder", lambda: services.opening.run(lambda: reveal(*paths))
            )

        services.opening.run(lambda: [Path(hit.path) for hit in batch.hits(services.engine)], show)

    def list_copies(self, hit: Hit) -> None:
        if not hit.copies:
            self._services.say("No other match has the same text")
            return
        places = (full_path(hit), *hit.copies)
        choices = [
            Choice(short_path(shown_place(place)), "", partial(self._reveal_copy, place)) for place in places
        ]
        self._picker.offer("Show a copy in its folder", choices)

    def _reveal_copy(self, place: str) -> None:
        def reveal_file() -> None:
            path = Path(place)  # a member's place runs on past its file
            reveal(next((parent for parent in path.parents if parent.is_file()), path))

        self._services.opening.run(reveal_file)

    def _confirm(self, count: int, noun: str, proceed: Callable[[], object]) -> None:
        if count <= _WINDOWS_UNASKED:
            proceed()
        elif not self._refuses(count, noun):
            choices = [Choice("Cancel", "", lambda: None), Choice(f"Open all {count}", "", proceed)]
            self._picker.offer(f"Open {counted(count, noun)} at once?", choices)

    def _refuses(self, count: int, noun: str) -> bool:
        if count > _MOST_WINDOWS:
            self._services.warn(f"{counted(count, noun)} are too many to open. The most is {_MOST_WINDOWS}.")
        return count > _MOST_WINDOWS


def _sentence(hit: Hit, place: Place, opening: OpenOutcome) -> str:
    if opening is OpenOutcome.REFUSED:
        return f"{hit.name} could run as a program, so it is shown in its folder."
    opened = (
        f"Opened {hit.name}" if unpacked(hit).member is None else f"Opened a read-only copy of {hit.name}"
    )
    if not (where := place_text(hit.unit, place.page or place.line)):
        return f"{opened}."
    return (
        f"{opened} at {where}." if opening is OpenOutcome.AT_PLACE else f"{opened}. The match is on {where}."
    )
