"""Runs the right format over a file and its members, so that one bad member costs one member."""

import io
from collections.abc import Callable, Iterator
from typing import BinaryIO

from desktop_search.readers.catalogue import label_of, reader_for
from desktop_search.readers.identify import HEAD_BYTES, identify
from desktop_search.readers.kinds import kind_of
from desktop_search.readers.letters import attach
from desktop_search.readers.limits import MAX_NESTING, Allowance
from desktop_search.readers.members import MemberNames, opened
from desktop_search.readers.parts import continuation_of, in_parts
from desktop_search.readers.problems import ReadError, reason_for
from desktop_search.readers.recognition import Recognize
from desktop_search.readers.secrets.screening import screen
from desktop_search.readers.source import FROM_THE_START, Member, Resumption, Source
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code

_NEVER_SLOW = ("text", "opaque")
_MESSAGES = ("mail", "msg", "tnef")


class Privacy:
    """What to leave out of one file. As it stands it keeps every member, and no secret."""

    def excludes(self, member: str, is_zip: bool) -> bool:
        return False

    def allows_secrets(self, member: str | None) -> bool:
        """Asked only of a document that has some."""
        return False


def read(
    name: str,
    stream: BinaryIO,
    *,
    resumption: Resumption = FROM_THE_START,
    privacy: Privacy | None = None,
    on_slow: Callable[[], None] = lambda: None,
    recognize: Recognize | None = None,
) -> Iterator[Document]:
    """Yield the file's own document, then one for each message, attachment or member, long ones in parts.

    Bad content never raises: it becomes the `problem` of a document. `on_slow` is called before any work
    that could hang or crash, and again whenever that work has made progress. With `recognize`, pictures
    are read too.
    """
    size = stream.seek(0, io.SEEK_END)
    source = Source(name, stream, size, Allowance(size), on_slow, resumption, recognize)
    return _read_source(source, None, 0, privacy or Privacy())


def _read_source(source: Source, path: str | None, depth: int, privacy: Privacy) -> Iterator[Document]:
    format_name = "opaque"
    latest: Document | None = None
    message: Document | None = None
    names: MemberNames | None = None
    try:
        format_name = identify(source, source.rewound().read(HEAD_BYTES))
        if format_name not in _NEVER_SLOW:
            source.on_progress()
        for item in reader_for(format_name)(source):
            if isinstance(item, Document):
                item.member, item.reader, latest = path, label_of(format_name), item
                message = item if format_name in _MESSAGES and item.kind is Kind.EMAIL else None
                is_all_secret = screen(item, privacy.allows_secrets)
                if is_all_secret:
                    item.tags = ()  # A password may begin with #.
                yield from in_parts(item)
                if is_all_secret:
                    return
                continue
            if depth == MAX_NESTING:
                raise ReadError(Code.NESTING_LIMIT, MAX_NESTING)
            if format_name == "compressed" and latest is None:
                for latest in _read_unpacked(item, path, source, depth + 1, privacy):
                    yield latest
                continue
            names = names or MemberNames()
            member_path = f"{path}/{names.assign(item)}" if path else names.assign(item)
            if not item.piece:
                source.allowance.spend_member()
                if privacy.excludes(member_path, is_zip=True):  # so it is unwanted whatever it holds
                    continue
            for latest in _read_member(item, member_path, source, depth + 1, privacy):
                if message and not (latest.continues or latest.attachment_depth):
                    attach(latest, message)
                yield latest
        if source.cut_short_by:
            raise source.cut_short_by
    except Exception as error:
        # After members, the container's own document is out of reach, so the last one carries the problem.
        failure = continuation_of(latest) if latest else Document(member=path, kind=kind_of(source.name))
        failure.reader, failure.problem = label_of(format_name), reason_for(error)
        if not (latest and latest.problem == failure.problem):
            yield failure


def _read_unpacked(
    content: Member, path: str | None, parent: Source, depth: int, privacy: Privacy
) -> Iterator[Document]:
    """A file compressed alone is one hit, which reads as its content does."""
    with opened(content, content.name, parent, parent.allowance) as source:
        inner_path = f"{path}/{content.name}" if path else content.name
        if privacy.excludes(inner_path, source.rewound().read(2) == b"PK"):
            yield Document(member=path, kind=Kind.ARCHIVE, reader=label_of("compressed"))
            return
        for document in _read_source(source, path, depth, privacy):
            document.piece = None  # Its offsets are not those of the file.
            if document.member == path and document.kind is Kind.OTHER:
                document.kind = Kind.ARCHIVE
            yield document


def _read_member(
    member: Member, path: str, parent: Source, depth: int, privacy: Privacy
) -> Iterator[Document]:
    parent.on_progress()
    name = path.rpartition("/")[2]
    # A message of a mailbox on disk counts as a file of its own, so it reads the same wherever we start.
    stands_alone = depth == 1 and member.piece is not None
    allowance = Allowance(member.size or 0) if stands_alone else parent.allowance
    try:
        with opened(member, name, parent, allowance) as source:
            if not member.piece and privacy.excludes(path, source.rewound().read(2) == b"PK"):
                return
            for index, document in enumerate(_read_source(source, path, depth, privacy)):
                document.piece = None
                if index == 0:
                    document.size = source.size if member.size is None else member.size
                    document.date = member.date if document.date is None else document.date
                    document.piece = member.piece if stands_alone else None
                yield document
    except Exception as error:
        yield Document(
            member=path,
            kind=kind_of(name),
            date=member.date,
            size=member.size,
            problem=reason_for(error),
            reader=label_of("opaque"),
            piece=member.piece if stands_alone else None,
        )
