"""The preview's heading: the file, the way through its matches, and on request the reasons for its rank."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QProgressBar, QWidget

from desktop_search.records.counting import counted
from desktop_search.records.document import Kind
from desktop_search.records.results import Hit, Relatives
from desktop_search.ui.describing import date_of, is_attachment, size_of
from desktop_search.ui.keymap import Keymap
from desktop_search.ui.look.controls import Line, action_button, column, frame, icon_button, label, row, rule
from desktop_search.ui.wording import legible

_ATTACHMENTS_NAMED = 5
_NARROW_WIDTH = 400
_REASONS = {
    "words": "Words in the text or tags",
    "name": "Words in the name",
    "title": "Words in the title",
    "heading": "Words in headings",
    "emphasis": "Emphasised words",
    "opening": "Words near the start",
    "context": "Words in its folder or message",
    "kind or date": "Of that kind or date",
    "folder": "Its place among folders",
    "pairs": "Words next to each other",
    "all words": "Has every word",
    "phrase": "Has the exact phrase",
    "half sentences": "Words in one sentence",
    "stretch": "Words close together",
    "feedback": "Resembles the best hits",
}


class Header(QWidget):
    """The heading of the preview."""

    def __init__(self, keymap: Keymap) -> None:
        super().__init__()
        self.title = Line("strong", Qt.TextElideMode.ElideMiddle)
        self.details = Line("small")
        self.tags = Line("small")
        self.relatives = label(role="small", wraps=True)
        self._links = {
            "folder": action_button(keymap, "search_inside", "Search in it", "link"),
            "single": action_button(keymap, "attachments", "Go to it", "link"),
            "choice": action_button(keymap, "attachments", "Choose one", "link"),
        }
        for link in self._links.values():
            link.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._relations = frame(row(self.relatives, *self._links.values(), margins=(16, 0, 8, 6)))
        self.counter = label(role="small")
        self.counter.setContentsMargins(0, 0, 6, 0)
        self.note = label(role="small", wraps=True)
        self.note.setContentsMargins(16, 0, 16, 8)
        self._reasons = QGridLayout()
        self._reasons.setContentsMargins(16, 2, 16, 12)
        self._reasons.setColumnStretch(1, 1)
        self._reasons.setHorizontalSpacing(14)
        self.ranking = frame(self._reasons)
        buttons = []
        for name, direction in (("previous_match", "up"), ("next_match", "down")):
            buttons.append(button := icon_button(direction, keymap[name].text(), 14))
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.clicked.connect(keymap[name].trigger)
        listing = action_button(keymap, "passages", "List", "link")
        listing.setAccessibleName("List the passages")
        listing.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._steps = frame(row(*buttons, listing, spacing=2))
        self._stepper = frame(row(self.counter, self._steps, spacing=2))
        self._heading = row(
            column(self.title, self.details, self.tags, spacing=2),
            self._stepper,
            spacing=2,
            margins=(16, 9, 8, 9),
        )
        self._heading.setStretch(0, 1)
        self.setLayout(column(self._heading, self._relations, self.note, self.ranking, rule(), spacing=0))

    def fit(self, width: int) -> None:
        """In a narrow pane the way through the passages goes under the name, or it would leave it no room."""
        ways = QBoxLayout.Direction
        self._heading.setDirection(ways.TopToBottom if width < _NARROW_WIDTH else ways.LeftToRight)

    def describe(self, hit: Hit, relatives: Relatives) -> None:
        who = f"From {hit.sender}" if is_attachment(hit) and hit.sender else hit.author
        details = (date_of(hit), size_of(hit), who)  # a long name is what gives way
        self.title.setText(legible(hit.title))
        self.details.setText(legible(" · ".join(filter(None, details))))
        self.tags.setText(legible("Tags: " + ", ".join(hit.tags)))
        self.tags.setVisible(bool(hit.tags))
        self.relatives.setText(legible(_relatives_text(hit, relatives)))
        self._relations.setVisible(bool(self.relatives.text()))
        is_choice = relatives.total + bool(relatives.message) > 1
        wanted = "folder" if hit.kind is Kind.FOLDER else "choice" if is_choice else "single"
        for name, link in self._links.items():
            link.setVisible(name == wanted)
        self._explain(hit.score, hit.explanation)

    def set_count(self, text: str, has_others: bool = False) -> None:
        self._steps.setVisible(has_others)
        self.counter.setText(text)
        self._stepper.setVisible(bool(text))

    def set_note(self, text: str) -> None:
        self.note.setText(legible(text))
        self.note.setVisible(bool(text))

    def _explain(self, score: float, parts: dict[str, float] | None) -> None:
        while item := self._reasons.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        self.ranking.setVisible(parts is not None)
        if parts is None:
            return
        self._reasons.addWidget(label("Why this rank", "strong"), 0, 0)
        self._reasons.addWidget(label(f"{score:.2f}", "strong"), 0, 2, Qt.AlignmentFlag.AlignRight)
        for line, (name, value) in enumerate(sorted(parts.items(), key=lambda part: -part[1]), 1):
            bar = QProgressBar(textVisible=False)
            bar.setAccessibleName(reason := _REASONS.get(name, name.capitalize()))
            bar.setValue(max(0, min(100, round(100 * value / score))) if score else 0)
            self._reasons.addWidget(label(reason, "small"), line, 0)
            self._reasons.addWidget(bar, line, 1)
            self._reasons.addWidget(label(f"{value:.2f}", "small"), line, 2, Qt.AlignmentFlag.AlignRight)


def _relatives_text(hit: Hit, relatives: Relatives) -> str:
    message, contents, total = relatives
    if hit.kind is Kind.FOLDER:
        cut = f", of which the first {len(contents)} are shown" if total > len(contents) else ""
        return counted(total, "item") + cut if total else ""
    sentences = [f"Attached to “{message.title}”"] if message else []
    if contents:
        names = ", ".join(each.name for each in contents[:_ATTACHMENTS_NAMED])
        more = f" and {total - _ATTACHMENTS_NAMED:,} more" if total > _ATTACHMENTS_NAMED else ""
        sentences.append(f"{counted(total, 'attachment')}: {names}{more}")
    return ". ".join(sentences)
