"""Tags of audio and video."""

import gzip
import io
import os
import random

import pytest

from desktop_search.indexing.file_access import OpenFile
from desktop_search.readers import catalogue, identify, kind_of, read
from desktop_search.readers.limits import MAX_BYTES_IN_MEMORY, MAX_GLIMPSED_BYTES
from desktop_search.records.document import Kind
from tests.readers.making import documents, mail_of, sevenzip_of, tar_of, zip_of
from tests.readers.making_media import MPEG_FRAMES, flac_of, mp3_of, mp4_around, mp4_of, old_mp3_of, wav_of
from tests.stepped_indexer import SteppedIndexer

TITLE, ARTIST, ALBUM = TAGS = "Low Tide", "The Gulls", "Salt, Sand"
FILES = {
    "song.mp3": mp3_of(TIT2=TITLE, TPE1=ARTIST, TALB=ALBUM),
    "old.mp3": old_mp3_of(*TAGS),
    "song.flac": flac_of(TITLE=TITLE, ARTIST=ARTIST, ALBUM=ALBUM),
    "song.wav": wav_of(*TAGS),
    "song.m4a": mp4_of(*TAGS),
    "film.mp4": mp4_of(*TAGS),
}


class Counting(io.FileIO):
    bytes_read = 0

    def read(self, size=-1):
        block = super().read(size)
        self.bytes_read += len(block)
        return block


def stated(document):
    return document.title, document.author, *document.tags


@pytest.mark.parametrize("name", FILES)
def test_tags_are_read_on_disk_and_inside_other_files(name):
    inside = {name: FILES[name]}
    outers = zip_of(inside), gzip.compress(tar_of(inside)), sevenzip_of(inside), mail_of("", "Hi", inside)
    for found in (documents(name, FILES[name]), *(documents("outer", outer) for outer in outers)):
        assert (stated(found[-1]), found[-1].kind, found[-1].problem) == (TAGS, kind_of(name), None)


@pytest.mark.parametrize("name", ["song", "song.txt", "song.wav"])
def test_content_counts_for_more_than_the_extension(name):
    (song,) = documents(name, FILES["song.mp3"])
    assert (stated(song), song.kind) == (TAGS, Kind.AUDIO)


def test_a_photo_in_the_same_container_is_no_film():
    assert documents("a.heic", FILES["film.mp4"].replace(b"isom", b"heic"))[0].kind is Kind.IMAGE


def test_further_tags_and_stand_ins():
    content = mp3_of(TIT2="Track 01", TPE1="Unknown Artist", TPE2="Björk", TCOM="Bach", TCON="Folk; Jazz")
    assert stated(documents("a.mp3", content)[0]) == ("", "", "Björk", "Bach", "Folk", "Jazz")
    assert stated(documents("a.mp3", MPEG_FRAMES)[0]) == ("", "")


@pytest.mark.parametrize("name", FILES)
def test_damage_is_no_problem(name):
    chance = random.Random(name)
    for _ in range(100):
        content = bytearray(FILES[name][: chance.choice([30, 70, None])])
        content[chance.randrange(12, min(90, len(content)))] = chance.randrange(256)
        (found,) = documents(name, bytes(content))
        assert (found.kind, found.problem) == (kind_of(name), None)


def test_a_long_film_is_neither_read_nor_hashed(tmp_path):
    size, path = 2 * MAX_GLIMPSED_BYTES, tmp_path / "film.mp4"
    before, after = mp4_around(size, *TAGS)
    with path.open("wb") as file:
        file.write(before)
        file.seek(size, io.SEEK_CUR)
        file.write(after)
    with Counting(path) as stream:
        assert stated(next(read(path.name, stream))) == TAGS
        assert stream.bytes_read < 20_000
    opened = OpenFile(str(path), os.stat(path))
    assert opened.content_digest(lambda: None, lambda: True) == 0
    opened.close()


@pytest.mark.parametrize("head", [b"RIFF\0\0\0\0WAVE", b"RIFF\0\0\0\0WAVELIST\xff\xff\xff\x7f"])
def test_a_wrong_length_does_not_load_the_file(head, tmp_path):
    path = tmp_path / "song.wav"
    path.write_bytes(head)
    os.truncate(path, 2 * MAX_GLIMPSED_BYTES)
    with Counting(path) as stream:
        assert [found.problem for found in read(path.name, stream)] == [None]
        assert stream.bytes_read < MAX_GLIMPSED_BYTES + 20_000


def test_a_long_member_gives_only_the_tags_at_its_start():
    film = mp4_of(*TAGS, picture_bytes=MAX_BYTES_IN_MEMORY)
    song = FILES["song.mp3"] + bytes(MAX_BYTES_IN_MEMORY)
    found = documents("a.tar", tar_of({"film.mp4": film, "song.mp3": song}))[1:]
    assert [(each.title, each.size, each.problem) for each in found] == [
        ("", len(film), None),
        (TITLE, len(song), None),
    ]


def test_a_song_that_was_stored_by_name_alone_is_read_again(home, tmp_path, monkeypatch):
    (music := tmp_path / "music").mkdir()
    (music / "song.mp3").write_bytes(FILES["song.mp3"])
    index = SteppedIndexer(home)
    with monkeypatch.context() as earlier:
        earlier.setattr(catalogue, "_VERSIONS", {**catalogue._VERSIONS, "opaque": 1})
        earlier.setattr(identify, "_container", lambda head, kind: None)
        index.catch_up(music)
    assert index.catch_up(music) == ["song.mp3"]
