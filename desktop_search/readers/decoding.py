"""Bytes to text."""

import codecs
import re
from functools import lru_cache

from resiliparse.parse import encoding

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
    # ISO 2022 names its character set in an escape code.
    b"\x1b$B": "iso2022-jp-ext",
    b"\x1b$@": "iso2022-jp-ext",
    b"\x1b$)C": "iso2022-kr",
}
_MARK = re.compile(rb"\xff\xfe(?:\0\0)?|\0\0\xfe\xff|\xfe\xff|\xef\xbb\xbf|[^\x1b]*+(\x1b\$(?:[B@]|\)C))")
_WIDE_CODECS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
SIGNATURE_BYTES = 4096


def decode(data: bytes, declared: str | None = None) -> str:
    """`declared` is a codec that the format names."""
    if codec := declared or signed_codec(data[:SIGNATURE_BYTES]):
        return data.decode(codec, "replace").removeprefix("\ufeff")
    return encoding.bytes_to_str(data, "utf-8", "replace", fallback_encodings=[detect_encoding(data)])


def detect_encoding(data: bytes) -> str:
    return codec_for_charset(encoding.detect_encoding(data, max_len=0, html5_compatible=False)) or "utf-8"


def signed_codec(head: bytes) -> str | None:
    """The codec that a file's first bytes declare, by a mark or by the zero bytes of UTF-16 and UTF-32."""
    if mark := _MARK.match(head):
        return _MARKS[mark[1] or mark[0]]
    return next((codec for codec in _WIDE_CODECS if _is_wide(head, codec)), None) if b"\0" in head else None


def _is_wide(head: bytes, codec: str) -> bool:
    text = head.decode(codec, "replace")
    letters = "".join(text.split())
    # In narrow text, next to no space or line end is followed by a zero byte.
    has_wide_spaces = 3 * (text.count(" ") + text.count("\n")) > head.count(b" ") + head.count(b"\n")
    if not (has_wide_spaces or text.isascii()) or not letters:
        return False
    return 50 * (letters.count("\ufffd") + sum(not letter.isprintable() for letter in letters)) <= len(
        letters
    )


@lru_cache
def codec_for_charset(charset: str | None) -> str | None:
    """The codec for a MIME charset, or None if the label says nothing that we can use."""
    try:
        "".encode(charset or "ascii")  # Unlike a look-up, this refuses codecs that are not for text.
        name = codecs.lookup(charset or "ascii").name
    except (LookupError, ValueError):
        return None
    # Mail programs write the standard's name and mean the vendor's larger set. ASCII is their default label.
    supersets = {
        "ascii": None,
        "big5": "cp950",
        "euc_kr": "cp949",
        "gb2312": "gb18030",
        "gbk": "gb18030",
        "iso8859-1": "cp1252",
        "iso8859-9": "cp1254",
        "shift_jis": "cp932",
    }
    return supersets.get(name, name)


@lru_cache
def codec_for_code_page(number: int) -> str | None:
    """The codec for a Windows code page, or None if there is none."""
    if 28591 <= number <= 28606:
        return codec_for_charset(f"iso8859-{number - 28590}")
    named = {
        1200: "utf-16-le",
        10000: "mac-roman",
        10007: "mac-cyrillic",
        10029: "mac-latin2",
        20866: "koi8-r",
        21866: "koi8-u",
        50220: "iso2022-jp",
        51932: "euc-jp",
        51949: "cp949",
        54936: "gb18030",
        65001: "utf-8",
    }
    return codec_for_charset(named.get(number, f"cp{number}"))


def codec_for_language(language_id: int) -> str | None:
    """The code page that Windows uses with a language, or None for one that is not listed or has several."""
    languages_by_code_page = {
        874: (0x1E,),
        932: (0x11,),
        949: (0x12,),
        1250: (0x05, 0x0E, 0x15, 0x18, 0x1B, 0x24),
        1251: (0x02, 0x19, 0x22, 0x23),
        1252: (0x03, 0x06, 0x07, 0x0A, 0x0B, 0x0C, 0x0F, 0x10, 0x13, 0x14, 0x16, 0x1D),
        1253: (0x08,),
        1254: (0x1F,),
        1255: (0x0D,),
        1256: (0x01, 0x29),
        1257: (0x25, 0x26, 0x27),
    }
    # English is left out: people who write in any script use English programs.
    for code_page, languages in languages_by_code_page.items():
        if language_id & 0x3FF in languages:
            return codec_for_code_page(code_page)
    return None
