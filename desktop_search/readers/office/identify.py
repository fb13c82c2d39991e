"""Tells apart the formats that are compound files, by the names inside them."""

from desktop_search.readers.problems import ReadError
from desktop_search.readers.source import Source
from desktop_search.records.reasons import Code


def format_of_compound(source: Source) -> str:
    """The format of a Microsoft compound file. These also wrap every encrypted docx, xlsx and pptx."""
    import olefile

    with olefile.OleFileIO(source.rewound()) as compound:
        names = {entry.name.lower() for entry in compound.root.kids}
    if "encryptedpackage" in names:
        return "xlsx"  # Only a workbook may open without a password, and its reader finds that out.
    if "\tdrmcontent" in names:
        raise ReadError(Code.NEEDS_PASSWORD)
    if "pp40" in names:
        raise ReadError(Code.OLD_POWERPOINT)
    if "worddocument" in names:
        return "doc"
    if "powerpoint document" in names:
        return "ppt"
    if "workbook" in names or "book" in names:
        return "xls"
    if "quill" in names:
        return "publisher"
    return "msg" if any(name.startswith("__substg1.0_") for name in names) else "opaque"
