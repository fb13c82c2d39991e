"""The user's synonym list: on each line, words or phrases that mean the same, with commas between them."""

import re

from desktop_search.analysis.folding import plain, written
from desktop_search.analysis.tokens import encode, new_scanner, unbroken_words
from desktop_search.loops.scan import Scanner

TEMPLATE = """\
# Words that mean the same, one group on each line, with commas between them.
# A search for any of them finds the others too. For example:
#
# invoice, bill
# nyc, new york
"""


def synonym_key(scanner: Scanner, text: str) -> str:
    return " ".join(plain(written(encode(word))) for word in unbroken_words(scanner, text))


def parse_synonyms(text: str) -> dict[str, list[str]]:
    """From each entry's `synonym_key` to the other entries of its groups."""
    synonyms: dict[str, list[str]] = {}
    scanner = new_scanner()
    for line in text.splitlines():
        if not line.lstrip().startswith("#"):
            group = {
                key: entry.strip()
                for entry in re.split(r"[,;\t，、=]", line)
                if (key := synonym_key(scanner, entry))
            }
            for key in group:
                synonyms.setdefault(key, []).extend(entry for other, entry in group.items() if other != key)
    return synonyms
