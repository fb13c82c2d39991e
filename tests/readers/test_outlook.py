"""Outlook's data files and winmail.dat."""

import email.policy
import io
import random
import tracemalloc
from pathlib import Path

import pytest

from desktop_search.errors import MemberError
from desktop_search.readers import read
from desktop_search.readers.office.compound_writer import write_compound
from tests.readers.making import documents, extracted, mail_of, msg_streams, problems_of, text_of, zip_of
from tests.readers.making_mail import tnef_attribute, tnef_of
from tests.readers.making_pst import ANSI, LARGE_PAGES, UNICODE, Item, name_map, pst_of

MARCH_5 = 1709640000
PAPERS = zip_of({"lease.txt": "deposit", "noise.bin": random.Random(0).randbytes(20_000)})
LETTER = Item(
    {
        0x37: "\x01\x05Re: Chaudière",
        0x39: (MARCH_5 + 11_644_473_600) * 10_000_000,
        0xC1A: "Сторож",
        0xC1F: "caretaker@example.org",
        0x1000: "It leaks",
        0x1013: b"<p>It <b>leaks</b> badly",
    },
    [{0xC15: 1, 0x3001: "Tenant", 0x3003: "/O=HOUSE"}, {0xC15: 2, 0x3001: "Owner", 0x3003: "o@example.org"}],
    {"счёт.zip": PAPERS, "Earlier": Item({0x37: "Earlier"}, attachments={"bill.txt": b"amount"})},
)
TEXT = "From: Сторож <caretaker@example.org>\nTo: Tenant\nCc: Owner <o@example.org>\nSubject: Re: Chaudière\n"
PUBLIC = Path(__file__).parents[3] / "shared/more-documents/files"


def numbered(count, body="words"):
    return [Item({0x37: f"number{number}", 0x1000: body}) for number in range(count)]


@pytest.mark.parametrize(
    ("version", "cipher"), [(ANSI, 1), (UNICODE, 0), (UNICODE, 1), (UNICODE, 2), (LARGE_PAGES, 0)]
)
def test_a_data_file_gives_its_messages_and_what_is_attached(version, cipher):
    content = pst_of({"Inbox": numbered(40), "Sent": [LETTER]}, version=version, cipher=cipher)
    found = documents("a.pst", content)
    assert [each.title for each in found[1:41]] == [f"number{number}" for number in range(40)]
    message, _, lease, _, earlier, bill = found[41:]
    assert (message.text.rstrip(), message.date) == (f"{TEXT}\nIt leaks badly", MARCH_5)
    assert (lease.text, lease.subject) == ("deposit", "Re: Chaudière")
    assert (earlier.title, bill.member) == ("Earlier", f"{message.member}/Earlier.eml/bill.txt")
    assert extracted("a.pst", content, bill.member) == b"amount"


def test_a_message_comes_out_of_a_data_file_for_any_mail_program():
    content = pst_of({"Inbox": [*numbered(3), LETTER]})
    member = documents("a.pst", content)[4].member
    message = email.message_from_bytes(extracted("a.pst", content, member), policy=email.policy.strict)
    assert (message["Subject"], message["From"]) == ("Re: Chaudière", "Сторож <caretaker@example.org>")
    assert message.get_body().get_content() == "<p>It <b>leaks</b> badly"
    attachment = next(message.iter_attachments())
    assert (attachment.get_filename(), attachment.get_content()) == ("счёт.zip", PAPERS)
    with pytest.raises(MemberError, match="no longer"):
        extracted("a.pst", pst_of({"Inbox": numbered(3)}), member)


def test_a_damaged_message_or_page_costs_only_itself():
    content = bytearray(pst_of({"Inbox": numbered(60)}))
    heap = content.rindex(b"\xec\xbc", 0, content.index("number7".encode("utf-16-le")))
    content[heap] = 0
    second_page = content.index(b"\x81\x81", content.index("number59".encode("utf-16-le"))) + 16
    content[second_page : second_page + 512] = bytes(512)
    found = documents("a.pst", bytes(content))
    assert [each.problem.category for each in found if each.problem] == ["damaged", "damaged"]
    assert sum(bool(each.title) for each in found) == 60 - 1 - 15


def test_a_damaged_attachment_leaves_its_message_readable():
    content = bytearray(pst_of({"Inbox": [LETTER]}))
    content[content.rindex(b"\xec\xbc", 0, content.index("счёт".encode("utf-16-le")))] = 0
    _, message, _, bill, lost = documents("a.pst", bytes(content))
    assert "leaks" in message.text and bill.text == "amount"
    assert (lost.member, lost.problem.category) == (f"{message.piece.start}/attachment", "damaged")


def test_a_data_file_that_unpacks_without_end_is_stopped(monkeypatch):
    monkeypatch.setattr("desktop_search.readers.limits.FREE_EXPANSION", 0)
    monkeypatch.setattr("desktop_search.readers.limits.MAX_EXPANSION_RATIO", 2)
    content = pst_of({"Inbox": [Item({}, attachments={"a.bin": bytes(500_000)})]}, version=LARGE_PAGES)
    assert list(problems_of("a.ost", content).values()) == ["too large"]


def test_memory_does_not_grow_with_a_data_file():
    stream = io.BytesIO(pst_of({"Inbox": numbered(60, "many words " * 1500)}))
    documents("a.pst", pst_of({"Inbox": numbered(1)}))
    tracemalloc.start()
    count = sum(1 for _ in read("a.pst", stream))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 61 and peak < len(stream.getvalue()) / 3


def test_an_encrypted_item_is_named_as_such():
    item = Item({0x1A: "IPM.Note.SMIME"}, attachments={"smime.p7m": b"\x30\x80"})
    assert list(problems_of("a.pst", pst_of({"Inbox": [item]})).values()) == ["encrypted"]


def test_an_appointment_shows_its_location():
    names = {f"__substg1.0_{key:04X}0102": value for key, value in name_map([0x8580, 0x8208]).items()}
    values = {0x8000: "account", 0x8001: "Boiler room"}
    for content in (
        write_compound(msg_streams(values) | {"__nameid_version1.0": names}),
        pst_of({"Calendar": [Item(values)]}, named=[0x8580, 0x8208]),
        tnef_of(Item({0x8208: "Boiler room", 0x8580: "account"})),
    ):
        assert text_of("a", content).strip() == "Boiler room"


def test_narrow_strings_fall_back_on_the_code_page_that_was_sent():
    content = write_compound(msg_streams({0x37: "王明".encode("cp950")}, numbers={0x3FDE: 950}))
    assert documents("a.msg", content)[0].title == "王明"


def test_a_saved_winmail_is_a_message():
    message, _, lease, _, earlier, bill = documents("winmail.dat", content := tnef_of(LETTER))
    assert (message.text.rstrip(), message.date) == (f"{TEXT}\nIt leaks badly", MARCH_5)
    assert (lease.text, lease.sender) == ("deposit", message.sender)
    assert (earlier.title, bill.text) == ("Earlier", "amount")
    assert extracted("winmail.dat", content, "счёт.zip") == PAPERS


def test_a_winmail_of_the_oldest_kind():
    attributes = {0x69007: b"\xe3\4\0\0\0\0\0\0", 0x18004: "Ёж\0".encode("cp1251"), 0x2800C: b"body\0"}
    attributes[0x8000] = bytes(8) + b"Tenant\0SMTP:t@example.org\0"
    content = b"\x78\x9f\x3e\x22\1\0" + b"".join(tnef_attribute(*pair) for pair in attributes.items())
    assert text_of("winmail.dat", content) == "From: Tenant <t@example.org>\nSubject: Ёж\n\nbody"


def test_an_attached_winmail_is_unwrapped_unless_it_is_damaged():
    content = mail_of("See below\nIt leaks", attachments={"winmail.dat": tnef_of(LETTER)})
    content = content.replace(b"application/octet-stream", b"application/ms-tnef")
    message, papers, *_ = documents("a.eml", content)
    assert "See below" in message.text and "leaks badly" in message.text and message.text.count("leaks") == 1
    assert (papers.member, papers.subject) == ("счёт.zip", "Boiler care")
    assert extracted("a.eml", content, papers.member) == PAPERS
    cut = mail_of("See below", attachments={"winmail.dat": tnef_of(LETTER)[:2000]})
    assert "damaged" in problems_of("a.eml", cut).values() and "leaks badly" in text_of("a.eml", cut)


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="needs the public documents")
def test_a_data_file_that_outlook_wrote():
    _, *messages = documents("a.pst", (PUBLIC / "m17.pst").read_bytes())
    assert [each.title for each in messages] == ["original email", *["FW: original email"] * 3]
    assert all("@" in each.recipients and "is the original" in each.text for each in messages)


@pytest.mark.parametrize("above", [["Top of Outlook data file"], ["Root", "Root/IPM_SUBTREE"]])
def test_a_message_is_tagged_with_its_folder_and_is_read_again_when_that_changes(above):
    def message_in(name):
        inbox = f"{above[-1]}/Inbox"
        return documents(
            "a.pst", pst_of(dict.fromkeys([*above, inbox], ()) | {f"{inbox}/{name}": numbered(1)})
        )[1]

    before, after = message_in("Bills"), message_in("Счета")
    assert (before.tags, after.tags) == (["Inbox/Bills"], ["Inbox/Счета"])
    assert before.piece.digest != after.piece.digest


@pytest.mark.parametrize(
    ("item_class", "days"), [("IPM.Appointment", 30), ("IPM.Schedule.Meeting.Request", 0)]
)
def test_an_appointment_is_dated_by_its_start(item_class, days):
    sent = LETTER.properties[0x39]
    item = Item({0x1A: item_class, 0x39: sent, 0x8000: sent + 30 * 86400 * 10_000_000})
    assert documents("a.pst", pst_of({"Calendar": [item]}, named=[0x820D]))[1].date == MARCH_5 + days * 86400


def test_a_signed_item_gives_what_is_inside_its_envelope():
    signed = (
        b"Content-Type: multipart/signed; boundary=seal\n\n--seal\n%b\n--seal\n"
        b"Content-Type: application/pkcs7-signature; name=smime.p7s\n\nAAAA\n--seal--\n"
    ) % mail_of("It leaks", attachments={"bill.txt": "amount"})
    values = {0x1A: "IPM.Note.SMIME.MultipartSigned", 0x37: "Sealed"}
    attached = {"__attach_version1.0_#00000000": msg_streams({}, {0x3701: signed}, header_size=8)}
    for content in (
        write_compound(msg_streams(values) | attached),
        pst_of({"Inbox": [Item(values, attachments={"smime.p7m": signed})]}),
    ):
        message, bill = (each for each in documents("a", content) if each.text)
        assert (message.text.split(), bill.text) == (["Subject:", "Sealed", "It", "leaks"], "amount")


def test_an_address_of_exchange_is_not_shown():
    content = write_compound(msg_streams({0xC1A: "Tenant", 0xC1F: "/O=HOUSE/CN=TENANT@FLAT"}))
    assert documents("a.msg", content)[0].sender == "Tenant"
