"""The parts of Pages, Keynote and Numbers documents, with only the objects and fields that hold text."""

import struct
from datetime import datetime
from decimal import Decimal

from cramjam import snappy

NAMESPACES = " ".join(
    f'xmlns:{prefix}="http://developer.apple.com/namespaces/{prefix}"'
    for prefix in ("sf", "sfa", "sl", "ls", "key")
)


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(fields):
    """A dict is a message, and a list a repeated field."""
    encoded = []
    for field, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, int):
                encoded += [varint(field << 3), varint(value)]
            else:
                data = message(value) if isinstance(value, dict) else value
                data = data.encode() if isinstance(data, str) else data
                encoded += [varint(field << 3 | 2), varint(len(data)), data]
    return b"".join(encoded)


class Objects:
    """A document's objects. Adding one gives a reference to it."""

    def __init__(self):
        self._stored = []

    def add(self, object_type, fields, owned=(), identifier=None):
        identifier, content = identifier or len(self._stored) + 2, message(fields)
        references = b"".join(varint(each[1]) for each in owned)
        header = message({1: identifier, 2: {1: object_type, 3: len(content), 5: references}})
        self._stored.append(varint(len(header)) + header + content)
        return {1: identifier}

    def shape(self, text, object_type=2011):
        return self.add(object_type, {}, [self.add(2001, {1: 3, 3: text})])

    def table(self, rows):
        texts, tiles = {}, []
        for first in range(0, len(rows), 256):
            stored = []
            for row in rows[first : first + 256]:
                cells = [_cell(value, texts) for value in row]
                starts = [sum(map(len, cells[:column])) for column in range(len(cells))]
                stored.append({6: b"".join(cells), 7: struct.pack(f"<{len(cells) + 1}h", *starts, -1)})
            tiles.append({1: first // 256, 2: self.add(6002, {5: stored})})
        strings = self.add(6005, {3: [{1: key, 3: text} for text, key in texts.items()]})
        styles = [{1: 1, 6: {1: 256, 2: 2, 5: 1}}, {1: 2, 6: {1: 261, 14: "d MMMM yyyy 'at' HH:mm"}}]
        data = {3: {1: tiles[::-1]}, 4: strings, 22: self.add(6005, {3: styles})}
        return self.add(6000, {}, [self.add(6001, {4: data, 8: "Table 1", 22: 1})])

    def parts(self):
        data = b"".join(self._stored)
        blocks = (bytes(snappy.compress_raw(data[at : at + 65536])) for at in range(0, len(data), 65536))
        packed = b"".join(b"\0" + len(block).to_bytes(3, "little") + block for block in blocks)
        return {"Index/Document.iwa": packed, "Index/OperationStorage.iwa": b"bvxn"}


def _cell(value, texts):
    if isinstance(value, str):
        return struct.pack("<BB6xII", 5, 3, 0x8, texts.setdefault(value, len(texts) + 1))
    if isinstance(value, datetime):
        return struct.pack("<BB6xIdI", 5, 5, 0x8004, (value - datetime(2001, 1, 1)).total_seconds(), 2)
    sign, digits, exponent = Decimal(str(value)).as_tuple()
    decimal = sign << 127 | (exponent + 6176) << 113 | int("".join(map(str, digits)))
    style = isinstance(value, float)
    return struct.pack("<BB6xI16sII", 5, 2, 0x2021, decimal.to_bytes(16, "little"), 7, style)


def pages_parts(body, text_box="", rows=()):
    objects = Objects()
    objects.shape(text_box)
    objects.add(3056, {1: "A comment"})
    table = objects.table(rows)
    objects.add(10000, {4: objects.add(2001, {3: body}, [table])}, identifier=1)
    return objects.parts()


def keynote_parts(*slides):
    """Each slide is its title followed by its other texts. They are stored in reverse."""
    objects = Objects()
    fixed, prompt, tagged = objects.shape("Fixed footer"), objects.shape("Prompt", 7), objects.shape("Prompt")
    master = objects.add(5, {7: [fixed, prompt, tagged], 28: {2: tagged}}, [fixed, prompt, tagged])
    nodes = []
    for title, *others in reversed(slides):
        shapes, heading = [objects.shape(text) for text in others], objects.shape(title, 7)
        slide = objects.add(5, {5: heading, 17: master}, [master, *shapes, heading])
        nodes.insert(0, objects.add(4, {2: slide}))
    objects.add(1, {2: objects.add(2, {3: {2: nodes}})}, identifier=1)
    return objects.parts()


def numbers_parts(sheets):
    objects = Objects()
    listed = [objects.add(2, {1: name, 2: objects.table(rows)}) for name, rows in sheets.items()]
    objects.add(1, {1: listed}, identifier=1)
    return objects.parts()


def old_xml(root, content):
    return f'<?xml version="1.0"?>\n<{root} {NAMESPACES}>{content}</{root}>'.encode()


def old_pages(text):
    title = '<sf:metadata><sf:title><sf:string sfa:string="Boiler care"/></sf:title></sf:metadata>'
    sample = "<sl:section-prototypes><sf:p>Lorem</sf:p></sl:section-prototypes>"
    return old_xml("sl:document", f"{title}{sample}<sf:text-body><sf:p>{text}</sf:p></sf:text-body>")
