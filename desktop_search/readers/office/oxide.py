"""Calls into office-oxide, with its failures turned into ours."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import office_oxide

from desktop_search.readers.problems import ReadError
from desktop_search.records.reasons import Code


@contextmanager
def parsed(data: bytes, format_name: Literal["doc", "xls", "xlsx"]) -> Iterator[office_oxide.Document]:
    try:
        with office_oxide.Document.from_bytes(data, format_name) as document:
            yield document
    except office_oxide.OfficeOxideError as error:
        # It has one exception class, so the cause shows only in the wording.
        if "encrypted" in str(error):
            raise ReadError(Code.NEEDS_PASSWORD) from error
        if "limit" in str(error):
            raise ReadError(Code.PARSER_LIMIT) from error
        raise ReadError(Code.MALFORMED) from error
    except BaseException as error:
        # A Rust panic is no Exception, and its class cannot be imported.
        if type(error).__name__ == "PanicException":
            raise ReadError(Code.MALFORMED) from error
        raise
