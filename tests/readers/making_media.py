"""Small photos, songs and films with tags."""

import io
import struct

from PIL import ExifTags, Image

MPEG_FRAMES = (b"\xff\xfb\x90\0" + bytes(413)) * 20


def photo_of(image_format="JPEG", taken=None, offset=None, options=None, **texts):
    exif = Image.Exif()
    for name, text in texts.items():
        exif[ExifTags.Base[name]] = f"{text}\0".encode("utf-16-le") if name[:2] == "XP" else text.encode()
    if taken:
        exif[ExifTags.IFD.Exif] = {0x9003: taken} | ({0x9011: offset} if offset else {})
    content = io.BytesIO()
    Image.new("RGB", (400, 300)).save(content, image_format, exif=exif.tobytes(), **options or {})
    photo = content.getvalue()
    for text in texts.values():  # Pillow's TIFF writer puts a question mark for each byte outside ASCII.
        photo = photo.replace(text.encode().decode("latin-1").encode("ascii", "replace"), text.encode())
    return photo


def xmp_of(title, *keywords):
    items = "".join(f"<rdf:li>{keyword}</rdf:li>" for keyword in keywords)
    return (
        '<x:xmpmeta><rdf:RDF><rdf:Description photoshop:DateCreated="2022-08-14T10:00:00Z">'
        f'<dc:title><rdf:Alt><rdf:li xml:lang="x-default">{title}</rdf:li></rdf:Alt></dc:title>'
        f"<dc:subject><rdf:Bag>{items}</rdf:Bag></dc:subject></rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def with_iptc(jpeg, *fields):
    data = b"".join(struct.pack(">BBBH", 28, 2, number, len(text)) + text for number, text in fields)
    segment = b"Photoshop 3.0\x008BIM\4\4\0\0" + len(data).to_bytes(4) + data + bytes(len(data) % 2)
    return jpeg[:2] + b"\xff\xed" + (len(segment) + 2).to_bytes(2) + segment + jpeg[2:]


def mp3_of(**frames):
    texts = {name.encode(): b"\1" + text.encode("utf-16") for name, text in frames.items()}
    tag = b"".join(name + len(text).to_bytes(4) + b"\0\0" + text for name, text in texts.items())
    return b"ID3\3\0\0" + bytes(len(tag) >> shift & 127 for shift in (21, 14, 7, 0)) + tag + MPEG_FRAMES


def old_mp3_of(title, artist, album):
    fields = b"".join(text.encode().ljust(30, b"\0") for text in (title, artist, album))
    return MPEG_FRAMES + b"TAG" + fields + bytes(34) + b"\xff"


def flac_of(**fields):
    comments = [f"{name}={text}".encode() for name, text in fields.items()]
    block = struct.pack("<II", 0, len(comments))
    block += b"".join(struct.pack("<I", len(comment)) + comment for comment in comments)
    return b"fLaC\0\0\0\x22" + bytes(34) + b"\x84" + len(block).to_bytes(3) + block


def wav_of(title, artist, album):
    def chunk(name, content):
        return name + struct.pack("<I", len(content)) + content + bytes(len(content) % 2)

    fields = {b"INAM": title, b"IART": artist, b"IPRD": album}
    tags = b"".join(chunk(name, f"{text}\0".encode()) for name, text in fields.items())
    return chunk(b"RIFF", b"WAVE" + chunk(b"data", bytes(10_000)) + chunk(b"LIST", b"INFO" + tags))


def mp4_around(picture_bytes, title, artist, album):
    """What comes before and after that many bytes of pictures. The tags are last, as cameras write them."""

    def atom(name, content):
        return (len(content) + 8).to_bytes(4) + name + content

    fields = {b"\xa9nam": title, b"\xa9ART": artist, b"\xa9alb": album}
    tags = b"".join(
        atom(name, atom(b"data", struct.pack(">II", 1, 0) + text.encode())) for name, text in fields.items()
    )
    before = atom(b"ftyp", b"isom\0\0\0\0") + b"\0\0\0\1mdat" + (picture_bytes + 16).to_bytes(8)
    return before, atom(b"moov", atom(b"udta", atom(b"meta", bytes(4) + atom(b"ilst", tags))))


def mp4_of(*tags, picture_bytes=10_000):
    return bytes(picture_bytes).join(mp4_around(picture_bytes, *tags))
