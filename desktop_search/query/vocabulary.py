"""The plain words for kinds and dates. Another language is another `Vocabulary`."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple


class Vocabulary(NamedTuple):
    """One language's words for kinds and dates.

    Each key lists its spellings in small letters, with commas between them.
    """

    filters: Mapping[str, str]
    """Phrases, and the filter that each stands for."""
    months: Mapping[str, tuple[int, int]]
    """Names of months and seasons, with the first month and the number of months."""
    units: Mapping[str, str]
    """The words for "week", "month" and "year"."""
    offsets: Mapping[str, int]
    """How many periods back a word points."""


ENGLISH = Vocabulary(
    filters=MappingProxyType(
        {
            "photo, photos, photograph, photographs": "type:image",
            "picture, pictures, pic, pics, image, images": "type:image",
            "pdf, pdfs": "type:pdf",
            "spreadsheet, spreadsheets, workbook, workbooks": "type:spreadsheet",
            "excel, excel file, excel sheet": "type:spreadsheet",
            "presentation, presentations, slides, slideshow, slide deck, powerpoint": "type:presentation",
            "email, emails, e-mail, e-mails, mail": "type:email",
            "attachment, attachments": "has:attachment",
            "song, songs, music, audio, recording, recordings": "type:audio",
            "video, videos, movie, movies": "type:video",
            "ebook, ebooks, e-book, e-books": "type:book",
            "web page, web pages, webpage, webpages": "type:web",
            "zip file, zip files": "type:archive",
            "folder, folders": "type:folder",
            "word document, word documents, word doc, word docs, word file, word files": "ext:doc,docx",
            "python script, python scripts, python file, python files": "ext:py",
            "shell script, shell scripts": "ext:sh,bash,zsh",
            "markdown": "ext:md,markdown",
            "today": "date:today",
            "yesterday": "date:yesterday",
        }
    ),
    months=MappingProxyType(
        {
            "january, jan": (1, 1), "february, feb": (2, 1), "march, mar": (3, 1), "april, apr": (4, 1),
            "may": (5, 1), "june, jun": (6, 1), "july, jul": (7, 1), "august, aug": (8, 1),
            "september, sept, sep": (9, 1), "october, oct": (10, 1), "november, nov": (11, 1),
            "december, dec": (12, 1),
            "spring": (3, 3), "summer": (6, 3), "autumn, fall": (9, 3), "winter": (12, 3),
        }
    ),
    units=MappingProxyType({"week": "week", "month": "month", "year": "year"}),
    offsets=MappingProxyType({"this": 0, "last": 1}),
)  # fmt: skip

_OTHER_MONTHS = (
    "januar februar märz april mai juni juli august september oktober november dezember",
    "jän feb mrz apr mai jun jul aug sep okt nov dez",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "janv févr mars avr mai juin juil août sept oct nov déc",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
)
MONTH_NUMBERS: Mapping[str, int] = MappingProxyType(
    {name: month for names in _OTHER_MONTHS for month, name in enumerate(names.split(), 1)}
    | {
        name: month
        for names, (month, count) in ENGLISH.months.items()
        for name in names.split(", ")
        if count == 1
    }
)
"""The names in a whole date. Between a day and a year they are no other word, so every language's count."""
DATE_FILLERS = ("st", "nd", "rd", "th", "of", "er", "de", "年", "月", "년", "월")
"""What may follow the first or the second part of a date."""
