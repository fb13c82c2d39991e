"""Which documents match. Sets of documents are masks.

Every matcher has a cheap `bound`, which needs no positions and may hold too many documents. Positions are
read only for the documents that are still possible once every bound has been applied.
"""

from collections.abc import Sequence

import numpy as np

FEW_DOCUMENTS = 32
"""Looking into so few documents is quicker than working out a bound."""


class Matcher:
    """A condition on documents."""

    is_exact = True
    """Whether `bound` is already the answer."""

    def bound(self) -> np.ndarray:
        """Not to be changed by the caller."""
        raise NotImplementedError

    def match(self, within: np.ndarray) -> np.ndarray:
        result: np.ndarray = within & self.bound()
        return result


class Mask(Matcher):
    """The documents of a mask."""

    def __init__(self, mask: np.ndarray) -> None:
        self._mask = mask

    def bound(self) -> np.ndarray:
        return self._mask


class AllOf(Matcher):
    """The documents that meet every child."""

    def __init__(self, children: Sequence[Matcher]) -> None:
        self._children = children
        self.is_exact = all(child.is_exact for child in children)

    def bound(self) -> np.ndarray:
        mask: np.ndarray = np.logical_and.reduce([child.bound() for child in self._children])
        return mask

    def match(self, within: np.ndarray) -> np.ndarray:
        for child in sorted(self._children, key=lambda child: not child.is_exact):
            if child.is_exact or np.count_nonzero(within) > FEW_DOCUMENTS:
                within = within & child.bound()
        for child in self._children:
            if not child.is_exact and within.any():
                within = child.match(within)
        return within


class AnyOf(Matcher):
    """The documents that meet some child."""

    def __init__(self, children: Sequence[Matcher]) -> None:
        self._children = children
        self.is_exact = all(child.is_exact for child in children)

    def bound(self) -> np.ndarray:
        mask = self._children[0].bound()
        for child in self._children[1:]:
            mask = mask | child.bound()
        return mask

    def match(self, within: np.ndarray) -> np.ndarray:
        if self.is_exact:
            return super().match(within)
        undecided = within
        for child in self._children:
            undecided = undecided & ~child.match(undecided)
        matched: np.ndarray = within & ~undecided
        return matched


class Without(Matcher):
    """The documents that do not meet a child."""

    def __init__(self, child: Matcher, documents: np.ndarray) -> None:
        self._child = child
        self._documents = documents
        self.is_exact = child.is_exact

    def bound(self) -> np.ndarray:
        return ~self._child.bound() if self.is_exact else self._documents

    def match(self, within: np.ndarray) -> np.ndarray:
        kept: np.ndarray = within & ~self._child.match(within)
        return kept
