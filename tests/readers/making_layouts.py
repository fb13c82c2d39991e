"""Small Publisher, Visio and XPS files."""

import struct

from desktop_search.readers.office.compound_writer import write_compound


def publisher_of(text):
    """The text is named by the second list of chunks."""
    story = text.encode("utf-16-le")
    lists = struct.pack("<2xHI2x4s10xII", 1, 56, b"FONT", 0, 0)
    lists += struct.pack("<2xHI2x4s10xII", 1, 0xFFFFFFFF, b"TEXT", 88, len(story))
    return write_compound({"Quill": {"QuillSub": {"CONTENTS": b"CHNKINK ".ljust(24, b"\0") + lists + story}}})


def relationships(*links):
    entries = (
        f'<Relationship Id="r{number}" Type="http://schemas.example/{role}" Target="{target}"/>'
        for number, (role, target) in enumerate(links)
    )
    return f"<Relationships>{''.join(entries)}</Relationships>"


def vsdx_parts(pages, masters=None, comments="", content_type="drawing"):
    """Pages and masters are given by name, as the XML of their shapes."""
    parts = {
        "[Content_Types].xml": f'<Types ContentType="application/vnd.ms-visio.{content_type}"/>',
        "_rels/.rels": relationships(("document", "visio/document.xml")),
        "visio/document.xml": "<VisioDocument/>",
        "visio/comments.xml": f"<Comments>{comments}</Comments>",
        "visio/_rels/document.xml.rels": relationships(
            ("pages", "Page/list.xml"), ("masters", "Master/list.xml"), ("comments", "comments.xml")
        ),
    }
    for tag, canvases in (("Page", pages), ("Master", masters or {})):
        entries = (
            f'<{tag} ID="{n}" Name="{name}"><Rel r:id="r{n}"/></{tag}>' for n, name in enumerate(canvases)
        )
        parts[f"visio/{tag}/list.xml"] = f"<List>{''.join(entries)}</List>"
        links = [(tag, f"{number}.xml") for number in range(len(canvases))]
        parts[f"visio/{tag}/_rels/list.xml.rels"] = relationships(*links)
        for number, shapes in enumerate(canvases.values()):
            parts[f"visio/{tag}/{number}.xml"] = f"<Shapes>{shapes}</Shapes>"
    return parts


def glyphs(text, x=0, y=0, **attributes):
    """A run at a size of 10. Without a font, each letter counts as 5 wide."""
    more = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return f'<Glyphs OriginX="{x}" OriginY="{y}" FontRenderingEmSize="10" UnicodeString="{text}"{more}/>'


def xps_parts(*pages):
    listed = "".join(f'<PageContent Source="Pages/{number}.fpage"/>' for number in range(len(pages)))
    return {
        "_rels/.rels": relationships(("fixedrepresentation", "/All.fdseq")),
        "All.fdseq": '<Sequence><DocumentReference Source="/One/It.fdoc"/></Sequence>'.encode("utf-16"),
        "One/It.fdoc": f"<FixedDocument>{listed}</FixedDocument>",
        **{
            f"One/Pages/{number}.fpage": f"<FixedPage>{page}</FixedPage>" for number, page in enumerate(pages)
        },
    }
