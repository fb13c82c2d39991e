"""What kind of file a name suggests."""

from types import MappingProxyType

from desktop_search.records.document import Kind
from desktop_search.records.extensions import extension_of

_EXTENSIONS = (
    (
        Kind.TEXT,
        "adoc asciidoc ass bbl bib enex ical ics ifb latex log lrc ltx markdown md mdown mkd nfo org rst sbv "
        "srt ssa tex text txt vcard vcf vcs vtt",
    ),
    (
        Kind.CODE,
        "asm asp aspx awk bash bat c cc cfg cjs clj cmake cmd conf cpp cs css cxx dart diff dts dtsi el erb "
        "erl ex exs f90 fs go gradle groovy h hh hpp hs ini ipynb java jl js json jsonl jsp jsx kt kts less "
        "lisp lua m mjs mk ml mm ndjson nix patch php pl pm properties proto ps1 pxd py pyi pyx r rb rs s "
        "sass scala scss sh sql svelte swift tcl tf toml ts tsx vb vim vue xml xsd xsl xslt yaml yml zig zsh",
    ),
    (Kind.DOCUMENT, "doc docm docx dot dotm dotx fodt hwp odt one ott oxps pages pub rtf wpd wps wri xps"),
    (Kind.PDF, "pdf"),
    (Kind.SPREADSHEET, "csv fods numbers ods ots tsv xls xlsb xlsm xlsx xlt xltm xltx"),
    (Kind.PRESENTATION, "fodp key odg odp otp pot potm potx pps ppsm ppsx ppt pptm pptx vsd vsdm vsdx"),
    (Kind.EMAIL, "eml emlx mbox mbx msg ost pst tnef"),
    (Kind.WEB, "htm html mht mhtml shtml xht xhtml"),
    (Kind.BOOK, "azw azw3 azw4 chm djv djvu epub fb2 kfx lit mobi"),
    (Kind.ARCHIVE, "7z bz2 gz rar tar tbz tbz2 tgz txz xz zip zst"),
    (Kind.IMAGE, "arw avif bmp cr2 dng gif heic heif hif ico jpeg jpg jxl nef png psd svg tif tiff webp"),
    (Kind.AUDIO, "aac aif aiff amr ape au caf flac m4a m4b mid midi mp3 oga ogg opus pcm snd wav wma wv"),
    (Kind.VIDEO, "3gp avi flv m4v mkv mov mp4 mpeg mpg ogv webm wmv"),
)
_UNPACKED_ENDINGS = dict.fromkeys(("gz", "bz2", "xz", "zst"), "") | dict.fromkeys(
    ("tgz", "tbz", "tbz2", "txz"), ".tar"
)
ICON_EXTENSIONS = ("ico", "icns", "cur")
KIND_BY_EXTENSION = MappingProxyType({word: kind for kind, words in _EXTENSIONS for word in words.split()})


def kind_of(name: str) -> Kind:
    """The kind by extension alone, for a file whose content cannot be looked at."""
    return KIND_BY_EXTENSION.get(extension_of(name), Kind.OTHER)


def unpacked_name(name: str) -> str:
    """What a compressed file is called once it is unpacked."""
    ending = _UNPACKED_ENDINGS.get(extension_of(name))
    return name if ending is None else name.rpartition(".")[0] + ending


def member_with_content(path: str, member: str | None) -> str | None:
    """What to ask `extract_member` for, so that a hit comes unpacked. None for the file as it is."""
    if extension_of(member or path) not in _UNPACKED_ENDINGS:
        return member
    return f"{member}/" if member else ""
