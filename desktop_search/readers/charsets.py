"""Decodes the text of a message, whose charset label is often wrong or goes by an unusual name."""

import re

from resiliparse.parse.encoding import map_encoding_to_html5

from desktop_search.readers.decoding import codec_for_charset, decode

_DOUBLE_BYTE_CODECS = ("cp932", "cp949", "cp950", "euc_jp", "gb18030")
_LONG_SEQUENCE = re.compile(rb"[\xe0-\xf4]")


def decode_labelled(data: bytes, label: str | None) -> str:
    codec = _codec_for_label(label)
    if data.isascii():  # It may still be ISO 2022, UTF-7 or UTF-16.
        return decode(data, codec)
    # UTF-8 is the label that programs give by default, and the one encoding that its bytes prove.
    return decode(data, None if codec == "utf-8" or _proves_utf8(data, codec) else codec)


def _codec_for_label(label: str | None) -> str | None:
    """Browsers know names that Python does not, such as windows-874 and x-sjis."""
    if not label or "ascii" in label.lower():
        return None
    if codec := codec_for_charset(label):
        return codec
    known_as = map_encoding_to_html5(label, fallback_utf8=False) if label.isascii() else None
    return "cp874" if known_as == "iso8859-11" else codec_for_charset(known_as)


def _proves_utf8(data: bytes, codec: str | None) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    # A short Chinese or Korean name can happen to be valid as two-byte sequences.
    return codec not in _DOUBLE_BYTE_CODECS or bool(_LONG_SEQUENCE.search(data))
