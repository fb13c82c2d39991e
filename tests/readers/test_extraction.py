"""Taking many members out of one file."""

import gzip
import io
import random
from contextlib import nullcontext

import pytest

from desktop_search.readers import extract_members
from tests.readers.making import documents, extracted, mail_of, mbox_of, sevenzip_of, tar_of, zip_of


class CountedStream(io.BytesIO):
    bytes_read = 0

    def read(self, size=-1):
        self.bytes_read += len(block := super().read(size))
        return block


def taken_out(name, stream, members):
    copies = {member: io.BytesIO() for member in members}
    wanted = {member: lambda copy=copy: nullcontext(copy) for member, copy in copies.items()}
    outcomes = list(extract_members(name, stream, wanted))
    assert len(outcomes) == len(members)
    return {member: str(error) if error else copies[member].getvalue() for member, error in outcomes}


@pytest.mark.parametrize(
    ("name", "pack"), [("a.tar.gz", lambda files: gzip.compress(tar_of(files))), ("a.7z", sevenzip_of)]
)
def test_an_archive_is_read_once_for_all_its_members(name, pack):
    files = {f"in/{number}.bin": random.Random(number).randbytes(5000) for number in range(60)}
    stream = CountedStream(pack(files))
    assert taken_out(name, stream, list(files)[::-1]) == files
    assert stream.bytes_read < 4 * len(stream.getvalue())


def test_members_come_out_with_what_is_inside_them_and_a_missing_one_costs_no_other():
    mailbox = mbox_of(*(mail_of("heron", subject, {"plan.txt": subject}) for subject in ("one", "two")))
    content = zip_of({"Inbox.mbox": mailbox, "note.txt.gz": gzip.compress(b"egret")})
    members = [each.member for each in documents("a.zip", content) if each.member]
    found = taken_out("a.zip", io.BytesIO(content), ["gone.txt", "note.txt.gz/", *members])
    assert found.pop("gone.txt") == "gone.txt is no longer in a.zip."
    assert found == {member: extracted("a.zip", content, member) for member in found}
    assert {mailbox, b"one", b"two", b"egret"} < set(found.values())
