"""The words that characterise some documents: for RM3, and for "more like this"."""

import math
from collections import Counter, defaultdict
from itertools import islice

from desktop_search.analysis.languages import stop_word_masks
from desktop_search.analysis.tokens import tokenize
from desktop_search.loops.scan import Scanner
from desktop_search.search.expansion import PLAIN_FIELDS, Expander
from desktop_search.search.plan import ScoredWord
from desktop_search.store.text import TextReader

_SAMPLED_BLOCKS = 3
_LOOKED_UP = 120


def telling_words(
    expander: Expander, text: TextReader, scanner: Scanner, documents: list[tuple[int, float]], count: int
) -> list[ScoredWord]:
    """`documents` come with weights. A word's weight is its weighted share of their text."""
    shares: defaultdict[str, float] = defaultdict(float)
    for document, weight in documents:
        blocks = list(text.blocks(document))
        sample = islice(blocks, 0, None, math.ceil(len(blocks) / _SAMPLED_BLOCKS) or 1)
        words = [
            token.spelling
            for block in sample
            for token in tokenize(scanner, text.read(block))
            if token.width == 1
        ]
        for word, times in Counter(words).items():
            if (
                not stop_word_masks().get(word, 0) & expander.common_languages
                and not word.isdigit()
                and len(word.encode()) > 2
            ):
                shares[word] += weight * times / len(words)
    total = expander.reader.snapshot.document_count
    candidates, seen = [], set()
    for word, share in sorted(shares.items(), key=lambda entry: -entry[1])[:_LOOKED_UP]:
        term = expander.term(expander.any_form(word, {}), PLAIN_FIELDS)
        identity = frozenset(term.selection[1::3].tolist())  # the forms of one word select the same lists
        if len(term.cells) > 1 and identity not in seen:
            seen.add(identity)
            candidates.append((share * math.log(1 + total / len(term.cells)), ScoredWord(term, share)))
    return [scored for _, scored in sorted(candidates, key=lambda entry: -entry[0])[:count]]
