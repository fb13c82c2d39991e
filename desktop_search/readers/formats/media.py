"""Audio and video: found by name, and by their tags and lyrics."""

import re
from collections.abc import Iterator
from contextlib import suppress

from tinytag import TinyTag

from desktop_search.readers.glimpse import glimpse_of
from desktop_search.readers.identify import HEAD_BYTES, media_container
from desktop_search.readers.kinds import kind_of
from desktop_search.readers.limits import MAX_CAPTION_LENGTH
from desktop_search.readers.properties import split_keywords
from desktop_search.readers.source import Source
from desktop_search.records.document import Document, Kind

_STAND_IN = re.compile(r"<?unknown(?: artist| album| genre| title)?>?|(?:audio ?)?track ?\d+|other", re.I)


def read(source: Source) -> Iterator[Document]:
    container = media_container(source.name, source.rewound().read(HEAD_BYTES))
    kind = kind_of(source.name)
    if kind not in (Kind.AUDIO, Kind.VIDEO):
        kind = kind_of(f"media.{container}")
    stated: dict[str, str | float | list[str]] = {}
    # A file may well play though its tags cannot be read, so that is no problem to report.
    with suppress(Exception):
        # The library picks its parser by the name, and the real one may be wrong.
        stated = TinyTag.get(f"media.{container}", glimpse_of(source.stream), duration=False).as_dict()

    def values(*fields: str) -> list[str]:
        lists = (value for value in map(stated.get, fields) if isinstance(value, list))
        texts = (text.strip() for value in lists for text in value)
        return [text for text in dict.fromkeys(texts) if text and not _STAND_IN.fullmatch(text)]

    yield Document(
        "\n".join(values("lyrics")),
        kind=kind,
        title=next(iter(values("title")), "")[:MAX_CAPTION_LENGTH],
        author=", ".join(values("artist"))[:MAX_CAPTION_LENGTH],
        tags=[*values("album", "albumartist", "composer"), *split_keywords(*values("genre"))],
    )
