"""Jupyter notebooks: the cells and the text of their outputs, without the pictures."""

import json
from collections.abc import Iterator
from typing import Any

from desktop_search.readers.decoding import decode
from desktop_search.readers.formats.html import read_markup
from desktop_search.readers.markdown import strip_markup
from desktop_search.readers.prose import Prose
from desktop_search.readers.source import Source
from desktop_search.readers.syntaxes.control_codes import without_control_codes
from desktop_search.records.document import Document, Kind


def read(source: Source) -> Iterator[Document]:
    notebook = json.loads(decode(source.load()), strict=False)
    document, prose = Document(kind=Kind.CODE), Prose()
    # Before version 4, cells were in worksheets, code was "input" and a heading was a type of cell.
    for worksheet in notebook.get("worksheets") or [notebook]:
        for cell in worksheet["cells"]:
            content = Document(_joined(cell.get("source") or cell.get("input")))
            if cell.get("cell_type") == "markdown":
                strip_markup(content)
                document.title = document.title or content.title
                prose.headings += content.headings
                prose.emphasis += content.emphasis
            prose.add_line(content.text, cell.get("cell_type") == "heading")
            for output in cell.get("outputs", ()):
                prose.add_line(without_control_codes(_output_text(output)))
    yield prose.fill(document, prose.take_text())


def _output_text(output: dict[str, Any]) -> str:
    if "evalue" in output:
        return "\n".join(output.get("traceback") or [output.get("ename", ""), output["evalue"]])
    forms = output.get("data", output)
    # Beside a richer form, the plain one is often just the name of a class.
    if markup := forms.get("text/html") or forms.get("html"):
        return read_markup(_joined(markup)).text
    return _joined(forms.get("text/markdown") or forms.get("text/plain") or forms.get("text"))


def _joined(lines: list[str] | str | None) -> str:
    return "".join(lines or ())
