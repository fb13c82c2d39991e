"""Captions, keywords and dates of photos."""

import io
import random
import struct
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest
from PIL import ImageFile, PngImagePlugin

from desktop_search.readers import read
from desktop_search.readers.picture import open_picture
from desktop_search.records.document import Kind
from tests.readers.making import documents, mail_of, tar_of, zip_of
from tests.readers.making_media import photo_of, with_iptc, xmp_of

FORMATS = ["JPEG", "PNG", "TIFF", "WEBP"]
# Half red and half white, with EXIF and XMP. heif-enc made it, as no dependency can encode HEVC.
HEIC = (Path(__file__).parent / "pictures" / "boiler.heic").read_bytes()
TAKEN = datetime(2022, 8, 14, 10, tzinfo=UTC).timestamp()
EXPECTED = ("Café in Évora", "Inês", ["holiday", "old town"], TAKEN)


def tagged(image_format="JPEG"):
    texts = {"ImageDescription": "Café in Évora", "Artist": "Inês", "XPKeywords": "holiday; old town"}
    return photo_of(image_format, "2022:08:14 12:00:00", "+02:00", **texts)


def stated(document):
    return document.title, document.author, list(document.tags), document.date


@pytest.mark.parametrize("image_format", FORMATS)
def test_exif_is_read_without_decoding_pixels(image_format, monkeypatch):
    content, untagged, loads = tagged(image_format), photo_of(image_format), []
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda image: loads.append(image))
    assert stated(documents("photo", content)[0]) == EXPECTED
    assert stated(documents("photo", untagged)[0]) == ("", "", [], None)
    assert not loads


@pytest.mark.parametrize("image_format", FORMATS)
def test_a_photo_keeps_its_tags_inside_other_files(image_format):
    inside = {"photo": tagged(image_format)}
    for outer in (zip_of(inside), tar_of(inside), mail_of("Look", attachments=inside)):
        assert stated(documents("outer", outer)[1])[:3] == EXPECTED[:3]


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "WEBP"])
def test_xmp(image_format):
    packet, chunks = xmp_of("Fish &amp; chips", "Smith, Ann", "море"), PngImagePlugin.PngInfo()
    chunks.add_itxt("XML:com.adobe.xmp", packet.decode())
    (photo,) = documents("photo", photo_of(image_format, options={"xmp": packet, "pnginfo": chunks}))
    assert stated(photo) == ("Fish & chips", "", ["Smith, Ann", "море"], TAKEN)


def test_iptc_and_copies_of_one_caption():
    jpeg = photo_of(XPTitle="Harbour", ImageDescription="Boats at low", XPKeywords="sea")
    fields = (120, b"Boats at low tide"), (25, b"sea"), (25, "marée".encode()), (80, b"Ann")
    (photo,) = documents("a.jpg", with_iptc(jpeg, *fields))
    assert stated(photo) == ("Harbour – Boats at low tide", "Ann", ["sea", "marée"], None)


@pytest.mark.parametrize(
    "caption", ["OLYMPUS DIGITAL CAMERA", "SONY DSC", "   ", "default", "IMG_0042", r"DCIM\100GOPRO", "a.jpg"]
)
def test_what_a_camera_fills_in_is_dropped(caption):
    assert documents("a.jpg", photo_of(ImageDescription=caption, Make="SONY"))[0].title == ""


@pytest.mark.parametrize("caption", ["My new Sony camera", "1984", "海"])
def test_what_a_person_writes_is_kept(caption):
    assert documents("a.jpg", photo_of(ImageDescription=caption, Make="SONY"))[0].title == caption


@pytest.mark.parametrize("taken", ["0000:00:00 00:00:00", "    :  :     :  :  ", "1970:01:01 00:00:09"])
def test_an_unset_clock_gives_no_date(taken):
    assert documents("a.jpg", photo_of(taken=taken))[0].date is None


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="The zone cannot be changed here.")
def test_a_time_without_a_zone_is_local():
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TZ", "EST5")
            time.tzset()
            assert documents("a.jpg", photo_of("JPEG", "2022:08:14 05:00:00", "   :  "))[0].date == TAKEN
    finally:
        time.tzset()


def test_a_panorama_too_large_to_decode_keeps_its_tags_with_or_without_ocr():
    content = tagged().replace(struct.pack(">HH", 300, 400), struct.pack(">HH", 20_000, 60_000))
    (plain,) = documents("a.jpg", content)
    (recognised,) = documents("a.jpg", content, recognize=lambda image: [])
    assert stated(plain) == stated(recognised) == EXPECTED
    assert (plain.problem, recognised.problem.category) == (None, "too large")


def test_ocr_adds_to_the_tags():
    (photo,) = documents("a.jpg", tagged(), recognize=lambda image: [("Menu", (0, 0, 1, 1))])
    assert (photo.text.strip(), stated(photo)) == ("Menu", EXPECTED)


def test_damaged_xmp_does_not_cost_the_exif():
    content = photo_of(options={"xmp": xmp_of("Pier", "a & b")}, XPKeywords="sea")
    assert stated(documents("a.jpg", content)[0])[:3] == ("Pier", "", ["sea"])


@pytest.mark.parametrize("image_format", FORMATS)
def test_damage_is_no_problem_and_no_warning(image_format, recwarn):
    chance, whole = random.Random(0), tagged(image_format)
    for _ in range(200):
        content = bytearray(whole[: chance.choice([100, 300, None])])
        for _ in range(4):
            content[chance.randrange(12, min(400, len(content)))] = chance.randrange(256)
        (photo,) = documents("a.jpg", bytes(content))
        assert (photo.kind, photo.problem) == (Kind.IMAGE, None)
    assert not recwarn


def test_heic_gives_its_tags_and_its_pixels():
    for photo in (documents("photo", HEIC)[0], documents("a.zip", zip_of({"a.HEIC": HEIC}))[1]):
        assert (photo.kind, *stated(photo)[:3]) == (Kind.IMAGE, "Boiler room", "Caretaker", ["chaudière"])
    picture = open_picture(io.BytesIO(HEIC))
    assert picture.getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=9)


def test_a_heic_photo_is_not_read_whole_and_damage_costs_only_its_tags():
    class Counting(io.BytesIO):
        total = 0

        def read(self, size=-1):
            self.total += len(block := super().read(size))
            return block

    stream = Counting(HEIC + bytes(1_000_000))
    assert next(read("a.heic", stream)).title == "Boiler room" and stream.total < 10_000
    for place in range(12, len(HEIC), 7):
        (photo,) = documents("a.heic", HEIC[:place] + b"\xff" + HEIC[place + 1 :])
        assert (photo.kind, photo.problem) == (Kind.IMAGE, None)


def test_avif_gives_its_tags():
    assert stated(documents("photo", tagged("AVIF"))[0]) == EXPECTED
