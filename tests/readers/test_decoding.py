import pytest

from desktop_search.readers.decoding import decode
from tests.readers.making import text_of

FRENCH = "La chaudière a été révisée en février, et la garantie reste valable jusqu'à l'été prochain. " * 3
RUSSIAN = "Гарантия на котёл действует до конца следующего года, если его проверяют каждую осень. " * 3
JAPANESE = "ボイラーの保証は来年の夏まで有効です。点検は毎年秋に行ってください。\n" * 3


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        (FRENCH, "cp1252"),
        (RUSSIAN, "cp1251"),
        (JAPANESE, "shift_jis"),
        (JAPANESE, "iso2022-jp"),
        ("café", "utf-8"),
        ("boiler", "utf-16-le"),
        *(
            (text, codec)
            for text in (FRENCH, RUSSIAN, JAPANESE)
            for codec in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be")
        ),
    ],
)
def test_a_text_file_reads_the_same_in_any_encoding(text, codec):
    assert text_of("note", text.encode(codec)) == text


@pytest.mark.parametrize("text", [FRENCH, RUSSIAN, JAPANESE])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("stray", [b"\xe9", b"\x92", b"\xff"])
def test_a_stray_byte_costs_one_character(text, codec, stray):
    assert decode(text.encode(codec) + stray + b" " + text.encode()) == f"{text}\ufffd {text}"


def test_a_few_zero_bytes_do_not_make_text_wide():
    assert decode(b"one line\n\0the next line\n\0") == "one line\n\0the next line\n\0"
