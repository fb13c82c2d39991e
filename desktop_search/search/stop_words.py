"""Which of a query's words are too common to be required."""

import re

from desktop_search.analysis.languages import stop_word_masks
from desktop_search.query.tree import Node, Word

_BARE = re.compile(r"\W*(\w+)(?:['’](?:s|t|d|m|re|ve|ll))?[^\w+#*]*")


def stop_languages(clauses: list[Node], common: int, present: int) -> int:
    """The language that the query seems to be in: die, war and hat are stop words only in a German one.

    `common` are the languages of many files, and `present` those of any.
    """
    masks = [mask & present for node in clauses if (mask := _languages_of(node, clauses))]
    votes: dict[int, float] = {}
    for mask in masks:
        while mask:
            language = mask & -mask
            mask ^= language
            # A lone stop word speaks for a common language only, and English breaks a tie.
            votes[language] = votes.get(language, 0.6 * bool(language & common) + 0.1 * (language == 1)) + 1
    best = max(votes, key=votes.__getitem__, default=0)
    return (
        best
        if best
        and (votes[best] >= 2 or (votes[best] > 1.5 and (best == 1 or not common & 1 or len(clauses) > 2)))
        else 0
    )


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
