import base64

import compressed_rtf
import pytest

from desktop_search.errors import MemberError
from desktop_search.readers.formats import mbox
from desktop_search.readers.office.compound_writer import write_compound
from desktop_search.readers.source import Resumption
from desktop_search.records.document import Kind
from tests.readers.making import (
    documents,
    extracted,
    mail_of,
    mbox_of,
    msg_streams,
    problems_of,
    sample,
    text_of,
    zip_of,
)

MARCH_5 = 1709640000


def multipart(subtype, *parts):
    body = "".join(f"--x\nContent-Type: {part}\n" for part in parts)
    return f"Content-Type: multipart/{subtype}; boundary=x\n\n{body}--x--\n".encode()


@pytest.mark.parametrize("name", ["a.eml", "1709640000.M1P2.host:2,S"])
def test_a_message_shows_its_headers_and_has_its_attachments_as_members(name):
    content = mail_of("It leaks.", "Chaudière", {"счёт.docx": sample("letter.docx")})
    message, attachment = documents(name, content)
    sender = "Caretaker <caretaker@example.org>"
    assert message.text == f"From: {sender}\nTo: tenant@example.org\nSubject: Chaudière\n\nIt leaks.\n"
    assert (message.title, message.author, message.date) == ("Chaudière", sender, MARCH_5)
    assert (attachment.member, attachment.kind) == ("счёт.docx", Kind.DOCUMENT)


@pytest.mark.parametrize(
    "subject",
    ["Котёл течёт".encode(), b"=?koi8-r?B?68/Uo8w=?=\n =?utf-8?Q?_=D1=82=D0=B5=D1=87=D1=91=D1=82?="],
)
def test_subjects_raw_and_encoded(subject):
    assert documents("a.eml", b"Subject: " + subject + b"\n\n")[0].title == "Котёл течёт"


@pytest.mark.parametrize("charset", ["iso-8859-1", "us-ascii", "no-such", "hex"])
def test_a_charset_label_that_says_too_little(charset):
    body = "L’œuvre de la chaudière a été révisée"
    assert text_of("a.eml", f"Content-Type: text/plain; charset={charset}\n\n{body}".encode("cp1252")) == body


def test_alternatives_are_read_once_and_lose_no_word():
    content = multipart(
        "alternative", "text/plain\n\nIt leaks\nfootnote", "text/html\n\n<p>It <b>leaks</b> badly"
    )
    assert text_of("a.eml", content) == "It leaks badly\nfootnote"


@pytest.mark.parametrize("is_encoded", [False, True])
def test_a_forwarded_message_is_a_member(is_encoded):
    inner = mail_of("inner", "Re: a/b", {"bill.txt": "amount"})
    part = (
        f"Content-Transfer-Encoding: base64\n\n{base64.encodebytes(inner).decode()}"
        if is_encoded
        else f"\n{inner.decode()}"
    )
    content = multipart("mixed", f"message/rfc822\n{part}")
    _, forwarded, bill = documents("a.eml", content)
    assert (forwarded.title, bill.member) == ("Re: a/b", f"{forwarded.member}/bill.txt")
    assert extracted("a.eml", content, bill.member) == b"amount"


def test_an_encrypted_message_is_named_as_such():
    content = multipart(
        "encrypted", "application/pgp-encrypted\n\nVersion: 1", "application/octet-stream\n\nAAAA"
    )
    assert problems_of("a.eml", content) == {None: "encrypted"}


@pytest.mark.parametrize("block_size", [7, 100, 1 << 20])
def test_a_mailbox_resumes_at_each_message(monkeypatch, block_size):
    monkeypatch.setattr(mbox, "MEGABYTE", block_size)
    content = mbox_of(mail_of("one"), mail_of("two", attachments={"a.txt": "three"}), mail_of("four"))
    found = documents("inbox", content)
    names = [each.member and each.member.partition("/")[2] for each in found]
    assert names == [None, "Boiler care.eml", "Boiler care.eml", "Boiler care.eml/a.txt", "Boiler care.eml"]
    assert [each.piece is not None for each in found] == [False, True, True, False, True]
    for number, document in enumerate(found):
        if document.piece and document.piece.start:
            assert documents("inbox", content, resumption=Resumption(document.piece.start)) == found[number:]


def test_from_in_a_body_starts_no_message():
    content = mbox_of(b"Subject: a\n\nFrom here on\n>From there\n")
    assert documents("a.mbox", content)[1].text == "Subject: a\n\nFrom here on\nFrom there\n\n"


def test_a_message_comes_out_of_its_mailbox_as_it_went_in():
    content = zip_of({"inbox": mbox_of(mail_of("one"), mail_of("two"))})
    last = documents("a.zip", content)[-1]
    assert last.piece is None
    assert extracted("a.zip", content, last.member) == mail_of("two") + b"\n"
    with pytest.raises(MemberError):
        extracted("a.zip", content, "inbox/99999/Boiler care.eml")


def test_an_outlook_body_that_exists_only_as_compressed_rtf():
    body = compressed_rtf.compress(rb"{\rtf1\ansi chaudi\'e8re}")
    assert text_of("a.msg", write_compound(msg_streams({}, {0x1009: body}))) == "chaudière\n"


@pytest.mark.parametrize("numbers", [{0x3FFD: 1251}, {0x3FF1: 0x419}], ids=["code page", "language"])
def test_outlook_strings_in_a_code_page(numbers):
    content = write_compound(msg_streams({0x37: "Ёж".encode("cp1251")}, numbers=numbers))
    assert documents("a.msg", content)[0].title == "Ёж"


def test_outlook_recipients_attachments_and_inner_messages():
    sent = {0x39: (MARCH_5 + 11_644_473_600) * 10_000_000}
    inner = msg_streams({0x37: "Earlier"}, numbers=sent, header_size=24)
    content = write_compound(
        msg_streams({0xC1A: "Caretaker", 0xC1F: "/O=HOUSE/CN=CARETAKER"})
        | {
            "__recip_version1.0_#00000000": msg_streams({0x3003: "a@example.org"}, None, {0xC15: 2}, 8),
            "__attach_version1.0_#00000000": msg_streams({0x3707: "bill.txt"}, {0x3701: b"amount"}),
            "__attach_version1.0_#00000001": {"__substg1.0_3701000D": inner},
        }
    )
    message, bill, earlier = documents("a.msg", content)
    assert message.text == "From: Caretaker\nCc: a@example.org\n"
    assert (bill.member, bill.text) == ("bill.txt", "amount")
    assert (earlier.member, earlier.title, earlier.date) == ("Earlier.msg", "Earlier", MARCH_5)


def test_an_attachment_has_its_messages_people_subject_and_date():
    letter = mail_of("body", attachments={"papers.zip": zip_of({"2019/lease.txt": "deposit"})})
    for name, content in {"a.eml": letter, "inbox": mbox_of(letter)}.items():
        message, archive, lease = documents(name, content)[-3:]
        assert message.sender and message.recipients and message.has_attachments
        for attached in (archive, lease):
            assert (attached.sender, attached.recipients) == (message.sender, message.recipients)
            assert (attached.subject, attached.date) == ("Boiler care", message.date)
        assert [each.attachment_depth for each in (message, archive, lease)] == [0, 1, 3]


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("Votre séjour à Orléans", "utf-8", "windows-1252"),
        ("锅炉漏水了", "utf-8", "gb2312"),
        ("La chaudière a été révisée à Noël", "cp1252", "utf-8"),
        ("หม้อน้ำรั่ว…", "cp874", "windows-874"),
        ("給湯器", "cp932", "x-sjis"),
        ("דוד", "iso8859-8", "ISO-8859-8-I"),
        ("給湯器", "iso2022-jp", "iso-2022-jp"),
        ("毛茂", "gbk", "gb2312"),  # These bytes are valid UTF-8 too.
    ],
)
def test_a_wrong_or_unusual_charset_label(text, codec, label):
    encoded = base64.b64encode(text.encode(codec)).decode()
    head = f"Subject: =?{label}?B?{encoded}?=\nContent-Type: text/plain; charset={label}\n\n"
    assert text_of("a.eml", head.encode() + text.encode(codec)) == f"Subject: {text}\n\n{text}"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("Format=Flowed; DelSp=Yes", "the boiler leaks\n> a quoted line\nno\n-- \nme"),
        ("format=flowed", "the boi \nler  \nleaks\n> a quo \n> ted line \nno\n-- \nme"),
    ],
)
def test_flowed_lines_are_joined_where_a_break_may_lie_inside_a_word(options, expected):
    body = "the boi \nler  \nleaks\n> a quo \n> ted line \nno\n-- \nme"
    content = f"Content-Type: text/plain; {options}\n\n{body}".replace("\n", "\r\n")
    assert text_of("a.eml", content.encode()) == expected


@pytest.mark.parametrize("envelope", ["From ", "From - Tue Mar 05 12:00:00 2024"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_thunderbird_mailbox_without_its_deleted_messages(envelope, line_end):
    flags = {
        "X-Mozilla-Status: 0009": False,
        "X-Mozilla-Status: 8001": True,
        "X-Mozilla-Status: 001b": False,
        "X-Mozilla-Status2: 00200000": False,
        "X-Mozilla-Status2: 10080008": True,
        "X-Status: AD": False,
        "X-Status: Delivered": True,
        "received: by host": True,
    }
    messages = (f"{envelope}\n{flag}\nSubject: {flag}\n\nX-Mozilla-Status: 0008\n\n" for flag in flags)
    _, *found = documents("Inbox", "".join(messages).replace("\n", line_end).encode())
    assert [each.title for each in found] == [flag for flag, is_kept in flags.items() if is_kept]


def test_a_mailbox_of_the_classic_macintosh():
    content = mbox_of(mail_of("gasket", "First"), mail_of("valve", "Second"))
    found, expected = (documents("a.mbox", each) for each in (content.replace(b"\n", b"\r"), content))
    assert [(each.member, each.text) for each in found] == [(each.member, each.text) for each in expected]


def test_the_output_of_a_program_is_read_without_its_colours():
    assert text_of("a.eml", mail_of("backup \x1b[31mfailed\x1b[0m")).endswith("backup failed\n")
