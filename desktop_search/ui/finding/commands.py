"""Carries out the search page's actions."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from desktop_search.query.parser import quoted
from desktop_search.records.document import Kind
from desktop_search.records.results import Hit, Relatives
from desktop_search.ui.finding.file_commands import FileCommands
from desktop_search.ui.finding.page import SearchPage
from desktop_search.ui.finding.rows import PastSearch, full_path
from desktop_search.ui.picker import Choice, Picker
from desktop_search.ui.services import Services
from desktop_search.ui.wording import legible, short_path, size_text


class SearchCommands:
    """The handlers of the actions that take the query or the hit under the cursor."""

    def __init__(self, services: Services, page: SearchPage, picker: Picker) -> None:
        self._services, self._page, self._picker = services, page, picker
        self._files = files = FileCommands(services, page, picker)
        current = self._once_current
        services.keymap.handle(
            page,
            copy_snippet=self._with_hit(files.copier.copy_snippet),
            more_like_this=self._with_hit(self._find_similar),
            search_inside=self._with_hit(self._search_inside),
            attachments=self._with_hit(self._go_to_relative),
            copies=self._with_hit(files.opener.list_copies),
            complete=self._offer_completions,
            accept_suggestion=current(self._accept_suggestion),
            save_search=self._save_search,
            past_searches=self._offer_past_searches,
            forget_search=current(self._forget_search),
            explain=self._toggle_explanation,
        )

    def _once_current(self, action: Callable[[], object]) -> Callable[[], None]:
        return lambda: self._page.session.when_current(action)

    def _with_hit(self, action: Callable[[Hit], object]) -> Callable[[], None]:
        return self._once_current(lambda: self._act(action))

    def _act(self, action: Callable[[Hit], object]) -> None:
        if isinstance(hit := self._page.hits.selected, Hit):
            self._files.note_search()
            action(hit)

    def _find_similar(self, hit: Hit) -> None:
        if hit.kind is Kind.FOLDER:
            self._services.say("A folder has no text to compare. Choose a file in it")
        else:
            self._page.box.write(f"like:{quoted(full_path(hit))} ")

    def _search_inside(self, hit: Hit) -> None:
        folder = hit.path if hit.kind is Kind.FOLDER else os.path.dirname(hit.path)
        is_plain = folder.isprintable() and legible(folder) == folder  # only then is ~ understood, and exact
        self._page.box.write(f"in:{quoted(short_path(folder) if is_plain else folder)} ")

    def _go_to_relative(self, hit: Hit) -> None:
        def offer(relatives: Relatives) -> None:
            go_to = partial(self._page.go_to, hit)
            choices = [
                Choice(each.name, size_text(each.size), partial(go_to, each, "its attachment"))
                for each in (relatives.contents if hit.has_attachments else ())
            ]
            if message := relatives.message:
                choices.append(Choice(message.title, "its message", partial(go_to, message, "its message")))
            if len(choices) > 1:
                self._picker.offer("Go to an attachment", choices)
            elif choices:
                choices[0].choose()
            else:
                self._services.say("This has no attachments, and is not attached to a message")

        self._services.searches.run(lambda: self._services.engine.relatives(hit), offer, topic="offer")

    def _accept_suggestion(self) -> None:
        if self._page.advice.offer:
            self._page.box.write(self._page.advice.query)
        else:
            self._page.filter_as_interpreted()

    def _toggle_explanation(self) -> None:
        session = self._page.session
        session.request = replace(session.request, explain=not session.request.explain)
        if self._page.preview.isHidden():
            self._page.toggle_preview()
        session.refresh()

    def _offer_completions(self) -> None:
        text, write = self._page.box.text(), self._page.box.write

        def offer(completions: list[str]) -> None:
            if completions:
                choices = [Choice(query, "", partial(write, query)) for query in completions]
                self._picker.offer("Complete the query", choices)
            else:
                self._services.say("There is nothing to complete")

        self._services.searches.run(lambda: self._services.engine.complete(text, 30), offer, topic="offer")

    def _offer_past_searches(self) -> None:
        memory = self._services.memory
        kinds = dict.fromkeys([*memory.saved, *memory.recent], "recent") | dict.fromkeys(
            memory.saved, "saved"
        )
        choices = [Choice(query, kind, partial(self._page.box.write, query)) for query, kind in kinds.items()]
        self._picker.offer("Saved and recent searches", choices)

    def _save_search(self) -> None:
        memory, selected = self._services.memory, self._page.hits.selected
        query = self._page.box.text().strip() or (selected.query if isinstance(selected, PastSearch) else "")
        if not query:
            self._services.say("Type a search to save it")
        elif query in memory.saved:
            memory.forget_search(query)
            self._services.say("This search is no longer saved")
        else:
            memory.save_search(query)
            self._services.say("Saved. It is listed whenever the box is empty")

    def _forget_search(self) -> None:
        if isinstance(search := self._page.hits.selected, PastSearch):
            self._services.memory.forget_search(search.query)
