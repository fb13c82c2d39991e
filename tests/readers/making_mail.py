"""Small files of Outlook's and Thunderbird's formats."""

import struct

from tests.readers.making_pst import LARGE_PAGES, Item, pst_of, typed


def tnef_attribute(attribute, content, level=1):
    return (
        struct.pack("<BII", level, attribute, len(content))
        + content
        + struct.pack("<H", sum(content) % 65536)
    )


def tnef_properties(values):
    """A key from 0x8000 on is the number that names an appointment's property."""
    listed = struct.pack("<I", len(values))
    for key, value in values.items():
        value_type, data = typed(value)
        listed += struct.pack("<HH", value_type, min(key, 0x8000))
        if key >= 0x8000:
            listed += bytes.fromhex("0220060000000000c000000000000046") + struct.pack("<II", 0, key)
        if not isinstance(value, int):
            listed += struct.pack("<II", 1, len(data))
        listed += data + bytes(-len(data) % 4)
    return listed


def tnef_of(item):
    content = b"\x78\x9f\x3e\x22\x01\x00" + tnef_attribute(0x89006, struct.pack("<I", 0x10000))
    rows = b"".join(map(tnef_properties, item.recipients))
    content += tnef_attribute(0x69004, struct.pack("<I", len(item.recipients)) + rows)
    content += tnef_attribute(0x69003, tnef_properties(item.properties))
    for name, attached in item.attachments.items():
        content += tnef_attribute(0x69002, bytes(14), 2)
        values = {0x3707: name}
        if isinstance(attached, Item):
            values[0x3701] = (0x0D, bytes.fromhex("0703020000000000c000000000000046") + tnef_of(attached))
        else:
            content += tnef_attribute(0x6800F, attached, 2)
        content += tnef_attribute(0x69005, tnef_properties(values), 2)
    return content


def good_mail_files():
    """By name, files that show `WORDS`."""
    from tests.readers.making import WORDS  # That module imports this one.

    item = Item({0x37: "Boiler care", 0x1000: WORDS}, [{0xC15: 1, 0x3001: "Tenant"}], {"a.txt": b"bill"})
    return {
        "archive.pst": pst_of({"Inbox": [item]}, cipher=1),
        "account.ost": pst_of({"Inbox": [item]}, version=LARGE_PAGES),
        "winmail.tnef": tnef_of(item),
    }
