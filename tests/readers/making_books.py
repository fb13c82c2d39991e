"""Small DjVu, Mobipocket, Kindle 8 and FictionBook files."""

import itertools
import struct


def _chunk(name, content):
    return name + struct.pack(">I", len(content)) + content + bytes(len(content) % 2)


def djvu_of(text):
    """One blank page of 400 by 200 pixels, with a text layer if there is text."""
    chunks = _chunk(b"INFO", struct.pack(">HHBB", 400, 200, 26, 0) + struct.pack("<HBB", 300, 22, 1))
    if data := text.encode():
        size = len(data).to_bytes(3)
        zone = (
            b"\1" + struct.pack(">5H", *(0x8000 + number for number in (0, 0, 400, 200, 0))) + size + bytes(3)
        )
        chunks += _chunk(b"TXTa", size + data + b"\1" + zone)
    return b"AT&T" + _chunk(b"FORM", b"DJVU" + chunks)


def fb2_of(body, encoding="utf-8"):
    return (
        f'<?xml version="1.0" encoding="{encoding}"?>\n<FictionBook><description><title-info>'
        "<author><first-name>Ann</first-name><middle-name/><last-name>Lee</last-name><id>77</id></author>"
        "<book-title>Boiler care</book-title><annotation><p>A guide</p></annotation>"
        '<genre>home</genre><date value="2024-03-05"/></title-info>'
        "<document-info><author><nickname>scanner</nickname></author></document-info></description>"
        f'<body><section>{body}</section></body><binary id="cover">QUJDRA==</binary></FictionBook>'
    )


def palmdoc(data):
    packed, position = bytearray(), 0
    while position < len(data):
        ahead = data[position : position + 6]
        earlier = data.rfind(ahead, max(0, position - 2047), position + 5) if len(ahead) == 6 else -1
        if earlier >= 0:
            token, size = (0x8000 | (position - earlier) << 3 | 3).to_bytes(2), 6
        elif ahead[0] == 32 and ahead[1:2].isalpha():
            token, size = bytes([ahead[1] | 0x80]), 2
        else:
            token, size = ahead[:1] if 9 <= ahead[0] < 128 else b"\1" + ahead[:1], 1
        packed += token
        position += size
    return bytes(packed)


def huffman(data, phrase=b"<p>"):
    """A set bit stands for the phrase, and a clear bit is followed by a byte."""
    pieces = data.split(phrase) if phrase else [data]
    bits = "1".join("".join(f"0{byte:08b}" for byte in piece) for piece in pieces)
    return (int(bits or "0", 2) << -len(bits) % 8).to_bytes((len(bits) + 7) // 8)


def huffman_records(phrase=None):
    """The code of `huffman`. Its phrase is itself coded."""
    phrase = phrase or huffman(b"<p>", None)
    bounds = [1, 1, *[256, 0] * 7, 0, 256, *[0, 0] * 23]
    codes = b"HUFF" + struct.pack(">III8x256I64I", 24, 24, 1048, *[9] * 128, *[0x181] * 128, *bounds)
    entries = [len(phrase).to_bytes(2) + phrase, *(bytes([0x80, 1, byte]) for byte in range(255, -1, -1))]
    offsets = itertools.accumulate(map(len, entries[:-1]), initial=2 * 257)
    return [
        codes.ljust(2584, b"\0"),
        b"CDIC" + struct.pack(">III257H", 16, 257, 9, *offsets) + b"".join(entries),
    ]


def palm_database(records, format_code=b"BOOKMOBI"):
    starts = itertools.accumulate(map(len, records[:-1]), initial=80 + 8 * len(records))
    table = b"".join(struct.pack(">II", start, 2 * number) for number, start in enumerate(starts))
    header = b"Boiler_care".ljust(60, b"\0") + format_code + struct.pack(">8xH", len(records))
    return header + table + bytes(2) + b"".join(records)


def mobi_of(body, is_kindle_8=False, encryption=0, code_page=65001):
    """Kindle 8 is packed by Huffman codes and followed by a style sheet."""
    text = f"<html><body>{body}</body></html>".encode("utf-8" if code_page == 65001 else f"cp{code_page}")
    flows = text + b"p { color: maroon }" * is_kindle_8
    pack = huffman if is_kindle_8 else palmdoc
    # Each record ends in two trailers: the overlap of a character, and an index entry.
    texts = [pack(flows[at : at + 4096]) + b"Z\1" + b"index\x86" for at in range(0, len(flows), 4096)]
    others = [*huffman_records(), b"FDST" + struct.pack(">6I", 12, 2, 0, len(text), len(text), len(flows))]
    stated = ((100, b"Ann Lee"), (105, b"home; heating"), (106, b"2024-03-05T00:00:00+00:00"))
    entries = b"".join(struct.pack(">II", key, 8 + len(value)) + value for key, value in stated)
    extended = (
        b"EXTH" + struct.pack(">II", 12 + len(entries), len(stated)) + entries + bytes(-len(entries) % 4)
    )
    header = bytearray(b"\xff" * 280)
    compression, version = (17480, 8) if is_kindle_8 else (2, 6)
    struct.pack_into(">H2xIHHH2x", header, 0, compression, len(flows), len(texts), 4096, encryption)
    struct.pack_into(">4sIII4xI", header, 16, b"MOBI", 264, 2, code_page, version)
    struct.pack_into(">II", header, 84, 280 + len(extended), len("Boiler care"))
    struct.pack_into(">II8xI", header, 112, len(texts) + 1, 2, 0x40)
    struct.pack_into(">II", header, 192, len(texts) + 3, 2)
    struct.pack_into(">I", header, 240, 3)
    return palm_database([bytes(header) + extended + b"Boiler care\0", *texts, *others, b"\xe9\x8e\r\n"])
