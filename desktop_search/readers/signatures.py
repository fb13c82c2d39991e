"""The bytes with which the files of each format begin. Each group of a pattern is named after its format."""

import re

FORMATS = re.compile(
    rb"""(?P<pdf>(?:\xef\xbb\xbf)?\s*%PDF-\d)
    |(?P<rtf>(?:\xef\xbb\xbf)?\s*\{\\rtf)
    |(?P<zip>PK(?:\x03\x04|\x05\x06|\x07\x08))
    |(?P<compound>\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1)
    |(?P<doc>[\x9b\xdb]\xa5[\x21\x2d]\x00)
    |(?P<sevenzip>7z\xbc\xaf\x27\x1c)
    |(?P<compressed>\x1f\x8b\x08|BZh[1-9](?:1AY&SY|\x17rE8P)|\xfd7zXZ\x00|\x28\xb5\x2f\xfd)
    |(?P<image>\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF.{4}WEBP
        |\x00.{3}ftyp(?:hei[cxms]|hev[cxms]|m[is]f1|avi[fs]))
    |(?P<djvu>AT&TFORM.{4}DJV[MU])
    |(?P<mobi>.{31}\x00.{28}(?:BOOKMOBI|TEXtREAd))
    |(?P<tar>.{257}ustar(?:\x00|\x20\x20\x00))""",
    re.VERBOSE | re.DOTALL,
)
MEDIA = re.compile(
    rb"""(?P<mp3>ID3[\x02-\x04]\x00)
    |(?P<flac>fLaC[\x00\x80])
    |(?P<ogg>OggS\x00)
    |(?P<wav>RIFF.{4}WAVE)
    |(?P<aiff>FORM.{4}AIF[FC])
    |(?P<wma>\x30\x26\xb2\x75\x8e\x66\xcf\x11)
    |(?P<m4a>\x00.{3}ftypM4[ABP])
    |(?P<mp4>\x00.{3}ftyp(?:iso|mp4|M4V|qt|3g|avc|dash))""",
    re.VERBOSE | re.DOTALL,
)
"""Audio and video whose tags we read, each by its container's usual extension."""
WORDLESS_ASCII = (
    *(b"%!PS-AdobeFont", b"%!FontType1", b"%!PS-TrueTypeFont", b"%!PS-Adobe-3.0 Resource-Font"),
    *(b"StartFontMetrics ", b"STARTFONT 2", b"SplineFontDB: ", b"#!AMR\n", b"#!AMR-WB\n", b"NIST_1A\n"),
)
"""Fonts and sound that begin as text does."""

# These two are seldom needed, so they are not compiled at start-up.
WORDLESS = rb"""(?xs)
    (?P<font>(?:\x00\x01\x00\x00|OTTO|true|typ1)\x00[\x01-\x3f]|ttcf\x00|wOF[F2](?:\x00\x01|OTTO|true)
        |\x01fcp|\x80\x01.{4}%!)
    |(?P<sound>\.snd\x00|dns\..\x00\x00\x00|MThd\x00|caff\x00|Creative\ Voice\ File\x1a|riff\x2e\x91
        |(?:RIFF|RIFX|RF64|FORM).{4}(?:WAVE|AVI\ |RMID|sfbk|8SVX)|Extended\ Module:\ .{20}\x1a)
    |(?P<program>\x7fELF|!<arch>\n)"""
"""Binary files that can have few enough control codes to pass for text."""
XML_ROOTS = rb"""(?x)[\s\x80-\xff]*+(?:<[?!][^>]*+>\s*+)*+
    (?:(?P<iwork><(?:key:presentation|sl:document|ls:document)\s[^>]*developer\.apple\.com/namespaces/)
    |(?P<opaque><presentation\s[^>]*developer\.apple\.com/schemas/APXL)
    |(?P<fb2><FictionBook[\s>]))"""
"""Documents in XML, which are not wanted as source whatever they are called."""
