"""One MIME message: an .eml or .emlx file, a file of a Maildir, or a web page saved as .mht."""

import base64
import email
import io
import quopri
import re
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from email.utils import parsedate_to_datetime

from desktop_search.readers.charsets import decode_labelled
from desktop_search.readers.decoding import decode
from desktop_search.readers.kinds import kind_of
from desktop_search.readers.letters import SHOWN_HEADERS, compose, file_name, merge_alternatives
from desktop_search.readers.mail_signatures import TNEF_SIGNATURE
from desktop_search.readers.properties import split_keywords, timestamp_of
from desktop_search.readers.source import Member, Source
from desktop_search.readers.syntaxes.control_codes import without_control_codes
from desktop_search.records.document import Document, Kind
from desktop_search.records.extensions import extension_of
from desktop_search.records.reasons import Code, Reason

_ENRICHED_COMMAND = re.compile(r"<param>[^<]*</param>|</?[\w-]+>")


class _RawHeaders(Compat32):
    """A mail policy that leaves headers as text.

    The modern policy parses each into a tree, at several times the cost.
    """

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value if value.isascii() else decode(value.encode("utf-8", "surrogateescape"))


def read(source: Source) -> Iterator[Document | Member]:
    data = source.load().removeprefix(b"\xef\xbb\xbf")
    if extension_of(source.name) == "emlx":  # Apple Mail puts the length first and its own notes last.
        length, _, rest = data.partition(b"\n")
        data = rest[: int(length)] if length.strip().isdigit() else data
    return read_message(data, Kind.WEB if kind_of(source.name) is Kind.WEB else Kind.EMAIL)


def read_message(data: bytes, kind: Kind = Kind.EMAIL) -> Iterator[Document | Member]:
    message = parse(data)
    attachments: list[Member] = []
    headers = {name: header_text(message.get(name, "")) for name in SHOWN_HEADERS}
    document = compose(headers, _date(message), _bodies(message, attachments))
    document.tags = split_keywords(header_text(message.get("Keywords", "")))
    document.kind = kind
    if message.get_content_subtype() == "encrypted" or message.get_param("smime-type") == "enveloped-data":
        document.problem = Reason(Code.NEEDS_KEY)
        attachments.clear()
    document.has_attachments = bool(attachments)
    yield document
    yield from attachments


def parse(data: bytes) -> Message:
    return email.message_from_bytes(data, policy=_RawHeaders())


def header_text(value: str) -> str:
    """A header with its encoded words decoded."""
    if "=?" not in value:
        return value
    try:
        pieces = decode_header(" ".join(value.split()))
    except HeaderParseError:
        return value
    # Text between encoded words comes back as bytes too, in the codec named here.
    return "".join(
        piece if isinstance(piece, str) else decode_labelled(piece, charset or "raw-unicode-escape")
        for piece, charset in pieces
    )


def _date(message: Message) -> float | None:
    try:
        return timestamp_of(parsedate_to_datetime(message.get("Date", "")))
    except (ValueError, OverflowError):
        return None


def _bodies(part: Message, attachments: list[Member]) -> list[Document]:
    """The texts that a mail program shows for this part. Whatever it would attach goes to `attachments`."""
    main_type, subtype = part.get_content_maintype(), part.get_content_subtype()
    name = header_text(part.get_filename() or "").replace("/", " ")
    children = (
        [child for child in part.get_payload() if isinstance(child, Message)] if part.is_multipart() else []
    )
    if main_type == "message" and subtype in ("rfc822", "global", "news") and children:
        attachments.append(_attached_message(name, part, children[0]))
        return []
    if subtype == "signed":  # Mail programs show a seal for the second part, and no attachment.
        del children[1:]
    if children:
        bodies = [body for child in children for body in _bodies(child, attachments)]
        has_winmail = any(child.get_content_subtype().endswith("ms-tnef") for child in children)
        return merge_alternatives(bodies) if subtype == "alternative" or has_winmail else bodies
    content = _content(part)
    if content.startswith(TNEF_SIGNATURE) and (bodies := _unwrap_winmail(content, attachments)):
        return bodies
    # A multipart whose boundary never comes is shown as it is.
    is_text = main_type in ("text", "multipart") and subtype not in ("css", "javascript", "rtf", "xml")
    if is_text and not name and part.get_content_disposition() != "attachment":
        text = without_control_codes(decode_labelled(content, part.get_content_charset()))
        if [str(part.get_param(name)).lower() for name in ("format", "delsp")] == ["flowed", "yes"]:
            text = _join_flowed_lines(text)
        if subtype == "html":
            from desktop_search.readers.formats.html import read_markup

            return [read_markup(text)]
        return [Document(_ENRICHED_COMMAND.sub("", text) if subtype == "enriched" else text)]
    # The nameless pictures and style sheets of an HTML body are no files to their reader.
    if name or not (main_type in ("image", "font") or subtype in ("css", "javascript")):
        attachments.append(
            Member.holding(name or file_name("attachment", subtype.replace("plain", "txt")), content)
        )
    return []


def _unwrap_winmail(content: bytes, attachments: list[Member]) -> list[Document]:
    """Its body and attachments are the message's own. A damaged one is left to be reported as a member."""
    from desktop_search.readers.formats.tnef import Winmail

    try:
        winmail = Winmail(content)
        bodies, members = winmail.item.bodies(), list(winmail.attachments())
    except Exception:
        return []
    if winmail.is_damaged:
        return []
    attachments += members
    return [compose({}, None, bodies)]


def _join_flowed_lines(text: str) -> str:
    """With delsp=yes, a space that ends a line marks a break that may lie inside a word. See RFC 3676."""
    joined: list[str] = []
    open_quotes = None
    for line in text.replace("\r\n", "\n").split("\n"):
        words = line.lstrip(">")
        quotes, words = len(line) - len(words), words.removeprefix(" ")
        flows = words.endswith(" ") and words != "-- "
        if quotes != open_quotes or words == "-- ":
            joined.append(f"\n{'>' * quotes} " if quotes else "\n")
        joined.append(words[:-1] if flows else words)
        open_quotes = quotes if flows else None
    return "".join(joined)[1:]


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _attached_message(name: str, part: Message, message: Message) -> Member:
    def open_message() -> io.BytesIO:
        # The standard forbids these encodings here, so the parser took the encoded text for a body.
        match part.get("Content-Transfer-Encoding", "").strip().lower():
            case "base64":
                return io.BytesIO(base64.b64decode(_content(message) + b"=="))
            case "quoted-printable":
                return io.BytesIO(quopri.decodestring(serialised()))
        return io.BytesIO(serialised())

    def serialised() -> bytes:
        return message.as_bytes(policy=Compat32(max_line_length=None))

    return Member(name or file_name(header_text(message.get("Subject", "")), "eml"), open_message)
