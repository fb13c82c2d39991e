import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_search.analysis.folding import key_prefix, plain
from desktop_search.analysis.tokens import encode, new_scanner, tokenize
from desktop_search.loops.intern import TermTable
from desktop_search.loops.layout import PADDING, TAG_BASE
from desktop_search.segments.blocks import block_ranges
from desktop_search.segments.terms import fold_keys

PIECES = ["%D0%91", "%d0%b0", "%E5%8C%97", "%CC%81", "%20", "%C3", *"%aB1-_."]
ESCAPES = st.lists(st.sampled_from(PIECES)).map("".join)
TRICKY = (
    ESCAPES
    | st.text("aAbBxZs019 \n.-,'’_&+#é\u0301ßİ\u00adЯяйガ北ก\u0e49ﬁ２🎉\u00a0\f", max_size=60)
    | st.text(max_size=30)
)


def spellings(text):
    return [
        token.spelling + (f"/{token.width}" if token.width > 1 else "")
        for token in tokenize(new_scanner(), encode(text))
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("parseHTTPResponse2", "parse http response parsehttpresponse/3 2 parsehttpresponse2/4"),
        ("URLs and PDFs", "urls and pdfs"),
        ("max_retry_count", "max retry count maxretrycount/3"),
        ("__a__b__ c_ d 1_2", "a b ab/2 c d 1 2"),
        ("max_count-1", "max count maxcount/2 1 count1/2 maxcount1/3"),
        ("Ph.D. b.sc. F.75 fmt.Println", "ph d phd/2 b sc bsc/2 f 75 f75/2 fmt println"),
        ("iPadAir 4kUltraHd", "i pad ipad/2 air ipadair/3 4 k ultra hd kultrahd/3 4kultrahd/4"),
        ("0.125 1,234.567 1.234.567", "0 125 1 234 1234/2 567 1 234 567 1234567/3"),
        ("Caf%C3%A9%202024%2Fa %D0%91%D0%B0 %e5%8c%97", "café 2024 a ба 北"),
        ("n%24 %C3 %F4%BF%BF%BF 5%", "n 24 c 3 c3/2 f 4 f4/2 bf bf bf 5"),
        ("ok👍🏽Ⓜ️x 1️⃣", "ok 👍 Ⓜ x 1"),
        ("e-mail, O’Brien", "e mail email/2 o brien obrien/2"),
        ("U.S.A. end.Start", "u s a usa/3 end start"),
        ("d'entre-\n  tien", "d entre dentre/2 tien entretien/2 dentretien/3"),
        ("co\u00adop hy\u00ad\nphen", "coop hy phen hyphen/2"),
        ("1,234.50 4,75 1-2", "1 234 1234/2 50 4 75 1 2"),
        ("C++17 c# F#m notepad++", "c++ 17 c# f m notepad"),
        ("0xFF00 9f86d081 abc123", "0xff00 9f86d081 abc 123 abc123/2"),
        ("ｶﾞｽ北京abc", "ガ ス 北 京 abc"),
        ("\u1112\u1161\u11ab글", "한 글"),
        ("E\u0301cole STRAẞE İzmir ﬁn", "école strasse izmir fin"),
        ("दिल्ली है", "दिल्ली है"),
        ("\u0301 → ...", ""),
    ],
)
def test_tokens(text, expected):
    assert spellings(text) == expected.split()


@pytest.mark.parametrize(
    ("spelling", "expected"),
    [
        ("łódź", "lodz"),
        ("ёлка", "елка"),
        ("мой", "мой"),
        ("ガ", "ガ"),
        ("दिल्ली", "दिल्ली"),
        ("007", "7"),
        ("٠٤٢", "42"),
        ("άλφα", "αλφα"),
    ],
)
def test_plain_spelling(spelling, expected):
    assert plain(spelling) == expected


@given(TRICKY)
def test_files_and_queries_get_the_same_keys(text):
    scanner, table, data = new_scanner(), TermTable(0), encode(text)
    table.add(data + PADDING, scanner.scan(data)[0], 0)
    keys, chosen = fold_keys(table.keys())
    indexed = keys.take(chosen[table.stream()]).data.tobytes().split(b"\n")[:-1]

    queried = [
        key_prefix(token.spelling) + bytes([TAG_BASE + token.width]) for token in tokenize(scanner, data)
    ]
    assert [key for key in indexed if key[-1] != TAG_BASE] == queried


@given(TRICKY)
def test_words_are_whole_characters_in_order(text):
    scanner, data = new_scanner(), encode(text)
    _, words, lines = scanner.scan(data)
    bounds = scanner.word_bounds(0, words)

    assert (len(bounds), lines) == (2 * words, text.count("\n"))
    assert bounds == sorted(bounds)
    assert all(data[start:end].decode() for start, end in zip(bounds[::2], bounds[1::2], strict=True))


@pytest.mark.parametrize(
    "unit", ["some well-\nknown words\n", "mainte-\nnance ", "a=b;", "北京大学", "1,234,567 "]
)
def test_cutting_into_blocks_changes_no_token(unit):
    data = (unit * (40_000 // len(unit.encode()))).encode()
    blocks = [data[start:end] for start, end in block_ranges(data, len(data))]

    assert len(blocks) > 1
    assert [word for block in blocks for word in spellings(block.decode())] == spellings(data.decode())
