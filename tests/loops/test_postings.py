import random
import re
from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from desktop_search.bm25.corpus import key_of
from desktop_search.loops.positions import follow, near
from desktop_search.loops.score import Scoreboard
from desktop_search.segments.packing import term_sections
from desktop_search.segments.segment import Segment
from desktop_search.segments.terms import Keys, invert_stream
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.terms import Rule, TermReader

WORDS = st.text("abéя北", min_size=1, max_size=6)


def keys_of(words):
    return Keys.from_lines(b"".join(map(key_of, words)))


def reader_of(keys, chosen, stream, runs, rows):
    sections = term_sections(*invert_stream(keys, chosen, stream, runs), rows)
    sections |= {"length": np.ones(rows, np.uint32), "stems": np.empty(0, np.uint64)}
    return TermReader(Snapshot.of_segment(Segment.in_memory(sections)))


def dictionary_of(words):
    numbers = np.arange(len(words), dtype=np.uint32)
    run = np.array([0, 0, len(words)], np.uint32)
    return reader_of(keys_of(words), numbers, numbers.copy(), run, 1).dictionaries[0]


@given(
    st.sets(st.text("ab", max_size=6).map(lambda word: word * len(word)), max_size=70),
    st.text("ab", max_size=5),
)
def test_the_dictionary_gives_back_its_keys_and_finds_prefixes(words, prefix):
    dictionary, keys = dictionary_of(words), sorted(map(key_of, words))
    first, last = dictionary.terms_starting(prefix.encode())

    assert first == sum(key < prefix.encode() for key in keys)
    assert dictionary.entries(first, last, 0)[0].tobytes() == b"".join(
        key for key in keys if key.startswith(prefix.encode())
    )


@given(st.lists(st.text("ab\0\n", max_size=25), max_size=40))
def test_keys_sort_like_bytes(words):
    order, differs = keys_of(words).sort(np.arange(len(words)))

    assert [key_of(words[index]) for index in order[differs]] == sorted(set(map(key_of, words)))


@settings(max_examples=15)
@given(
    st.integers(0, 1000),
    st.sampled_from([1, 127, 128, 129, 400]),
    st.sampled_from([0, 200, 1 << 14, 1 << 21, 1 << 27]),
)
def test_postings_come_back_as_they_went_in(seed, rows, first_position):
    chance, words = random.Random(seed), ["a", "b", "c"]
    documents = [
        chance.choices(range(3), [30, 5, 1], k=chance.choice([0, 1, 3, 3, 3, 300 * (row % 50 == 0)]))
        for row in range(rows)
    ]
    documents[0].append(0)
    ends = np.cumsum(list(map(len, documents)))
    runs = np.array([(row, first_position, end) for row, end in enumerate(ends)], np.uint32).reshape(-1)
    stream = np.array([term for document in documents for term in document], np.uint32)
    used = np.unique(stream)
    reader = reader_of(keys_of(words), used, used.searchsorted(stream).astype(np.uint32), runs, rows)

    for term, word in enumerate(words):
        selection = reader.select([Rule(key_of(word))], 1)
        tallied = {cell >> 40: cell & (1 << 30) - 1 for cell in reader.tally(selection).tolist()}
        assert tallied == Counter(
            row for row, document in enumerate(documents) for other in document if other == term
        )
        wanted = sorted(chance.sample(range(rows), chance.randint(0, rows)) if term else range(rows))
        assert reader.spans(selection, np.array(wanted, np.uint32)).tolist() == [
            row << 40 | first_position + place << 12 | 1
            for row in wanted
            for place, other in enumerate(documents[row])
            if other == term
        ]


@given(st.sets(WORDS, max_size=20), st.text("abéя*?", min_size=1, max_size=5))
def test_wildcards_match_like_a_regular_expression(words, pattern):
    words, pattern = sorted(words), re.sub(r"\*+", "*", pattern)
    matched = dictionary_of(words).matching(0, len(words), pattern.encode())

    expression = pattern.replace("?", ".").replace("*", ".*")
    assert [words[term] for term in matched] == [word for word in words if re.fullmatch(expression, word)]


@given(st.sets(WORDS, max_size=20), WORDS, st.integers(1, 2))
def test_the_spelling_filter_loses_no_candidate(words, word, edits):
    kept = map(bytes.decode, dictionary_of(words).alike(0, len(words), word.encode(), edits))

    assert {other for other in words if OSA.distance(word, other) <= edits} <= set(kept) <= words


SPANS = st.sets(st.tuples(st.integers(0, 1), st.integers(0, 9), st.integers(1, 3)), max_size=15)


def packed(spans):
    return np.array(
        sorted(document << 40 | start << 12 | width for document, start, width in spans), np.uint64
    )


@given(SPANS, SPANS)
def test_follow_joins_touching_spans(left, right):
    expected = {
        (a, start, width + more)
        for a, start, width in left
        for b, at, more in right
        if (a, start + width) == (b, at)
    }

    assert set(follow(packed(left).data, packed(right).data).tolist()) == set(packed(expected).tolist())


@settings(max_examples=15)
@given(st.integers(0, 1000), st.sampled_from([300, 20_000]), st.sampled_from([3, 4000]))
def test_follow_loses_nothing_among_more_spans_than_it_marks_at_once(seed, length, widest):
    chance = random.Random(seed)
    left = {(chance.randrange(3), chance.randrange(length), chance.randint(1, widest)) for _ in range(200)}
    places = {(chance.randrange(3), chance.randrange(length)) for _ in range(400)}
    places |= {(document, start + width) for document, start, width in sorted(left)[::3]}
    expected = {(a, start, width + 1) for a, start, width in left if (a, start + width) in places}

    joined = follow(packed(left).data, packed({(*place, 1) for place in places}).data)
    assert joined.tolist() == packed(expected).tolist()


@given(st.lists(st.integers(0, 3), max_size=20), st.integers(0, 4), st.integers(1, 2))
def test_near_finds_words_within_the_slack(text, slack, repeats):
    events = np.array([place << 12 | word << 6 | 1 for place, word in enumerate(text) if word < 3], np.uint64)

    windows = [text[start : start + 2 + repeats + slack] for start in range(len(text))]
    expected = any({1, 2} <= set(window) and window.count(0) >= repeats for window in windows)
    assert near(events.data, np.array([repeats, 1, 1], np.uint32).data, slack).any() == expected


@given(st.lists(st.integers(1, 4), max_size=30), st.integers(0, 35))
def test_the_scoreboard_sorts_by_score_then_tie_order(counts, limit):
    board = Scoreboard(np.ones(len(counts)).data, np.arange(len(counts), dtype=np.uint64)[::-1].copy().data)
    cells = np.array([row << 40 | count for row, count in enumerate(counts)], np.uint64)
    board.add(cells.data, b"", 1.0, (1, 0, 0, 0, 0, 1), np.array([1.0, 0.0]).data)

    expected = sorted(range(len(counts)), key=lambda row: (-counts[row], -row))[:limit]
    assert board.best(limit) == (expected, [counts[row] for row in expected])
