"""Excel encrypts some protected workbooks with a password of its own, and opens them without asking."""

import io
from dataclasses import replace

from desktop_search.readers.limits import check_loadable
from desktop_search.readers.problems import ReadError
from desktop_search.readers.source import Source
from desktop_search.records.reasons import Code

_PASSWORD = "VelvetSweatshop"


def unlocked(source: Source) -> Source:
    """The decrypted workbook. No other password is tried."""
    import msoffcrypto  # type: ignore[import-untyped]

    check_loadable(source.size)
    plain = io.BytesIO()
    try:
        workbook = msoffcrypto.OfficeFile(source.rewound())
        # For xls files the library always verifies the password, and has no such option.
        workbook.load_key(_PASSWORD, **({"verify_password": True} if workbook.format == "ooxml" else {}))
        workbook.decrypt(plain)
    except MemoryError:
        raise
    except Exception as error:  # It raises many kinds for the schemes that it does not know.
        raise ReadError(Code.NEEDS_PASSWORD) from error
    return replace(source, stream=plain, size=plain.seek(0, io.SEEK_END))
