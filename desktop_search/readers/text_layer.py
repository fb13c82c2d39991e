"""A PDF page's text, with the words mended that typesetting took apart."""

from contextlib import closing
from typing import NamedTuple

import pypdfium2

from desktop_search.readers.typesetting.characters import mend_characters, mend_right_to_left_ligatures
from desktop_search.readers.typesetting.glyphs import Glyphs
from desktop_search.readers.typesetting.nonsense import drop_nonsense
from desktop_search.readers.typesetting.spacing import (
    drop_overprinting,
    join_spaced_letters,
    part_tight_words,
)


class TextLayer(NamedTuple):
    """What can be read of a page without OCR."""

    text: str
    is_nonsense: bool
    """True if most of it meant nothing, and was left out of `text`."""


def read_text_layer(page: pypdfium2.PdfPage) -> TextLayer:
    with closing(page.get_textpage()) as layer:
        glyphs = mended_glyphs(layer)
        is_nonsense = drop_nonsense(glyphs)
        return TextLayer(str(glyphs), is_nonsense)


def mended_glyphs(layer: pypdfium2.PdfTextPage) -> Glyphs:
    """Measuring a glyph is slow, so each repair first looks in the text for signs of its fault."""
    glyphs = Glyphs(layer)
    mend_characters(glyphs)
    mend_right_to_left_ligatures(glyphs)
    drop_overprinting(glyphs)
    join_spaced_letters(glyphs)
    part_tight_words(glyphs)
    return glyphs
