"""Makes the sorted dictionary and the postings from a stream of terms."""

from typing import NamedTuple

import numpy as np

from desktop_search.analysis.folding import key_prefix, written
from desktop_search.loops.invert import PostingLists, invert
from desktop_search.loops.keys import copy_ranges, eight_bytes
from desktop_search.loops.layout import TAG_BASE, Field


class Keys(NamedTuple):
    """A list of dictionary keys in one array. Key `i` is `data[starts[i]:starts[i + 1]]`."""

    data: np.ndarray
    starts: np.ndarray

    @classmethod
    def from_lines(cls, lines: bytes | np.ndarray) -> "Keys":
        data = np.frombuffer(lines, np.uint8)
        return cls(data, starts_from_ends(np.flatnonzero(data == 10) + 1, "u4"))

    @property
    def tags(self) -> np.ndarray:
        tags: np.ndarray = self.data[self.starts[1:] - 2]
        return tags

    @property
    def is_placed(self) -> np.ndarray:
        """Which terms keep their positions. The fields that only repeat the text need none."""
        return self.tags < TAG_BASE + 16 * Field.HEADING

    def take(self, chosen: np.ndarray) -> "Keys":
        starts, ends = self.starts[chosen].astype(np.uint64), self.starts[chosen + 1].astype(np.uint64)
        data = copy_ranges(self.data.data, starts.data, ends.data)
        return Keys(data, starts_from_ends(np.cumsum(ends - starts), "u4"))

    def sort(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The order that sorts the chosen keys, and in that order, whether each differs from the last."""
        chosen = chosen.astype(np.uint32)
        order = np.arange(len(chosen))
        differs = np.zeros(len(chosen), bool)
        tied, skipped = order.copy(), 0
        while len(tied):  # each round sorts the keys that are still tied by their next few bytes
            members = chosen[order[tied]]
            values = eight_bytes(self.data.data, self.starts.data, members.data, skipped)
            if skipped:
                values = np.cumsum(differs[tied], dtype=np.uint64) << np.uint64(40) | values >> np.uint64(24)
            skipped += 5 if skipped else 8
            by_value = np.argsort(values)
            order[tied], values, members = order[tied[by_value]], values[by_value], members[by_value]
            starts_group = np.concatenate(([True], values[1:] != values[:-1], [True]))
            differs[tied] = starts_group[:-1]
            goes_on = self.starts[members + 1] - self.starts[members] > skipped
            tied = tied[goes_on & ~(starts_group[:-1] & starts_group[1:])]
        return order, differs


def starts_from_ends(ends: np.ndarray | list[int], dtype: str) -> np.ndarray:
    starts = np.zeros(len(ends) + 1, dtype)
    starts[1:] = ends
    return starts


def joined(items: list[bytes]) -> tuple[np.ndarray, np.ndarray]:
    """The items end to end, and their starts."""
    ends = np.cumsum(list(map(len, items)))
    return np.frombuffer(b"".join(items), np.uint8), starts_from_ends(ends, "u4")


def fold_keys(lines: bytes) -> tuple[Keys, np.ndarray]:
    """Finishes the folding that the intern loop does for ASCII. Returns keys, and the one for each line."""
    raw = Keys.from_lines(lines)
    chosen = np.arange(len(raw.starts) - 1)
    needs_folding = np.zeros(len(chosen), bool)
    is_odd = (raw.data >= 0x80) | (raw.data == ord("%"))
    is_odd[raw.starts[1:] - 2] = False  # a tag may look like a percent sign
    needs_folding[np.searchsorted(raw.starts, np.flatnonzero(is_odd), "right") - 1] = True
    needs_folding |= (raw.data[raw.starts[:-1]] == ord("0")) & (raw.data[raw.starts[:-1] + 1] != ord("x"))
    unfolded = np.flatnonzero(needs_folding)
    ranges = zip(raw.starts[unfolded].tolist(), raw.starts[unfolded + 1].tolist(), strict=True)
    folded = [key_prefix(written(lines[start : end - 4])) + lines[end - 2 : end] for start, end in ranges]
    chosen[unfolded] = len(chosen) + np.arange(len(unfolded))
    return Keys.from_lines(lines + b"".join(folded)), chosen


def invert_stream(
    keys: Keys, chosen: np.ndarray, stream: np.ndarray, runs: np.ndarray, with_positions: bool = True
) -> tuple[Keys, PostingLists]:
    """`stream` numbers its terms like `chosen`, whose keys may repeat. It is overwritten."""
    order, differs = keys.sort(chosen)
    renumbering = np.empty(len(chosen), np.uint32)
    renumbering[order] = np.cumsum(differs) - 1
    terms = keys.take(chosen[order[differs]])
    return terms, invert(stream.data, renumbering, terms.tags & 15, terms.is_placed & with_positions, runs)
