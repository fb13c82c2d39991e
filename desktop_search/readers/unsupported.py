"""Formats that people keep documents in and that we cannot read, so that their files can be reported."""

import re
from typing import IO

# Each name completes the sentence "... cannot be read".
_SIGNATURES = {
    "RAR archives": rb"Rar!\x1a\x07",
    "StuffIt archives": rb"SIT!.{6}rLau|StuffIt(?: \(c\)1997|!)",
    "LHA archives": rb"..-l[hz][0-7ds]-.{13}[\x00-\x03]",
    "ACE archives": rb".{7}\*\*ACE\*\*[\x0a-\x14]",
    "files packed by compress": rb"\x1f\x9d[\x89-\x90]",
    "files packed by lzip": rb"LZIP\x01",
    "files packed by LZ4": rb"\x04\x22\x4d\x18",
    "OneNote sections": rb"\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d",
    "OneNote packages": rb"MSCF\0{4}.*?\.one(?:toc2)?\0",
    "WordPerfect files": rb"\xffWPC",
    "Windows Write and Word for DOS documents": rb"[\x31\x32]\xbe\0\0\0\xab",
    "Word documents for the classic Macintosh": rb"\xfe[\x32\x34\x37]\0[\0\x1c\x23]",
    "Excel sheets older than Excel 5": rb"\x09(?:\0\x04|[\x02\x04]\x06)\0..[\x10\x20\x40\0][\0\x01]",
    "Lotus 1-2-3 sheets": rb"\0\0\x02\0[\x04-\x06]\x04|\0\0\x1a\0[\0-\x05]\x10",
    "Quattro Pro sheets": rb"\0\0\x02\0(?:[\x20\x21]\x51|[\x01\x02]\x10)",
    "Word Pro documents": rb"WordPro[\0\r]",
    "AppleWorks documents": rb"[\x01-\x06].{3}BOBO",
    "Keynote 1 presentations": rb"<\?xml.*?<presentation\s[^>]*developer\.apple\.com/schemas/APXL",
    "Hangul documents": rb"HWP Document File V\d\.\d\d \x1a",
    "InDesign documents": rb"\x06\x06\xed\xf5\xd8\x1d\x46\xe5",
    "QuarkXPress documents": rb"\0\0(?:II|MM)XPR",
    "FrameMaker documents": rb"<MakerFile \d",
    "DVI documents": rb"\xf7\x02\x01\x83\x92\xc0",
    "AutoCAD drawings": rb"AC10\d\d\0",
    "Access databases": rb"\0\x01\0\0Standard (?:Jet|ACE) DB",
    "Notes databases": rb"\x1a\0\0[\x03\x04]\0\0",
    "Outlook Express mailboxes": rb"\xcf\xad\x12\xfe\xc5",
    "Safari web archives": rb"bplist00.{0,200}?WebMainResource",
    "compiled HTML help files": rb"ITSF\x03\0",
    "Microsoft Reader books": rb"ITOLITLS\x01\0",
    "Kindle KFX books": rb"CONT[\x01\x02]\0|\xeaDRMION\xee",
    "Kindle Topaz books": rb"TPZ0[\x01-\x1f]",
    "Sony Reader books": rb"L\0R\0F\0\0\0",
    "eReader books": rb".{31}\0.{28}PNRdPPrs",
}
_COMPOUND = b"\xd0\xcf\x11\xe0"
SIGNATURES = re.compile(b"|".join(b"(%b)" % pattern for pattern in _SIGNATURES.values()), re.DOTALL)
# Compound files, by a name at their top. The first that is there decides.
_STREAMS = {
    "visiodocument": "Visio drawings older than Visio 2013",
    "perfectoffice_main": "WordPerfect files",
    "nativecontent_main": "Quattro Pro sheets",
    "matost": "Microsoft Works documents",
    "wksssworkbook": "Microsoft Works sheets",
    "starwriterdocument": "StarOffice documents",
    "starcalcdocument": "StarOffice sheets",
    "stardrawdocument": "StarOffice drawings",
    "stardrawdocument3": "StarOffice drawings",
    "\x05hwpsummaryinformation": "Hangul documents",
    "wordprodata": "Word Pro documents",
    "pagemaker": "PageMaker documents",
    **dict.fromkeys(("props9", "props12", "props14"), "Microsoft Project plans"),
}
# Many programs call their stream Contents, so its first bytes decide.
_CONTENTS = {
    b"CHNKWKS": "Microsoft Works documents",
    b"\xe8\xac": "Publisher documents older than Publisher 98",
}


def unsupported_format(head: bytes, stream: IO[bytes]) -> str | None:
    """The name of the format of a file that begins with `head`, if it is one of these."""
    if (signature := SIGNATURES.match(head)) and signature.lastindex:
        return list(_SIGNATURES)[signature.lastindex - 1]
    if not head.startswith(_COMPOUND):
        return None
    from desktop_search.readers.office.compound import Storage

    root = Storage.root_of(stream)
    if by_name := next((format_name for name, format_name in _STREAMS.items() if name in root), None):
        return by_name
    contents = root.stream("Contents")
    return next((format_name for start, format_name in _CONTENTS.items() if contents.startswith(start)), None)
