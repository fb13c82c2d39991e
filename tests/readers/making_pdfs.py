"""PDFs with several pages, or with fonts that misname their letters."""

import io

import pypdfium2

from tests.readers.making import pdf_of, pdf_stream

SENTENCE = "The boiler must be serviced once a year by a qualified fitter"


def with_font(shown, readings):
    """A page whose font says that each of these characters reads as some other text."""
    pairs = "".join(f"<{ord(code):02x}><{text.encode('utf-16-be').hex()}>" for code, text in readings.items())
    table = f"1 begincodespacerange<00><ff>endcodespacerange {len(readings)} beginbfchar{pairs}endbfchar"
    return pdf_of(shown, "", "", pdf_stream(table)).replace(b"/Helvetica", b"/Helvetica/ToUnicode 5 0 R")


def joined(*contents):
    whole = pypdfium2.PdfDocument.new()
    for content in contents:
        whole.import_pages(pypdfium2.PdfDocument(content))
    whole.save(saved := io.BytesIO())
    return saved.getvalue()


def with_nonsense(first_code=0x04):
    """A page that shows `SENTENCE` in a font that numbers its glyphs from `first_code`."""
    readings = {letter: chr(first_code + number) for number, letter in enumerate(dict.fromkeys(SENTENCE))}
    return with_font(f"({SENTENCE})' 0 -40 Td (PROOF)'", readings)
