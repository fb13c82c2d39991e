"""Which format a file is in. Its content decides, and its extension only breaks ties."""

import re

from desktop_search.readers import mail_signatures, signatures
from desktop_search.readers.decoding import signed_codec
from desktop_search.readers.kinds import ICON_EXTENSIONS, KIND_BY_EXTENSION
from desktop_search.readers.source import Source
from desktop_search.records.document import Kind
from desktop_search.records.extensions import extension_of

HEAD_BYTES = 4096

_MPEG_FRAME = re.compile(rb"\xff[\xe0-\xff]")
_BYTE_ORDER_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")
# Logs hold bells, backspaces and colour codes, and DOS files end in 0x1A, so those are not counted.
_BINARY_CONTROLS = bytes([*range(1, 7), *range(0x10, 0x1A), *range(0x1C, 0x20)])
_ALL_BUT_BINARY_CONTROLS = bytes(set(range(256)) - set(_BINARY_CONTROLS))

_HTML = re.compile(
    rb"\s*(?:<\?xml[^>]*>\s*|<!--(?>.*?-->)\s*)*<(?:!doctype\s+html|html|head|body|meta|script|table)[\s>]",
    re.I | re.S,
)
_NOTEBOOK = re.compile(rb'\s*\{\s*"(?:cells|metadata|nbformat|worksheets)".*"(?:cell_type|nbformat)"', re.S)


def identify(source: Source, head: bytes) -> str:
    """The name of the module in `formats` that reads this source, whose first bytes are `head`."""
    format_name = identify_head(source.name, head)
    if format_name not in ("zip", "compound"):
        return format_name
    from desktop_search.readers.containers import format_of_zip
    from desktop_search.readers.office.identify import format_of_compound

    source.on_progress()
    return format_of_zip(source) if format_name == "zip" else format_of_compound(source)


def identify_head(name: str, head: bytes) -> str:
    """The format, as far as the first bytes tell. "zip" and "compound" each stand for several."""
    if signature := signatures.FORMATS.match(head):
        return str(signature.lastgroup)
    extension = extension_of(name)
    kind = KIND_BY_EXTENSION.get(extension)
    if kind is Kind.PDF and b"%PDF-" in head:
        return "pdf"
    if extension == "tar" and b"\0" in head:
        return "tar"  # The oldest tar format has no signature.
    if _container(head, kind):
        return "media"
    if not _is_text(head, kind):
        if mail_format := mail_signatures.format_of_binary(head):
            return mail_format
        return "image" if kind is Kind.IMAGE else "opaque"
    if head.startswith(signatures.WORDLESS_ASCII) or (b"\0" in head and _only_resembles_text(head)):
        return "opaque"
    if b"<" in head[:8] and (root := re.match(signatures.XML_ROOTS, head.replace(b"\0", b""))):
        return str(root.lastgroup)
    if extension == "ipynb" or (head.startswith(b"{") and _NOTEBOOK.match(head)):
        return "notebook" if head else "text"
    if b'<?mso-application progid="Word.Document"' in head[:200]:
        return "docx"
    # A template, a patch or an XML file is wanted as its source, whatever it resembles.
    return "text" if kind is Kind.CODE or not head else _format_of_text(head, extension, kind)


def naming_of(name: str, head: bytes) -> str:
    """The part of a file's name that has a say in how it is read."""
    signature, extension = signatures.FORMATS.match(head), extension_of(name)
    if signature and signature.lastgroup == "compressed":
        return name  # its content is read under the rest of the name
    return "" if signature and extension not in ICON_EXTENSIONS else extension


def media_container(name: str, head: bytes) -> str | None:
    """The usual extension of the audio or video container that begins so, if we can read its tags."""
    return _container(head, KIND_BY_EXTENSION.get(extension_of(name)))


def _container(head: bytes, kind: Kind | None) -> str | None:
    if signature := signatures.MEDIA.match(head):
        return signature.lastgroup
    if kind is not Kind.AUDIO and kind is not Kind.VIDEO:
        return None
    # These signs are too weak to go by without the extension.
    return "mp4" if head.startswith(b"ftyp", 4) else "mp3" if _MPEG_FRAME.match(head) else None


def _is_text(head: bytes, kind: Kind | None) -> bool:
    if head.startswith(_BYTE_ORDER_MARKS) and kind is not Kind.AUDIO:
        return True
    controls = len(head.translate(None, _ALL_BUT_BINARY_CONTROLS))
    if b"\0" not in head:
        # Chat logs are full of IRC's codes for bold and colour.
        styles = head.count(2) + head.count(3) if kind is Kind.TEXT else 0
        return (controls - styles) * 25 <= len(head)
    if kind in (Kind.AUDIO, Kind.VIDEO):
        return False  # Raw samples of quiet sound look like wide text.
    filled = len(head) - head.count(0)
    if not filled:
        return kind is Kind.TEXT  # A log that was emptied while open begins with a hole.
    if controls * 100 <= filled and head.count(0xFF) * 100 <= filled:
        return True
    return (signed_codec(head) or "").startswith(("utf-16", "utf-32"))


def _only_resembles_text(head: bytes) -> bool:
    from desktop_search.readers import unsupported

    return bool(re.match(signatures.WORDLESS, head) or unsupported.SIGNATURES.match(head))


def _format_of_text(head: bytes, extension: str, kind: Kind | None) -> str:
    head = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    if mail_format := mail_signatures.format_of_text(head, extension, kind):
        return mail_format
    if head.startswith(b"<?xml") and b"<office:document " in head:
        return "opendocument"
    if kind is Kind.WEB or (extension not in ("md", "markdown") and _HTML.match(head)):
        return "html"
    return "html" if extension == "svg" else "text"  # An HTML parser finds a drawing's labels too.
