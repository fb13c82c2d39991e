import bz2
import gzip
import io
import lzma
import random
import tarfile
import zlib

import py7zr
import pytest
import zstandard

from desktop_search.errors import MemberError
from desktop_search.readers import Privacy, limits, members
from desktop_search.readers.kinds import member_with_content
from tests.readers.making import (
    deflate64_zip_of,
    documents,
    extracted,
    mail_of,
    mbox_of,
    problems_of,
    sample,
    sevenzip_of,
    tar_of,
    text_of,
    zip_of,
)


def tar_gz_of(files):
    return gzip.compress(tar_of(files))


class WithoutKeys(Privacy):
    def excludes(self, member, is_zip):
        return "keys/" in member


every_archive = pytest.mark.parametrize("pack", [zip_of, tar_of, tar_gz_of, sevenzip_of])


@every_archive
def test_nested_members_are_read_and_extracted(pack):
    picture = b"\xff\xd8\xff" + random.Random(0).randbytes(50_000)
    content = pack(
        {"a.jpg": picture, "2024/inner": pack({"счёт.txt": "amount"}), "empty": "", "z.txt": "last"}
    )
    found = documents("outer", content)
    assert [(each.member, each.text) for each in found] == [
        (None, ""),
        ("a.jpg", ""),
        ("2024/inner", ""),
        ("2024/inner/счёт.txt", "amount"),
        ("empty", ""),
        ("z.txt", "last"),
    ]
    assert (found[1].size, problems_of("outer", content)) == (len(picture), {})
    assert extracted("outer", content, "a.jpg") == picture
    assert extracted("outer", content, "2024/inner/счёт.txt") == b"amount"
    with pytest.raises(MemberError, match="no longer"):
        extracted("outer", content, "2024/gone.txt")


def test_py7zr_lets_us_rename_members_before_it_unpacks_them():
    """It does not promise this, and without it one odd path or repeated name would cost other members."""
    packed = io.BytesIO()
    with py7zr.SevenZipFile(packed, "w") as archive:
        for number, name in enumerate(["../up.txt", "same.txt", "same.txt"]):
            archive.writestr(f"text {number}", f"{number}.txt")
            archive.header.files_info.files[-1]["filename"] = name  # it refuses to write the first
    found = documents("a.7z", packed.getvalue())

    assert [each.text for each in found[1:]] == ["text 0", "text 1", "text 2"]


@every_archive
def test_one_bad_member_costs_one_member(pack):
    content = pack({"bad.pdf": sample("letter.pdf")[:300], "good.txt": "words"})
    assert problems_of("a", content) == {"bad.pdf": "damaged"}
    assert documents("a", content)[-1].text == "words"


@every_archive
def test_private_members_are_passed_over(pack):
    content = pack({"keys/id": "secret", "inner": zip_of({"keys/id": "secret"}), "a.txt": "open"})
    found = documents("a", content, privacy=WithoutKeys())
    assert [each.member for each in found] == [None, "inner", "a.txt"]


@every_archive
def test_the_member_limit(monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_MEMBERS", 3)
    assert problems_of("a", pack(dict.fromkeys("abc", "text"))) == {}
    assert list(problems_of("a", pack(dict.fromkeys("abcd", "text"))).values()) == ["too large"]


@pytest.mark.parametrize(
    "pack", [zip_of, tar_gz_of, sevenzip_of, lambda files: gzip.compress(files["a.txt"])]
)
def test_the_expansion_limit(monkeypatch, pack):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 100_000)
    content = pack({"a.txt": b"a " * 2_000_000})
    assert set(problems_of("a", content).values()) == {"too large"}
    assert text_of("a", content).strip() == ""


def test_the_nesting_limit():
    content = b"deepest"
    for _ in range(limits.MAX_NESTING):
        content = zip_of({"a": content})
    assert text_of("a", content).strip() == "deepest"
    assert list(problems_of("a", zip_of({"a": content})).values()) == ["too large"]


def test_the_size_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LOADED_BYTES", 5000)
    monkeypatch.setattr(members, "MAX_MEMBER_BYTES", 10_000)
    content = zip_of({"a.html": "a " * 3000, "b.txt": "b " * 3000, "c.txt": "c " * 6000})
    assert problems_of("a.zip", content) == {"a.html": "too large", "c.txt": "too large"}


def test_member_paths_are_relative_and_unique_across_levels():
    files = {"../../a.txt": "1", "/a.txt": "2", "b\\c.txt": "3", "d.zip": zip_of({"e": "4"}), "d.zip/e": "5"}
    content = tar_of(files)
    found = {each.member: each.text for each in documents("a.tar", content) if each.text}
    assert found == {"a.txt": "1", "a (2).txt": "2", "b/c.txt": "3", "d.zip/e": "4", "d.zip_/e": "5"}
    assert {member: extracted("a.tar", content, member).decode() for member in found} == found


def test_links_are_not_followed(tmp_path):
    (tmp_path / "outside.txt").write_text("outside")
    link, packed = tarfile.TarInfo("link.txt"), io.BytesIO()
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "outside.txt")
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.addfile(link)
    assert [(each.member, each.problem) for each in documents("a.tar", packed.getvalue())] == [(None, None)]


def test_zip_names_in_a_code_page():
    name = "Гарантия на котёл.txt"
    content = zip_of({"x" * len(name): "text"}).replace(b"x" * len(name), name.encode("cp866"))
    assert documents("a.zip", content)[1].member == name


def test_locked_members_are_found_by_name():
    content = bytearray(zip_of({"a.txt": "text"}))
    content[content.index(b"PK\1\2") + 8] |= 1
    assert problems_of("a.zip", bytes(content)) == {"a.txt": "encrypted"}
    assert problems_of("a.7z", sevenzip_of({"a.txt": "text"}, password="p")) == {"a.txt": "encrypted"}
    hidden_names = sevenzip_of({"a.txt": "text"}, password="p", header_encryption=True)
    assert problems_of("a.7z", hidden_names) == {None: "encrypted"}


@pytest.mark.parametrize("size", [1024, 1100, 1538])
def test_a_tar_cut_short_keeps_its_first_members_and_says_so(size):
    content = tar_of({"a.txt": "first", "b.txt": "second"})[:size]
    assert documents("a.tar", content)[1].text == "first"
    assert "damaged" in problems_of("a.tar", content).values()


def test_a_file_compressed_alone_is_one_hit_that_reads_as_its_content():
    content = gzip.compress(sample("letter.pdf"))
    assert documents("letter.pdf.GZ", content) == documents("letter.pdf", sample("letter.pdf"))
    outer = zip_of({"old/letter.pdf.gz": content})
    assert [each.member for each in documents("a.zip", outer)] == [None, "old/letter.pdf.gz"]
    assert extracted("a.zip", outer, "old/letter.pdf.gz") == content


@pytest.mark.parametrize(
    ("name", "pack", "member"),
    [
        ("log.GZ", gzip.compress, None),
        ("unpacked by a browser.gz", bytes, None),
        ("a.zip", lambda log: zip_of({"old/log.xz": lzma.compress(log)}), "old/log.xz"),
        ("a.zip.gz", lambda log: gzip.compress(zip_of({"old/log": log})), "old/log"),
    ],
)
def test_a_hit_comes_out_unpacked_to_be_shown(name, pack, member):
    assert documents(name, pack(b"boiler"))[-1].member == member
    assert extracted(name, pack(b"boiler"), member_with_content(name, member)) == b"boiler"


def test_a_compressed_mailbox_has_messages_but_no_pieces_since_their_offsets_are_not_the_files():
    content = gzip.compress(mbox_of(mail_of("first"), mail_of("second")))
    found = documents("inbox.gz", content)
    assert len(found) == 3 and not any(each.piece for each in found)
    assert "second" in text_of("a.eml", extracted("inbox.gz", content, found[2].member))


def test_compressing_a_file_does_not_hide_it_from_the_exclusions():
    class WithoutCertificates(Privacy):
        def excludes(self, member, is_zip):
            return member.endswith(".pem")

    (document,) = documents("server.pem.gz", gzip.compress(b"boiler"), privacy=WithoutCertificates())
    assert document.text == ""


def test_a_compressed_member_that_is_cut_short_is_still_one_hit():
    content = tar_of({"log.gz": gzip.compress(random.Random(0).randbytes(9000).hex().encode())})
    found = documents("a.tar", content[:8000])
    assert [each.member for each in found if not each.continues] == [None, "log.gz"]


def test_compression_upon_compression_ends():
    content = b"boiler"
    for _ in range(limits.MAX_NESTING + 1):
        content = gzip.compress(content)
    assert problems_of("a.gz", content) == {None: "too large"}


@pytest.mark.parametrize(
    "compress", [gzip.compress, lzma.compress, zstandard.compress, lambda data: bz2.compress(data, 1)]
)
@pytest.mark.parametrize(
    ("pack", "member"),
    [(bytes, None), (lambda log: tar_of({"app.log": log}), "app.log")],
    ids=["alone", "tar"],
)
def test_a_compressed_log_cut_short_keeps_what_came_before(compress, pack, member):
    log = "".join(f"line{number} {number * 7919 % 10007}\n" for number in range(50_000))
    content = compress(pack(log.encode()))
    cut = content[: len(content) * 9 // 10]

    kept = text_of("app.log.gz", cut).strip()
    assert log.startswith(kept) and len(kept) > 0.7 * len(log)
    assert problems_of("app.log.gz", cut) == {member: "damaged"}


def test_a_short_compressed_log_cut_short_keeps_its_first_words():
    content = gzip.compress(" ".join(f"word{number}" for number in range(100)).encode())
    assert text_of("a.log.gz", content[: len(content) * 9 // 10]).split()[:2] == ["word0", "word1"]


@pytest.mark.parametrize("limit", ["FREE_EXPANSION", "MAX_MEMBER_BYTES"])
def test_an_oversize_member_of_a_compressed_tar_costs_itself_alone(monkeypatch, limit):
    monkeypatch.setattr(limits if limit == "FREE_EXPANSION" else members, limit, 100_000)
    content = tar_gz_of({"a.txt": "first", "huge.txt": b"a " * 2_000_000, "z.txt": "last"})

    assert problems_of("a.tar.gz", content) == {"huge.txt": "too large"}
    assert text_of("a.tar.gz", content).split() == ["first", "last"]


def test_skipping_has_a_limit_too(monkeypatch):
    monkeypatch.setattr(limits, "FREE_SKIPPING", 100_000)
    content = tar_gz_of({"huge.bin": bytes(4_000_000), "z.txt": "last"})

    assert problems_of("a.tar.gz", content) == {"huge.bin": "too large"}


def test_deflate64_is_read_in_steps_checked_and_extracted():
    log = "".join(f"line{number} {number * 7919 % 10007}\n" for number in range(5_000))
    content = deflate64_zip_of("app.log", log.encode())
    assert extracted("a.zip", content, "app.log") == log.encode()

    wrong_crc = content.replace(zlib.crc32(log.encode()).to_bytes(4, "little"), b"1234")
    assert problems_of("a.zip", wrong_crc) == {"app.log": "damaged"}
    assert text_of("a.zip", wrong_crc).strip() == log.strip()
