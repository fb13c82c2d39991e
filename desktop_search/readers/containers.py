"""Telling apart the formats that are zip files, by the names inside it."""

from desktop_search.readers.problems import ReadError
from desktop_search.readers.source import Source
from desktop_search.records.reasons import Code

_BESIDE_AN_IWORK_INDEX = (
    "buildversionhistory.plist",
    "metadata/documentidentifier",
    "quicklook/thumbnail.jpg",
)


def format_of_zip(source: Source) -> str:
    import zipfile

    try:
        with zipfile.ZipFile(source.rewound()) as archive:
            names = {name.lower().replace("\\", "/") for name in archive.namelist()}
    except zipfile.BadZipFile:
        return "zip"
    folders = {name.partition("/")[0] for name in names}
    if "[content_types].xml" in folders or "_rels" in folders:
        for folder, format_name in (("word", "docx"), ("xl", "xlsx"), ("ppt", "pptx"), ("visio", "vsdx")):
            if folder in folders:
                return format_name
        if any(".fdseq" in name for name in names):
            return "xps"
    if "meta-inf/container.xml" in names and any(name.endswith(".opf") for name in names):
        return "epub"
    if {"mimetype", "encrypted-package"} <= names:
        raise ReadError(Code.NEEDS_PASSWORD)  # OpenDocument's newer way, with the whole package as one entry.
    if "content.xml" in names and not names.isdisjoint(("mimetype", "meta-inf/manifest.xml")):
        return "opendocument"
    return "iwork" if _is_iwork(names, folders - {"__macosx"}) else "zip"


def _is_iwork(names: set[str], folders: set[str]) -> bool:
    if len(folders) == 1 and folders != {"index"}:  # A package folder may have been zipped to be sent.
        names = {name.split("/", 1)[-1] for name in names}
    if not names.isdisjoint(("index/document.iwa", "index.apxl", "index.apxl.gz")):
        return True
    # Other programs use these names too.
    has_index = not names.isdisjoint(("index.zip", "index.xml", "index.xml.gz"))
    return has_index and not names.isdisjoint(_BESIDE_AN_IWORK_INDEX)
