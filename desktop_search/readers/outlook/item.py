"""What a person sees of an Outlook item: a message, or a note, contact, task or appointment."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import compressed_rtf

from desktop_search.readers.decoding import codec_for_code_page, codec_for_language, decode
from desktop_search.readers.formats.html import read_markup
from desktop_search.readers.formats.rtf import RtfParser
from desktop_search.readers.letters import compose, merge_alternatives
from desktop_search.readers.outlook.properties import Properties
from desktop_search.records.document import Document
from desktop_search.records.reasons import Code, Reason

CLASS, SUBJECT, SENDER_NAME, SENDER_ADDRESS, PLAIN_BODY = 0x001A, 0x0037, 0x0C1A, 0x0C1F, 0x1000
ATTACHED, SHORT_FILE_NAME, CODE_PAGE = 0x3701, 0x3704, 0x3FFD
_SENT, _RECEIVED, _CREATED = 0x0039, 0x0E06, 0x3007
_START = 0x820D
"""A named property."""
_SENDER_SMTP_ADDRESS = 0x5D01
_RECIPIENT_TYPE, _NAME, _ADDRESS, _SMTP_ADDRESS = 0x0C15, 0x3001, 0x3003, 0x39FE
_SHOWN_RECIPIENTS = (("To", 0x0E04), ("Cc", 0x0E03), ("Bcc", 0x0E02))
_RTF_BODY, _HTML_BODY, _FILE_NAME = 0x1009, 0x1013, 0x3707
_INTERNET_CODE_PAGE, _LANGUAGE = 0x3FDE, 0x3FF1
_CONTACT_FIELDS = range(0x3A00, 0x3A70)
_NAMED_FIELDS = (0x8208, 0x8083, 0x8093, 0x80A3, 0x801B)
"""An appointment's location, and a contact's three mail addresses and work address."""
_PREFIX_MARK = re.compile("^\x01.", re.DOTALL)
"""A data file starts a subject with the length of its "Re: "."""


class Person(NamedTuple):
    """A sender or a recipient. Either part may be empty."""

    name: str
    address: str = ""

    @classmethod
    def of(cls, name: str, address: str) -> "Person":
        is_internet = "@" in address and not address.startswith("/")  # Exchange's own addresses are paths.
        return cls("" if is_internet and name == address else name, address if is_internet else "")

    def __str__(self) -> str:
        return f"{self.name} <{self.address}>" if self.name and self.address else self.name or self.address


class OutlookItem:
    """An item's properties, read as a message. `named` gives the keys of its file's named properties."""

    def __init__(
        self, properties: Properties, recipients: Iterable[Properties], named: Mapping[int, int]
    ) -> None:
        self._properties = properties
        self._recipients = recipients
        self._named = named
        sent_codec = codec_for_code_page(properties.number(_INTERNET_CODE_PAGE) & 0xFFFF) or ""
        # Outlook keeps text as it was sent only if that was in a Windows code page.
        self._sent_codec = sent_codec if sent_codec.startswith(("cp", "gb")) else None
        self._codec = (
            codec_for_code_page(properties.number(CODE_PAGE) & 0xFFFF)
            or codec_for_language(properties.number(_LANGUAGE))
            or self._sent_codec
        )

    @property
    def subject(self) -> str:
        return _PREFIX_MARK.sub("", self._string(SUBJECT))

    @property
    def date(self) -> float | None:
        """An appointment is remembered by when it takes place, and an invitation by when it was sent."""
        is_appointment = self._string(CLASS).lower().startswith("ipm.appointment")
        start = self._named.get(_START) if is_appointment else None
        keys = filter(None, (start, _SENT, _RECEIVED, _CREATED))
        return next(filter(None, map(self._properties.time, keys)), None)

    @property
    def is_encrypted(self) -> bool:
        return self._string(CLASS).lower() == "ipm.note.smime"

    @property
    def is_signed(self) -> bool:
        """Its one attachment is then the signed MIME, which holds the body and the real attachments."""
        return self._string(CLASS).lower().endswith(".smime.multipartsigned")

    def people(self) -> dict[str, list[Person]]:
        """The item's people, by the header that lists them."""
        listed: dict[int, list[Person]] = {}
        for recipient in self._recipients:
            address = recipient.string(_SMTP_ADDRESS) or recipient.string(_ADDRESS)
            person = Person.of(recipient.string(_NAME, self._codec), address)
            listed.setdefault(recipient.number(_RECIPIENT_TYPE) & 3 or 1, []).append(person)
        address = self._string(_SENDER_SMTP_ADDRESS) or self._string(SENDER_ADDRESS)
        return {"From": [Person.of(self._string(SENDER_NAME), address)]} | {
            header: listed.get(number) or [Person(self._string(key))]
            for number, (header, key) in enumerate(_SHOWN_RECIPIENTS, 1)
        }

    def fields(self) -> str:
        """What a contact or an appointment shows beside its body."""
        is_message = self._string(CLASS).lower().startswith("ipm.note")
        keys = (*(() if is_message else _CONTACT_FIELDS), *filter(None, map(self._named.get, _NAMED_FIELDS)))
        return "\n".join(filter(None, map(self._string, keys)))

    def plain_and_markup(self) -> tuple[str, str]:
        """The two forms of the body. Either may be empty."""
        properties = self._properties
        plain = properties.string(PLAIN_BODY, self._sent_codec or self._codec)
        # Outlook may recode the HTML without changing the stated code page, so that one is not used for it.
        markup = self._string(_HTML_BODY) or decode(properties.blob(_HTML_BODY))
        if not (plain.strip() or markup) and (compressed := properties.blob(_RTF_BODY)):
            plain = RtfParser(compressed_rtf.decompress(compressed)).document().text
        return plain if plain.strip() else "", markup

    def bodies(self) -> list[Document]:
        plain, markup = self.plain_and_markup()
        forms = ([Document(plain)] if plain else []) + ([read_markup(markup)] if markup else [])
        return [Document(self.fields()), *merge_alternatives(forms)]

    def document(self, has_attachments: bool) -> Document:
        headers = {header: ", ".join(map(str, people)) for header, people in self.people().items()}
        document = compose(headers | {"Subject": self.subject}, self.date, self.bodies())
        document.has_attachments = has_attachments
        document.problem = Reason(Code.NEEDS_KEY) if self.is_encrypted else None
        return document

    def name_of(self, attachment: Properties) -> str:
        names = (attachment.string(key, self._codec) for key in (_FILE_NAME, SHORT_FILE_NAME, _NAME))
        return next(filter(None, names), "attachment").replace("/", " ")

    def _string(self, key: int) -> str:
        return self._properties.string(key, self._codec)
