"""Which of a query's words are too common to be required."""

import re
from collections import Counter

from desktop_search.analysis.languages import stop_word_masks
from desktop_search.query.tree import Node, Word

_BARE = re.compile(r"\W*(\w+)(?:['’](?:s|t|d|m|re|ve|ll))?[^\w+#*]*")


def stop_languages(clauses: list[Node], own: int) -> int:
    """The languages that the query seems to be in: die, war and hat are stop words only in a German one.

    The query alone decides, and the user's `own` languages break a tie.
    """
    votes: Counter[int] = Counter()
    is_lone_word_enough = len(clauses) > 2
    for node in clauses:
        mask = _languages_of(node, clauses)
        is_lone_word_enough |= bool(mask) and isinstance(node, Word) and not node.text.isascii()
        votes.update(1 << bit for bit in range(mask.bit_length()) if mask >> bit & 1)
    most = max(votes.values(), default=0)
    best = sum(language for language, count in votes.items() if count == most)
    return best & own or (best if most > 1 or is_lone_word_enough else 0)


def is_stop_word(node: Node, clauses: list[Node], languages: int) -> bool:
    return bool(languages and _languages_of(node, clauses) & languages)


def _languages_of(node: Node, clauses: list[Node]) -> int:
    if not isinstance(node, Word) or node.scope is not None or not (bare := _BARE.fullmatch(node.text)):
        return 0
    mask = stop_word_masks().get(bare[1].casefold(), 0)
    # Capitals among small letters make a name of it: the US budget, vitamin A.
    if mask and bare[1].isupper() and bare[1] != "I" and (len(bare[1]) > 1 or node is not clauses[0]):
        return 0 if any(isinstance(other, Word) and not other.text.isupper() for other in clauses) else mask
    return mask
