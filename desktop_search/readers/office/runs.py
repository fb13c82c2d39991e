"""The visible text of Office XML.

Documents, slides, drawings, comments and formulas all keep text in `t` elements, in runs `r`, in paragraphs
`p`. Going by those names alone, whatever their namespace and nesting, finds text wherever Office puts it.
"""

from collections.abc import Container

from desktop_search.readers.links import searchable_target, with_asides
from desktop_search.readers.office.fields import field_text
from desktop_search.readers.package import Element
from desktop_search.readers.prose import Prose

_TEXT = frozenset({"t", "text", "v"})
_LINES = frozenset({"comment", "p", "pt", "text", "v"})
# Second copies, Excel's hidden phonetic guides, tab stops, and text or formatting that was revised away.
_UNSEEN = frozenset({"Fallback", "moveFrom", "pPrChange", "rPh", "rPrChange", "tabLst", "tabs"})
_CHARACTERS = (
    ("br", "\n"),
    ("cr", "\n"),
    ("endnoteRef", " "),
    ("footnoteRef", " "),
    ("noBreakHyphen", "-"),
    ("ptab", "\t"),
    ("tab", "\t"),
)
_RARE = frozenset(
    {"pStyle", "rStyle", "ph", "fld", "textpath", "ddList", "result", "listEntry"}
    | {"fldChar", "fldSimple", "hlink", "instrText", "rt", "author", "comment", "tr"}
)
_OFF = ("0", "false", "off")


class RunReader:
    """An XML handler that writes what it meets into `prose`."""

    def __init__(self, prose: Prose, heading_styles: Container[str] = ()) -> None:
        self.prose = prose
        self.asides: list[str] = []
        """Link targets and phonetic guides, which would split a sentence."""
        self.skips_placeholders = False
        """For a slide's layout and master, whose placeholders only hold prompts."""
        self._heading_styles = heading_styles
        self._characters = dict(_CHARACTERS)
        self.reset()

    def page_text(self) -> str:
        """All that was read, with the asides last. A reader serves one page, slide or sheet."""
        return with_asides(self.prose.take_text(), self.asides)

    def reset(self) -> None:
        """Forget the open elements, since a part may end in the middle of them."""
        self.prose.end_line()
        self._unseen_depth = 0
        self._in_text = self._stressed = self._in_heading = False
        self._placeholder: str | None = None
        self._choices_before_selected = 0
        self._field_code: list[str] = []
        self._guide: list[str] = []
        self._authors: list[list[str]] = []
        self._diverted_to: list[str] | None = None

    def start(self, name: str, attributes: dict[str, str]) -> None:
        name = name[name.find(":") + 1 :]
        if self._unseen_depth or name in _UNSEEN:
            self._unseen_depth += 1
        elif name in _TEXT:
            self._in_text = not (self.skips_placeholders and self._placeholder)
        elif name == "r":
            self._stressed = False
        elif name == "p":
            self.prose.end_line()  # A text box starts its paragraphs in the middle of another.
            self._in_heading = self._placeholder in ("title", "ctrTitle")
        elif name == "rPr":
            self._stressed = attributes.get("b", "0") not in _OFF or attributes.get("i", "0") not in _OFF
        elif name in ("b", "i"):
            self._stressed |= Element(name, attributes).get("val") not in _OFF
        elif name in self._characters:
            self.prose.add(self._characters[name])
        elif (
            name in ("docPr", "cNvPr") and "descr" in attributes and not self.skips_placeholders
        ):  # A picture's description.
            self.prose.add(f" {attributes['descr']} ")
        elif name in _RARE:
            self._start_rare(Element(name, attributes))

    def end(self, name: str) -> None:
        if self._unseen_depth:
            self._unseen_depth -= 1
            return
        self._in_text = False
        name = name[name.find(":") + 1 :]
        if name in _LINES:
            self.prose.end_line(self._in_heading)
            self._in_heading = self._stressed = False
        elif name in ("instrText", "rt", "author"):
            self._diverted_to = None
            self.asides.append("".join(self._guide))
            self._guide.clear()
        elif name == "tc":
            self.prose.end_cell()
        elif name == "tr":
            self.prose.end_row()
        elif name in ("sp", "pic", "graphicFrame"):
            self._placeholder = None

    def text(self, text: str) -> None:
        if self._in_text and not self._unseen_depth:
            if self._diverted_to is None:
                self.prose.add(text, self._stressed)
            else:
                self._diverted_to.append(text)

    def _start_comment(self, author_id: str) -> None:
        is_listed = author_id.isdecimal() and int(author_id) < len(self._authors)
        author = "".join(self._authors[int(author_id)]) if is_listed else ""
        # Excel copies a threaded comment into a note, under a notice for its older versions.
        if author.startswith("tc={"):
            self._unseen_depth = 1
        else:
            self.asides.append(author)

    def _start_rare(self, element: Element) -> None:
        value = element.get("val")
        match element.name:
            case "tr":
                self.prose.start_row()
            case "pStyle":
                self._in_heading = value in self._heading_styles
            case "rStyle":
                self._stressed |= value in ("Emphasis", "Strong")
            case "ph" if element.get("type") != "ftr":
                self._placeholder = element.get("type") or "body"
            case "fld" if element.get("type") == "slidenum":
                self._unseen_depth = 1
            case "instrText":
                self._in_text, self._diverted_to = True, self._field_code
            case "rt":  # A phonetic guide, which stands before the word that it is for.
                self._diverted_to = self._guide
            case "fldChar" | "fldSimple":
                if shown := field_text("".join(self._field_code) + element.get("instr"), self.asides.append):
                    self.prose.add(shown)
                self._field_code.clear()
            case "author":
                self._authors.append([])
                self._in_text, self._diverted_to = True, self._authors[-1]
            case "comment":
                self._start_comment(element.get("authorId"))
            case "hlink":  # In Word 2003's XML.
                self.asides.append(searchable_target(element.get("dest")))
            case "textpath":  # WordArt
                self.prose.add_line(element.get("string"))
            case "ddList" | "result":  # A drop-down form field lists its choices after the selected number.
                self._choices_before_selected = int(value) if value.isdecimal() else 0
            case "listEntry":
                if self._choices_before_selected == 0:
                    self.prose.add(f" {value} ")
                self._choices_before_selected -= 1
