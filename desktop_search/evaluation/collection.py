"""Reads a collection in BEIR layout: corpus.jsonl, queries.jsonl and qrels/test.tsv."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from desktop_search.errors import CollectionError
from desktop_search.readers.decoding import decode


class Record(NamedTuple):
    """A document or a query of a collection."""

    id: str
    title: str
    text: str


class Collection:
    """A judged collection in BEIR's layout."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise CollectionError(f"There is no folder at {folder}.")
        self._corpus = folder / "corpus.jsonl"
        texts = {record.id: record.text for record in _records(folder / "queries.jsonl")}
        self.judgments = _judgments(_judgments_file(folder), texts)
        """For each judged query, each judged document's grade."""
        self.queries = {query: texts[query] for query in self.judgments}

    def documents(self) -> Iterator[Record]:
        return _records(self._corpus)


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, with its place for messages."""
    try:
        with io.StringIO(decode(path.read_bytes()), newline=None) as lines:
            for number, line in enumerate(lines, 1):
                if line := line.strip("\ufeff\x1a \t\r\n"):
                    yield f"{path}, line {number}", line
    except OSError as error:
        raise CollectionError(f"{path} cannot be read: {error.strerror}.") from None


def _records(path: Path) -> Iterator[Record]:
    seen = set()
    for place, line in _lines(path):
        try:
            value = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise CollectionError(
                f"{place}: not valid JSON ({getattr(error, 'msg', 'nested too deeply')})."
            ) from None
        if not isinstance(value, dict) or type(value.get("_id")) not in (str, int):
            raise CollectionError(f'{place}: expected an object with an "_id".')
        record = Record(str(value["_id"]), value.get("title") or "", value.get("text"))  # type: ignore[arg-type]
        if not isinstance(record.text, str) or not isinstance(record.title, str):
            raise CollectionError(f'{place}: "text" must be a string, and so must any "title".')
        if record.id in seen:
            raise CollectionError(f"{place}: the id {record.id} is used twice.")
        seen.add(record.id)
        yield record
    if not seen:
        raise CollectionError(f"{path} is empty.")


def _judgments_file(folder: Path) -> Path:
    files = {path.name.lower(): path for path in folder.glob("qrels/*") if path.suffix.lower() == ".tsv"}
    if len(files) == 1:
        return next(iter(files.values()))
    return files.get("test.tsv") or files.get("dev.tsv") or folder / "qrels" / "test.tsv"


def _judgments(path: Path, queries: dict[str, str]) -> dict[str, dict[str, int]]:
    judgments: dict[str, dict[str, int]] = {}
    for index, (place, line) in enumerate(_lines(path)):
        fields = [
            field.strip(' "') for field in (line.split("\t") if "\t" in line else re.split(r"[\s,;]+", line))
        ]
        is_graded = len(fields) == 3 and re.fullmatch(r"-?[0-9]{1,9}(\.0*)?", fields[2])
        if index == 0 and not is_graded and fields[0] not in queries:
            continue  # the header
        if not is_graded:
            raise CollectionError(
                f"{place}: expected a query id, a document id and a whole-number score, with tabs between."
            )
        if fields[0] not in queries:
            raise CollectionError(f"{place}: the query {fields[0]} is not in queries.jsonl.")
        judgments.setdefault(fields[0], {})[fields[1]] = int(float(fields[2]))
    if not judgments:
        raise CollectionError(f"{path} holds no judgments.")
    return judgments
