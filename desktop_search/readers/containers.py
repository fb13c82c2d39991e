"""Telling apart the formats that are zip files, by the names inside it."""

from desktop_search.readers.problems import ReadError
from desktop_search.readers.source import Source
from desktop_search.records.reasons import Code


def format_of_zip(source: Source) -> str:
    import zipfile

    try:
        with zipfile.ZipFile(source.rewound()) as archive:
            names = {name.lower().replace("\\", "/") for name in archive.namelist()}
    except zipfile.BadZipFile:
        return "zip"
    if "[content_types].xml" in names or "_rels/.rels" in names:
        folders = {name.partition("/")[0] for name in names}
        for folder, format_name in (("word", "docx"), ("xl", "xlsx"), ("ppt", "pptx")):
            if folder in folders:
                return format_name
    if "meta-inf/container.xml" in names and any(name.endswith(".opf") for name in names):
        return "epub"
    if {"mimetype", "encrypted-package"} <= names:
        raise ReadError(Code.NEEDS_PASSWORD)  # OpenDocument's newer way, with the whole package as one entry.
    if "content.xml" in names and not names.isdisjoint(("mimetype", "meta-inf/manifest.xml")):
        return "opendocument"
    return "zip"
