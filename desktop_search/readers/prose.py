"""Collects the text of a formatted document as its reader walks through it."""

from desktop_search.records.document import Document


class Prose:
    """A document's text, gathered into lines, with copies of the headings and of the runs in emphasis."""

    def __init__(self) -> None:
        self.headings: list[str] = []
        self.emphasis: list[str] = []
        self._lines: list[str] = []
        self._runs: list[str] = []
        self._stressed: list[str] = []
        self._cell_start = -1
        """How long `_lines` was when the current cell of a table began."""

    def add(self, run: str, stressed: bool = False) -> None:
        self._runs.append(run)
        # Editors split runs in the middle of words, so neighbours in emphasis are one passage.
        if stressed:
            self._stressed.append(run)
        elif self._stressed:
            self._end_emphasis()

    def end_line(self, is_heading: bool = False) -> None:
        line = "".join(self._runs).strip()
        self._runs.clear()
        if is_heading:
            self._stressed.clear()
            self.headings.append(line)
        elif self._stressed:
            self._end_emphasis()
        if line:
            self._lines += (line, "\n")

    def add_line(self, line: str, is_heading: bool = False) -> None:
        self.end_line()
        self.add(line)
        self.end_line(is_heading)

    def start_row(self) -> None:
        self.end_line()
        self._cell_start = len(self._lines)

    def end_cell(self) -> None:
        """An empty cell gets its tab too, so that the cells after it stay in their columns."""
        self.end_line()
        if self._cell_start == len(self._lines) or not self._lines:
            self._lines += ("", "\t")
        else:
            self._lines[-1] = "\t"
        self._cell_start = len(self._lines)

    def end_row(self) -> None:
        self.end_line()
        while self._lines and not self._lines[-2]:
            del self._lines[-2:]
        if self._lines:
            self._lines[-1] = "\n"
        self._cell_start = len(self._lines)

    def take_text(self) -> str:
        """The text since the last call, which is how a reader ends a slide or a sheet."""
        self.end_line()
        text = "".join(self._lines)
        self._lines.clear()
        self._cell_start = -1
        return text

    def fill(self, document: Document, text: str) -> Document:
        document.text, document.headings, document.emphasis = text, self.headings, self.emphasis
        return document

    def _end_emphasis(self) -> None:
        self.emphasis.append("".join(self._stressed))
        self._stressed.clear()
