"""Which spellings are the same word. Each case is a query, a text that it finds and one that it does not."""

from pathlib import Path

import pytest

from desktop_search import Engine
from desktop_search.analysis.languages import mask_of
from desktop_search.bm25 import Analyzer
from desktop_search.records.document import Document, Kind
from desktop_search.segments.builder import FileCursor, SegmentBuilder
from tests.support import found, write_files

TURKISH = "Bu sabah {} için çok bekledim ama sonra oldu ve bir daha değil"
CASES = [
    ("readtimeoutms", "conn.read_timeout_ms-1", "read timeout ms"),
    (
        "maximumretrycountbeforefailure",
        "MAXIMUM_RETRY_COUNT_BEFORE_FAILURE",
        "maximum retry_count_before_failure",
    ),
    ("getuseraccountbalancehistory", "get_userAccount.balance_history()", "get user account balance history"),
    ("tcpip", "over TCP/IP links", "TCP / IP"),
    ("kmh", "80 km/h", "km h"),
    ("pagetitle", "page__title", "page_ title"),
    ("mphil", "an M.Phil. in law", "Plan M. Phil agreed"),
    ("llm", "her LL.M. year", "we'll m"),
    ("vuejs", "written in Vue.js", "vue js"),
    ("k12", "form K.12", "k 12"),
    ("macbook", "a MacBook14 sleeve", "a mac book"),
    ("ipad", "my iPadMini", "i pad it"),
    ("thinkpad 480", "ThinkPad480", "ThinkPad490"),
    ("🔥", "hot🔥take", "hot take"),
    ("deploy 👍", "deploy 👍🏿", "deploy 👎"),
    ('"❤"', "with ❤️", "with love"),
    ("garage", "🅿️garage", "garbage"),
    ("münchen", "https://example.org/wiki/M%C3%BCnchen", "M%C3nchen"),
    ('"budget 2031"', "Annual%20Budget%202031.pdf", "budget 202031"),
    ("東京", "q=%e6%9d%b1%e4%ba%ac", "q=%e6%9d%b1"),
    ("דירה", "נכנסנו ולדירה אין חלון", "נדירה"),
    ("המשכורת", "קיבלתי משכורת", "שכורת"),
    ("فاتورة", "دفعت المبلغ وبالفاتورة خطأ", "فاتح"),
    ("المدرسة", "ذهبت إلى السوق وللمدرسة", "مدار"),
    ("کتاب خانه", "به کتاب\u200cخانه رفتم", "کتاب"),
    ("نامهها", "نامه\u200cها رسید", "ها"),
    ("sigorta", TURKISH.format("sigortası"), TURKISH.format("sigara")),
    ("kirası", TURKISH.format("kira"), TURKISH.format("kiraz")),
    ("arabalar", TURKISH.format("araba"), TURKISH.format("ara")),
    ("サーバー", "サーバを再起動", "サービス"),
    ("キー", "ショートカットキー", "キロ"),
    ("发票", "請寄發票給我", "發展"),
    ('"軟體開發"', "软体开发", "软体"),
    ("頭髮", "头发", "頭發"),
    ("hawaii", "Hawaiʻi", "Hawai"),
    ("sanaa", "Sanaʿa", "Sana"),
    ("wedding", "two weddings", "Wed, 3 May"),
]


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    files = {
        f"{'x' * (number + 1)}.{ending}": text
        for number, case in enumerate(CASES)
        for ending, text in zip(("txt", "md"), case[1:], strict=True)
    }
    with Engine.open(tmp_path_factory.mktemp("home")) as engine:
        engine.add_folder(write_files(tmp_path_factory.mktemp("files"), files))
        yield engine


@pytest.mark.parametrize("number", range(len(CASES)), ids=[case[0] for case in CASES])
def test_spelling(searched, number):
    hits = [Path(hit.path) for hit in searched.search(CASES[number][0], 100).hits if hit.match == "full"]

    assert [path.suffix for path in hits if path.stem == "x" * (number + 1)] == [".txt"]


def test_a_joined_name_is_found_however_many_files_have_the_word(index):
    engine = index({f"{number}.txt": "idlelimit" for number in range(12)} | {"a.py": "idle_limit = 1"})

    assert "a.py" in [Path(hit.path).name for hit in engine.search("idlelimit", 20).hits]


def test_a_synonym_holds_for_other_forms_in_a_rare_language(index, home):
    english = {f"{number}.txt": "the cat and the hat" for number in range(9)}
    engine = index(english | {"a.txt": "das ist die Faktura und nicht mehr"})
    (home / "synonyms.txt").write_text("rechnung, faktura")

    assert found(engine, "rechnungen") == ["a.txt"]


@pytest.mark.parametrize(
    ("text", "kind", "is_french"),
    [
        ("de la le du en et il je ne on ou sa se un au ce " * 2, Kind.CODE, False),
        (
            "# les noms sont dans cette table avec des vis pour nous mais pas sur une\n" * 2,
            Kind.CODE,
            True,
        ),
        ("du", Kind.FOLDER, False),
        ("le prix du pain", Kind.TEXT, True),
    ],
)
def test_short_names_are_no_sign_of_a_language(text, kind, is_french):
    builder = SegmentBuilder()
    builder.add(FileCursor("/x"), Document(text, kind=kind))

    assert bool(int(builder.finish()["languages"][0]) & mask_of(["fr"])) == is_french


def test_the_library_cuts_words_as_its_saved_indexes_did():
    assert Analyzer()("Oʻahu ⭐ a_b می\u200cرود %C3%A9") == ["oʻahu", "a", "b", "میرود", "c", "3", "a", "9"]
