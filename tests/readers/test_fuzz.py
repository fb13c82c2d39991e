"""The parsers that are our own, fed generated input past the checks of their containers."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_search.readers.formats.rtf import RtfParser
from desktop_search.readers.markdown import strip_markup
from desktop_search.readers.members import MemberNames
from desktop_search.readers.office.compound_writer import write_compound
from desktop_search.readers.office.embedded import packaged_file
from desktop_search.readers.source import Member, Resumption
from desktop_search.records.document import Document
from tests.readers.making import documents, good_files, mbox_of, parts_of, sample, streams_of, zip_of
from tests.readers.test_every_format import assert_well_formed

quick = settings(max_examples=60, derandomize=True, database=None, deadline=None)
# Running out of bytes or looking up a wrong id is damage. These would be a slip in the parser itself.
PROGRAMMING_ERROR = re.compile("AssertionError|AttributeError|NameError|TypeError|UnboundLocalError")


def joined(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=40).map(pieces[0][:0].join)


def assert_handled(found):
    assert_well_formed(found)
    assert not PROGRAMMING_ERROR.search(" ".join(str(each.problem) for each in found))


@pytest.mark.parametrize(
    ("name", "stream"),
    [
        ("letter.doc", "WordDocument"),
        ("letter.doc", "1Table"),
        ("sheet.xls", "Workbook"),
        ("slides.ppt", "PowerPoint Document"),
        ("slides.ppt", "Current User"),
        ("message.msg", "__properties_version1.0"),
    ],
)
@quick
@given(data=st.data())
def test_binary_office_streams(name, stream, data):
    streams = streams_of(good_files()[name])
    content = bytearray(streams[stream])
    edits = st.tuples(st.integers(0, len(content) - 1), st.binary(min_size=1, max_size=4))
    for offset, replacement in data.draw(st.lists(edits, min_size=1, max_size=12)):
        content[offset : offset + len(replacement)] = replacement
    assert_handled(documents(name, write_compound(streams | {stream: bytes(content)})))


@pytest.mark.parametrize(
    ("name", "part"),
    [("letter.docx", "word/document.xml"), ("slides.odp", "content.xml"), ("sheet.ods", "content.xml")],
)
@quick
@given(data=st.data())
def test_office_elements_in_any_nesting(name, part, data):
    parts = parts_of(sample(name))
    tags = st.sampled_from(re.findall(r"<([\w:-]+)([^<>]*?)/?>", parts[part].decode()))

    def element(children):
        return st.builds(
            lambda tag, inner: f"<{tag[0]}{tag[1]}>{''.join(inner)}</{tag[0]}>", tags, st.lists(children)
        )

    xml = data.draw(element(st.recursive(st.just("word"), element, max_leaves=8)))
    kept = {key: value for key, value in parts.items() if key in ("mimetype", "_rels/.rels")}
    found = documents(name, zip_of(kept | {part: xml}))
    assert [each.problem for each in found] == [None]


@quick
@given(data=st.data())
def test_the_markup_of_a_sheet(data):
    parts, name = parts_of(sample("ledger.xlsx")), "xl/worksheets/sheet1.xml"
    pieces = re.findall(rb"<[^<>]*>|[^<>]+", parts[name])
    found = documents("a.xlsx", zip_of(parts | {name: data.draw(joined(*pieces, b"<", b"-1", b"<![CDATA["))}))
    assert_handled(found)
    assert "Consumption" in found[0].text


@settings(quick, max_examples=300)
@given(
    joined(
        *rb"{ } \* \u-1 \u55357 \uc-3 \uc9 \bin-1 \bin4 \'ff \'z \upr \ud \title \objdata \footnote".split(),
        *rb"\fonttbl \stylesheet \f1 \fcharset128 \cpg0 \ansicpg-1 \creatim \yr99999 \mo1 \dy1 \cell".split(),
        *(b"\\", b" word", b"\x81", b"\\par", b"\\s", b"\\mac"),
    )
)
def test_rtf_has_no_syntax_errors(markup):
    assert RtfParser(b"{\\rtf1 first\\par" + markup).document().text.startswith("first")


@settings(quick, max_examples=300)
@given(joined("\n", "# ", "*", "**", "_", "`", "```", "[", "](", ")", "<b", ">", "---", "==", "a", " "))
def test_markdown_keeps_every_line(text):
    document = Document(text)
    strip_markup(document)
    assert document.text.count("\n") == text.count("\n")


@quick
@given(
    st.lists(
        joined(b"From ", b"\n", b"\r\n", b">", b"a", b"Subject: ", b"=?x?B?", b"?=", b"\xff"),
        min_size=1,
        max_size=4,
    )
)
def test_a_mailbox_resumes_whatever_its_messages_hold(messages):
    content = mbox_of(*messages)
    found = documents("a.mbox", content)
    assert_handled(found)
    assert len(found) > len(messages)
    assert documents("a.mbox", content, resumption=Resumption(found[-1].piece.start))[-1] == found[-1]


@quick
@given(st.lists(joined("a", "/", "\\", "..", ".", " (2)", "_"), max_size=8))
def test_no_member_path_equals_or_holds_another(wanted):
    names = MemberNames()
    paths = [names.assign(Member.holding(name, b"")) + "/" for name in wanted]
    assert all(sum(other.startswith(path) for other in paths) == 1 for path in paths)
    assert not any(re.search(r"(^|/)\.{0,2}/", path) for path in paths)


@quick
@given(st.binary(max_size=40))
def test_a_packaged_file_is_part_of_its_object(native):
    assert all(member.open().read() in native for member in packaged_file(b"\2\0" + native))


stream_names = st.text("abcdef", min_size=1, max_size=4)
stream_contents = st.sampled_from([0, 1, 64, 65, 4095, 4096, 9000]).map(
    lambda size: (b"0123456" * size)[:size]
)


@quick
@given(st.dictionaries(stream_names, stream_contents | st.dictionaries(stream_names, stream_contents)))
def test_olefile_reads_back_what_we_write(tree):
    assert streams_of(write_compound(tree)) == tree
