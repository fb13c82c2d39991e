"""Turns a corpus of tokens into the sections of one segment, without positions or text."""

import pickle
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any

import numpy as np

from desktop_search.bm25 import checks
from desktop_search.loops.layout import MAX_DOCUMENTS, TAG_BASE
from desktop_search.segments.packing import term_sections
from desktop_search.segments.terms import Keys, invert_stream

Tokenizer = Callable[[str], Iterable[str]]
_KEY_END = bytes([0, 0, TAG_BASE + 1, 10])
_RESERVED = re.compile(rb"[\0\1\n]")


def key_of(token: str) -> bytes:
    """A token may be any string, so the bytes that mean something in a key are escaped."""
    data = token.encode("utf-8", "surrogatepass")
    return (
        data if token.isprintable() else _RESERVED.sub(lambda match: b"\1%c" % (match[0][0] + 2), data)
    ) + _KEY_END


def token_of(key: bytes) -> str:
    data = re.sub(rb"(?s)\x01(.)", lambda match: b"%c" % (match[1][0] - 2), key.partition(b"\0")[0])
    return data.decode("utf-8", "surrogatepass")


def tokenized(corpus: Iterable[Any], tokenizer: Tokenizer | None, workers: int | None) -> Iterator[Any]:
    if tokenizer is None:
        yield from corpus
    elif not workers:
        yield from map(tokenizer, corpus)
    else:
        from concurrent.futures import ProcessPoolExecutor

        try:
            pickle.dumps(tokenizer)
        except Exception as error:
            raise TypeError(
                "The tokenizer cannot be pickled for worker processes: drop `workers`, or use a "
                "picklable tokenizer."
            ) from error
        with ProcessPoolExecutor(workers) as pool:
            yield from pool.map(tokenizer, corpus, chunksize=512)


def build_sections(documents: Iterable[Any]) -> dict[str, np.ndarray]:
    numbers: defaultdict[object, int] = defaultdict(count().__next__)
    stream = array("I")
    ends: list[int] = []
    for document in documents:
        if type(document) is not list:
            if isinstance(document, str | bytes):
                raise TypeError(
                    f"Document {len(ends)} is a raw string: pass a sequence of tokens, or a tokenizer "
                    "that returns one."
                )
            document = list(checks.items(f"Document {len(ends)}", document, "tokens"))
        try:
            stream.fromlist(list(map(numbers.__getitem__, document)))
        except TypeError:
            list(map(checks.token, document))
            raise
        ends.append(len(stream))
    if not stream:
        raise ValueError("The corpus has no tokens." if ends else "The corpus is empty.")
    if len(ends) > MAX_DOCUMENTS or len(stream) >= 1 << 31:
        raise ValueError(
            f"The corpus is past the limit of {MAX_DOCUMENTS:,} documents or two billion tokens."
        )

    keys = Keys.from_lines(b"".join([key_of(checks.token(token)) for token in numbers]))
    runs = (
        np.column_stack((np.arange(len(ends)), np.zeros(len(ends), int), ends)).astype(np.uint32).reshape(-1)
    )
    terms, lists = invert_stream(
        keys, np.arange(len(numbers)), np.frombuffer(stream, np.uint32), runs, with_positions=False
    )
    return term_sections(terms, lists, len(ends), sums_initials=False) | {
        "length": np.diff(ends, prepend=0).astype(np.uint32),
        "stems": np.empty(0, np.uint64),
    }
