"""The titles, keywords and dates that files state about themselves. Dates are in seconds since the epoch."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime

_STAND_IN_TITLE = re.compile(
    r"untitled.*|microsoft \w+ - .*|(?:powerpoint )?(?:document|presentation|slide) ?\d*"
    r"|.*\.(?:docx?|dvi|indd|jpg|pdf|ps|qxd|rtf|tex|tmp)",
    re.IGNORECASE,
)
_KEYWORD_SEPARATOR = re.compile("[,;，；、،]")


def real_title(title: str) -> str:
    """The title, unless it is what a program puts down when the author gives none."""
    return "" if _STAND_IN_TITLE.fullmatch(title) else title


def split_keywords(*lists: str) -> list[str]:
    keywords = (keyword.strip() for text in lists for keyword in _KEYWORD_SEPARATOR.split(text))
    return list(filter(None, keywords))


def timestamp_of(moment: datetime) -> float | None:
    """A time with no zone is taken as UTC. None for the zero dates that programs write in place of none."""
    seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    return seconds if seconds > 0 else None


def parse_local_date(text: str) -> float | None:
    """Parses a date that a person or a camera noted. A time with no zone is taken as this computer's."""
    for stated in (text.strip(), text.strip()[:10]):  # The day is worth having if the time is malformed.
        with suppress(ValueError, OverflowError, OSError):
            moment = datetime.fromisoformat(stated)
            is_clock_unset = moment.date() == date(1970, 1, 1)
            return None if is_clock_unset else timestamp_of(moment.astimezone())
    return None


def parse_iso_date(text: str) -> float | None:
    try:
        return timestamp_of(datetime.fromisoformat(text.strip()))
    except ValueError:
        return None
