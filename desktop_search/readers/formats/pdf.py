"""PDF: each page's text layer, comments, form values and link targets, and the attached files.

PDFium is not thread-safe: a process may read one PDF at a time.
"""

import ctypes
import html
import io
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

import pypdfium2
from pypdfium2 import raw

from desktop_search.readers.decoding import decode
from desktop_search.readers.limits import MAX_BYTES_IN_MEMORY
from desktop_search.readers.parts import join_pages
from desktop_search.readers.problems import ReadError
from desktop_search.readers.properties import parse_iso_date, real_title, split_keywords
from desktop_search.readers.recognition import LONGEST_SIDE, Lines, placed
from desktop_search.readers.source import Member, Source
from desktop_search.readers.text_layer import read_text_layer
from desktop_search.readers.typesetting.scans import count_written, may_be_scan, picture_of
from desktop_search.records.document import Document, Kind, Unit
from desktop_search.records.reasons import Code, Reason

_XML_TEXT = re.compile(r"<([\w:.-]+)(?:\s[^<>]*)?>\s*([^<\s][^<]*)")
_BASE64 = re.compile(r"[\w+/]{64}")
_FIELDS_WITH_TEXT = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)

# It warns on standard error that it cannot draw XFA forms, which we do not ask of it.
logging.getLogger("pypdfium2").addHandler(logging.NullHandler())


def read(source: Source) -> Iterator[Document | Member]:
    try:
        pdf = pypdfium2.PdfDocument(source.load() if source.size <= MAX_BYTES_IN_MEMORY else source.rewound())
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise ReadError(Code.NEEDS_PASSWORD) from error
        raise ReadError(Code.MALFORMED) from error
    with closing(pdf):
        yield _document(pdf, source)
        for number in range(pdf.count_attachments()):
            attachment = pdf.get_attachment(number)
            yield Member(attachment.get_name(), partial(_open_attachment, attachment, source))


def _document(pdf: pypdfium2.PdfDocument, source: Source) -> Document:
    title, author, keywords, created = (
        _string(partial(raw.FPDF_GetMetaText, pdf, key))
        for key in (b"Title", b"Author", b"Keywords", b"CreationDate")
    )
    pdf.init_forms()
    pages, broken_count = [], 0
    scans: dict[int, Lines] = {}
    nonsense: set[int] = set()
    for number in range(len(pdf)):
        source.on_progress()
        try:
            with closing(pdf[number]) as page:
                layer = read_text_layer(page)
                text = "\n".join([layer.text, *_additions(page, pdf, layer.text)])
                if layer.is_nonsense or may_be_scan(page, layer.text):
                    scans[number] = (
                        source.recognize(picture_of(page, LONGEST_SIDE)) if source.recognize else []
                    )
                if layer.is_nonsense:
                    nonsense.add(number)
                pages.append(text)
        except pypdfium2.PdfiumError:
            pages.append("")
            broken_count += 1
    if pages and (form := "\n".join(_xfa_text(pdf))):
        pages[0] += f"\n{form}"

    document = Document(
        kind=Kind.PDF, unit=Unit.PAGE, author=author, has_scans=bool(scans) and not source.recognize
    )
    if any(scans.values()):
        pages, document.boxes = placed([(text, scans.get(number, [])) for number, text in enumerate(pages)])
    document.text = join_pages(pages)
    document.title, document.tags = real_title(title), split_keywords(keywords)
    if digits := re.search(r"(\d{8})(\d{6})?", created):
        document.date = parse_iso_date(f"{digits[1]}T{digits[2] or '00'}")
    document.headings = [_string(partial(raw.FPDFBookmark_GetTitle, mark)) for mark in pdf.get_toc()]
    if broken_count:
        document.problem = Reason(Code.PAGES_BROKEN, (broken_count, len(pages)))
    elif document.has_scans and len(nonsense) == len(scans):
        document.problem = Reason(Code.NONSENSE_PAGES, (len(nonsense), len(pages)))
    elif not document.text.strip():
        document.problem = Reason(Code.NOTHING_RECOGNISED if source.recognize else Code.NO_TEXT_LAYER)
    elif unread := {number for number, lines in scans.items() if not lines}:
        count = len(unread & nonsense) + count_written(pdf, sorted(unread - nonsense), source.on_progress)
        code = Code.UNRECOGNISED_PAGES if source.recognize else Code.FEW_TEXT_PAGES
        document.problem = Reason(code, (count, len(pages))) if count else None
    return document


def _additions(page: pypdfium2.PdfPage, pdf: pypdfium2.PdfDocument, text: str) -> Iterator[str]:
    targets = list(_link_targets(page, pdf))
    # Links are annotations too, and most pages have no others.
    if len(targets) < raw.FPDFPage_GetAnnotCount(page):
        yield from (text for text, _ in annotations(page, pdf))
    yield from (target for target in dict.fromkeys(targets) if target not in text)


def _link_targets(page: pypdfium2.PdfPage, pdf: pypdfium2.PdfDocument) -> Iterator[str]:
    """The address of each link. It is empty for one that leads to another page."""
    position, link = ctypes.c_int(), raw.FPDF_LINK()
    while raw.FPDFLink_Enumerate(page.raw, position, link):
        action = raw.FPDFLink_GetAction(link)
        if size := raw.FPDFAction_GetURIPath(pdf.raw, action, None, 0):
            target = ctypes.create_string_buffer(size)
            raw.FPDFAction_GetURIPath(pdf, action, target, size)
            yield decode(target.value, "utf-8").removeprefix("mailto:")
        else:
            yield ""


def annotations(
    page: pypdfium2.PdfPage, pdf: pypdfium2.PdfDocument
) -> Iterator[tuple[str, tuple[float, float, float, float]]]:
    """The text of each comment and form field, and its left, bottom, right and top."""
    box = raw.FS_RECTF()
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, number)
        try:
            subtype = raw.FPDFAnnot_GetSubtype(annotation)
            sides = (
                (box.left, box.bottom, box.right, box.top)
                if raw.FPDFAnnot_GetRect(annotation, box)
                else (0, 0, 0, 0)
            )
            if subtype == raw.FPDF_ANNOT_WIDGET:
                yield from ((text, sides) for text in _field_text(annotation, pdf) if text)
            elif subtype not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
                yield _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")), sides
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _field_text(widget: object, pdf: pypdfium2.PdfDocument) -> Iterator[str]:
    form = pdf.formenv
    if form is None:  # Merging files keeps their fields but often drops the form.
        yield _string(partial(raw.FPDFAnnot_GetStringValue, widget, b"V")).removesuffix("Off")
        return
    field_type = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if field_type not in _FIELDS_WITH_TEXT:
        return
    # A list shows every label and a drop-down the chosen one, which may differ from the stored value.
    labels = [
        _string(partial(raw.FPDFAnnot_GetOptionLabel, form, widget, number))
        for number in range(raw.FPDFAnnot_GetOptionCount(form, widget))
        if field_type == raw.FPDF_FORMFIELD_LISTBOX or raw.FPDFAnnot_IsOptionSelected(form, widget, number)
    ]
    yield from dict.fromkeys([*labels, _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, widget))])


def _xfa_text(pdf: pypdfium2.PdfDocument) -> Iterator[str]:
    """A dynamic form's pages only say "Please wait". Its labels and values are in XML packets."""
    if pdf.get_formtype() != raw.FORMTYPE_XFA_FULL:
        return
    for number in range(raw.FPDF_GetXFAPacketCount(pdf)):
        size = ctypes.c_ulong()
        raw.FPDF_GetXFAPacketContent(pdf, number, None, 0, size)
        packet = ctypes.create_string_buffer(size.value)
        raw.FPDF_GetXFAPacketContent(pdf, number, packet, size.value, size)
        xml = packet.raw.decode(errors="replace")
        is_data = xml.lstrip().startswith("<xfa:datasets")
        for element, text in _XML_TEXT.findall(xml):
            if element in ("text", "p", "span") or (is_data and not _BASE64.match(text)):
                yield html.unescape(text)


def _open_attachment(attachment: pypdfium2.PdfAttachment, source: Source) -> io.BytesIO:
    content = attachment.get_data()
    source.allowance.spend_bytes(len(content))
    return io.BytesIO(content)


def _string(fetch: Callable[[object, int], int]) -> str:
    """PDFium returns a string in two calls: one for its size in bytes, one to fill a buffer with UTF-16."""
    size = fetch(None, 0)
    if size <= 2:
        return ""
    buffer = (ctypes.c_ushort * (size // 2))()
    fetch(buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")
