# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Cuts UTF-8 text into tokens. Files, names and queries all go through this one scanner.

Every word, and every part of a word such as parseHttp2, takes the next position. The whole of such a
word, and of a compound such as e-mail, max_count, Ph.D or 1,234, follows its parts as one wider token.
Where a compound has links of several kinds, so does each stretch with links of one kind.
"""

from collections.abc import Callable

import cython
import numpy as np

from desktop_search.loops import layout
from desktop_search.loops.layout import Character

if not cython.compiled:
    from desktop_search.loops.layout import (
        MAX_TERM_WORDS,
        MAX_TOKEN_BYTES,
        TOKEN_LENGTH_SHIFT,
        TOKEN_START_SHIFT,
    )
    from desktop_search.loops.views import Bytes, U8s, U32s, U64s, flag, i64, u64

GAP = cython.declare(i64, Character.GAP)
STOP = cython.declare(i64, Character.STOP)
SINGLE = cython.declare(i64, Character.SINGLE)
MARK = cython.declare(i64, Character.MARK)
DIGIT = cython.declare(i64, Character.DIGIT)
LOWER = cython.declare(i64, Character.LOWER)
UPPER = cython.declare(i64, Character.UPPER)
HYPHEN = cython.declare(i64, Character.HYPHEN)
APOSTROPHE = cython.declare(i64, Character.APOSTROPHE)
THOUSANDS = cython.declare(i64, Character.THOUSANDS)
DOT = cython.declare(i64, Character.DOT)
CONNECTOR = cython.declare(i64, Character.CONNECTOR)
SLASH = cython.declare(i64, Character.SLASH)
LINE_END_HYPHEN = cython.declare(i64, 2)
LONGEST_JOIN = cython.declare(i64, 64)
LONGEST_NAME = cython.declare(i64, layout.LONGEST_NAME)
PERCENT = cython.declare(i64, 0x25)


@cython.cfunc
@cython.exceptval(check=False)
def _byte_length(lead: i64) -> i64:
    return 1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0)


@cython.cfunc
@cython.exceptval(check=False)
def _hexadecimal_digit(byte: i64) -> i64:
    """Negative for any other character."""
    if 0x30 <= byte <= 0x39:
        return byte - 0x30
    return (byte | 0x20) - 0x57 if 0x61 <= byte | 0x20 <= 0x66 else -256


@cython.cfunc
@cython.exceptval(check=False)
def _is_code(text: Bytes, start: i64, end: i64, runs: i64) -> flag:
    """A hash, a hexadecimal literal or a long jumble: its letters and digits are not parts."""
    at: i64
    if end - start > LONGEST_JOIN and runs > 15:
        return True
    if text[start] == 0x30 and text[start + 1] | 0x20 == 0x78 and end - start > 2:
        start += 2
    elif runs < 4 or end - start < 7:
        return False
    for at in range(start, end):
        if not (0x30 <= text[at] <= 0x39 or 0x61 <= text[at] | 0x20 <= 0x66):
            return False
    return True


@cython.final
@cython.cclass
class Scanner:
    """Scans one text at a time into a buffer that the next scan overwrites."""

    _classify: object
    _classes: U8s
    _text: Bytes  # kept here because a view is a large thing to pass
    _run_starts: U32s
    _run_kinds: U8s
    _tokens: U64s
    _buffer: object
    _count: i64
    _words: i64
    _lines: i64
    _escape: i64
    _next: i64  # where the character that was last read ends

    def __init__(self, classify: Callable[[str], int], reads_escapes: bool = True) -> None:
        """With `reads_escapes`, %C3%A9 is one letter and %20 is a gap."""
        self._classify = classify
        self._escape = PERCENT if reads_escapes else -1
        # Filled in as characters are met: classifying all of Unicode would take a third of a second.
        self._classes = np.zeros(0x110000, np.uint8).data
        for point in range(128):
            self._classes[point] = classify(chr(point))
        self._reserve(1 << 15)

    def scan(self, text: Bytes, max_words: i64 = 1 << 30) -> tuple[memoryview, int, int]:
        """The tokens, up to about `max_words`, their number of positions, and the newlines that were met."""
        if len(text) + 2 > len(self._run_starts):
            self._reserve(len(text) + 2)
        self._text = text
        size: i64 = min(len(text), 8 * max_words + 64)  # a snippet needs only the start of its block
        while not self._emit_runs(text, self._find_runs(text, size), max_words) and size < len(text):
            size = min(len(text), 2 * size)
        return self._buffer[: self._count], self._words, self._lines  # type: ignore[index]

    def word_bounds(self, first: i64, last: i64) -> list[int]:
        """Start and end bytes, in turn, of the last scan's words from position `first` up to `last`."""
        bounds = []
        position: i64 = 0
        index: i64
        for index in range(self._count):
            token: u64 = self._tokens[index]
            if token & MAX_TERM_WORDS == 1:
                if position >= last:
                    break
                if position >= first:
                    bounds.append(token >> TOKEN_START_SHIFT)
                    bounds.append(
                        (token >> TOKEN_START_SHIFT) + (token >> TOKEN_LENGTH_SHIFT & MAX_TOKEN_BYTES)
                    )
                position += 1
        return bounds

    def _reserve(self, size: i64) -> None:
        self._run_starts = np.empty(size, np.uint32).data
        self._run_kinds = np.empty(size, np.uint8).data
        self._tokens = self._buffer = np.empty(2 * size, np.uint64).data

    @cython.cfunc
    @cython.exceptval(-1)
    def _class_at(self, at: i64) -> i64:
        point: i64 = self._text[at]
        index: i64
        if point >= 0x80:
            length: i64 = _byte_length(point)
            point &= 0x7F >> length
            for index in range(at + 1, at + length):
                point = point << 6 | self._text[index] & 63
        return self._class_of(point)

    @cython.cfunc
    @cython.exceptval(-1)
    def _class_of(self, point: i64) -> i64:
        if self._classes[point] == 0:
            self._classes[point] = self._classify(chr(point))  # type: ignore[operator]
        return self._classes[point]

    @cython.cfunc
    @cython.exceptval(check=False)
    def _escaped_byte(self, at: i64) -> i64:
        """Negative where there is no escape."""
        if at + 2 >= len(self._text) or self._text[at] != self._escape:
            return -1
        return _hexadecimal_digit(self._text[at + 1]) * 16 + _hexadecimal_digit(self._text[at + 2])

    @cython.cfunc
    @cython.exceptval(-1)
    def _read(self, at: i64) -> i64:
        """The class of a character that may be percent-encoded. Sets `_next`."""
        self._next = at + _byte_length(self._text[at])
        point: i64 = self._escaped_byte(at)
        index: i64
        if 0x20 <= point < 0x7F and self._classes[point] & 7 <= STOP and at + 3 < len(self._text):
            # An address goes on after an escape, which n%24 and %3d do not.
            if self._text[at + 3] in (0x25, 0x28, 0x2D) or self._class_at(at + 3) & 7 > STOP:
                self._next = at + 3
            return GAP
        if not 0xC2 <= point <= 0xF4:
            return self._class_at(at)
        length: i64 = _byte_length(point)
        point &= 0x7F >> length
        for index in range(1, length):
            byte: i64 = self._escaped_byte(at + 3 * index)
            if not 0x80 <= byte < 0xC0:
                return GAP
            point = point << 6 | byte & 63
        if point > 0x10FFFF or (length > 2 and point < 1 << 5 * length - 4):  # no character is encoded so
            return GAP
        self._next = at + 3 * length
        return self._class_of(point)

    @cython.cfunc
    @cython.exceptval(-1)
    def _find_runs(self, text: Bytes, size: i64) -> i64:
        """Notes where the kind of character changes. ASCII takes no branch but at a percent sign."""
        classes: U8s = self._classes
        starts: U32s = self._run_starts
        kinds: U8s = self._run_kinds
        count: i64 = 0
        lines: i64 = 0
        previous: i64 = 0
        after_newline: i64 = 0
        escape: i64 = self._escape
        at: i64 = 0
        kind: i64
        while at < size:
            byte: i64 = text[at]
            starts[count] = at
            if byte < 0x80 and byte != escape:
                newline: i64 = byte == 10
                kind = (classes[byte] & 7) + (newline & after_newline)  # a blank line is a STOP
                kinds[count] = kind
                count += kind != previous
                lines += newline
                after_newline = newline
                at += 1
            else:
                kind = self._read(at) & 7
                if kind == MARK:
                    kind = previous if previous else GAP
                    count += previous == 0
                else:
                    count += kind != previous or kind == SINGLE
                kinds[count - 1] = kind
                after_newline = 0
                at = self._next
            previous = kind
        starts[count] = at
        kinds[count] = GAP
        self._lines = lines
        return count

    @cython.cfunc
    @cython.exceptval(check=False)
    def _emit(self, start: i64, end: i64, width: i64) -> i64:
        self._tokens[self._count] = (
            start << TOKEN_START_SHIFT | min(end - start, MAX_TOKEN_BYTES) << TOKEN_LENGTH_SHIFT | width
        )
        self._count += 1
        self._words += width == 1
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def _emit_joined(self, start: i64, end: i64, first_word: i64) -> i64:
        width: i64 = self._words - first_word
        at: i64
        if 1 < width <= MAX_TERM_WORDS and end - start <= LONGEST_JOIN:
            underscores: i64 = 0
            for at in range(start, end if end - start > LONGEST_NAME else start):
                underscores += self._text[at] == 0x5F
            if underscores == 0 or end - start - underscores <= LONGEST_NAME:
                self._emit(start, end, width)
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def _emit_runs(self, text: Bytes, runs: i64, max_words: i64) -> i64:
        """Returns whether it had its fill of words before the runs ended."""
        starts: U32s = self._run_starts
        kinds: U8s = self._run_kinds
        self._count = self._words = 0
        sentence_word: i64 = -1
        # The word before this one, the compound that it ends, and the stretch of that with one kind of link.
        last_start: i64 = 0
        last_end: i64 = 0
        last_word: i64 = 0
        compound_start: i64 = 0
        compound_word: i64 = 0
        stretch_start: i64 = 0
        stretch_word: i64 = 0
        last_link: i64 = 0
        run: i64 = 0
        while run < runs and self._words < max_words:
            kind: i64 = kinds[run]
            start: i64 = starts[run]
            run += 1
            if kind == GAP:
                continue
            end: i64 = starts[run]
            if kind == STOP:
                ends_sentence: flag = end == len(text) or text[end] <= 32 or not 32 < text[start] < 128
                if ends_sentence and self._words != sentence_word:
                    self._emit(start, start, 0)
                    sentence_word = self._words
                continue
            first_run: i64 = run - 1
            if kind != SINGLE:
                while kinds[run] >= DIGIT:
                    run += 1
                end = starts[run]
            link: i64 = 0
            after_last: i64 = text[last_end]
            # Nearly every word ends at a plain gap, which rules out a link at once.
            may_link: flag = after_last >= 0x80 or self._classes[after_last] >= HYPHEN
            if last_end > 0 and kind != SINGLE and (may_link or text[last_end - 1] == 0xAD):
                link = self._link(last_start, last_end, start, end)
            if link != last_link:
                if last_link:
                    self._emit_joined(stretch_start, last_end, stretch_word)
                    if link == 0 and compound_start != stretch_start:
                        self._emit_joined(compound_start, last_end, compound_word)
                else:
                    compound_start = last_start
                    compound_word = last_word
                stretch_start = last_start
                stretch_word = last_word
                last_link = link
            word: i64 = self._words
            if run - first_run > 1:
                self._emit_parts(first_run, run)
            else:
                if end - start == 1 and kind >= LOWER:
                    end += self._suffix_length(end)
                self._emit(start, end, 1)
            last_start = start
            last_end = 0 if kind == SINGLE else end
            last_word = word
        if last_link:
            self._emit_joined(stretch_start, last_end, stretch_word)
            if compound_start != stretch_start:
                self._emit_joined(compound_start, last_end, compound_word)
        return run < runs

    @cython.cfunc
    @cython.exceptval(-1)
    def _suffix_length(self, end: i64) -> i64:
        """C++ and C# are not C."""
        length: i64 = 0
        if end < len(self._text) and self._text[end] == 0x23:
            length = 1
        elif end + 1 < len(self._text) and self._text[end] == 0x2B and self._text[end + 1] == 0x2B:
            length = 2
        if length and end + length < len(self._text) and self._class_at(end + length) & 7 >= LOWER:
            return 0
        return length

    @cython.cfunc
    @cython.exceptval(-1)
    def _link(self, last_start: i64, last_end: i64, start: i64, end: i64) -> i64:
        """The kind of link that makes two words one compound, or 0."""
        if last_end == start:
            return 0
        mark: i64 = HYPHEN
        after: i64 = last_end
        if (
            last_end < 2 or self._text[last_end] != 10 or self._text[last_end - 2] != 0xC2
        ):  # else a soft hyphen
            mark = self._class_at(last_end)
            after += _byte_length(self._text[last_end])
        if mark < HYPHEN:
            return 0
        if 0x30 <= self._text[last_end - 1] <= 0x39 and 0x30 <= self._text[start] <= 0x39:
            is_group: flag = after == start and mark != HYPHEN and mark != SLASH and end - start == 3
            return (
                mark
                if is_group and self._text[end - 1] <= 0x39 and self._leads_group(last_start, last_end)
                else 0
            )
        while mark == CONNECTOR and after < start and self._text[after] == 0x5F:
            after += 1
        if after == start:
            if mark in (DOT, SLASH) and not self._is_abbreviation(last_start, last_end, start, end):
                return 0
            return 0 if mark == THOUSANDS else mark
        newlines: i64 = 0
        while after < start and self._text[after] <= 32:
            newlines += self._text[after] == 10 or self._text[after] == 12
            after += 1
        return LINE_END_HYPHEN if mark == HYPHEN and after == start and newlines else 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def _leads_group(self, start: i64, end: i64) -> flag:
        """Whether the mark after these digits may part thousands. In 0.125 and 1,234.567 it is decimal."""
        if end - start > 3 or self._text[start] > 0x39:
            return False
        if self._text[end] not in (0x2C, 0x2E):
            return True
        if start >= 2 and self._text[start - 1] in (0x2C, 0x2E) and 0x30 <= self._text[start - 2] <= 0x39:
            return self._text[start - 1] == self._text[end]
        return end - start > 1 or self._text[start] != 0x30

    @cython.cfunc
    @cython.exceptval(-1)
    def _is_abbreviation(self, last_start: i64, last_end: i64, start: i64, end: i64) -> i64:
        """Ph.D, node.js, km/h and TCP/IP are. Joining them all would index every member and every path."""
        letter: i64 = _byte_length(self._text[start])
        if last_end - last_start > 4 * _byte_length(self._text[last_start]) or end - start > 4 * letter:
            return False
        return end - start <= 2 * letter or self._class_at(last_start) == UPPER

    @cython.cfunc
    @cython.exceptval(-1)
    def _last_letter(self, start: i64, end: i64) -> i64:
        last: i64 = start
        while start < end:
            if self._read(start) != MARK:
                last = start
            start = self._next
        return last

    @cython.cfunc
    @cython.exceptval(-1)
    def _emit_parts(self, first_run: i64, end_run: i64) -> i64:
        """The letters between numbers are joined too, and so is a small initial: iPhone13, iPadAir."""
        start: i64 = self._run_starts[first_run]
        end: i64 = self._run_starts[end_run]
        first_word: i64 = self._words
        part: i64 = start
        letters: i64 = start
        letters_word: i64 = first_word
        has_initial: flag = (
            self._run_kinds[first_run] == LOWER and self._run_starts[first_run + 1] == start + 1
        )
        run: i64
        if not _is_code(self._text, start, end, end_run - first_run):
            for run in range(first_run + 1, end_run):
                cut: i64 = self._run_starts[run]
                before: i64 = self._run_starts[run - 1]
                if self._run_kinds[run] == LOWER and self._run_kinds[run - 1] == UPPER:
                    if self._text[cut] == 0x73 and self._run_starts[run + 1] == cut + 1:
                        continue  # URLs is a plural
                    # In HTTPResponse, the last capital starts the next part.
                    cut = before if cut == before + 1 else self._last_letter(before, cut)
                if cut > part:
                    self._emit(part, cut, 1)
                    part = cut
                    if self._run_kinds[run - 1] == DIGIT:
                        letters = cut
                        letters_word = self._words
                    elif self._run_kinds[run] == DIGIT or (has_initial and self._words == first_word + 2):
                        self._emit_joined(letters, cut, letters_word)
        self._emit(part, end, 1)
        if letters > start:
            self._emit_joined(letters, end, letters_word)
        self._emit_joined(start, end, first_word)
        return 0
