"""Ratings grouped by user or by movie."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from webapp.model.ratings import Index, Vector

# Unsigned, so that a compiled loop need not ask of each index whether it counts from the end.
Places = NDArray[np.uint32]


class Lists(NamedTuple):
    """Several lists end to end, such as each movie's raters and their ratings. List n starts at starts[n]."""

    starts: Places
    members: Places
    values: Vector

    @classmethod
    def of(cls, groups: Index, size: int, members: Index, values: Vector) -> "Lists":
        """Make a list for each group, keeping the order within it.

        >>> Lists.of(np.array([1, 0, 1]), 2, np.array([7, 8, 9]), np.array([0.5, 1.5, 2.5])).members.tolist()
        [8, 7, 9]
        """
        order, starts = group_order(groups, size), np.zeros(size + 1, np.uint32)
        starts[1:] = np.bincount(groups, minlength=size).cumsum()
        return cls(starts, members.astype(np.uint32)[order], values[order])

    def at(self, number: int) -> tuple[Index, Vector]:
        """Return one list's members and values."""
        part = slice(self.starts[number], self.starts[number + 1])
        return self.members[part].astype(np.intp), self.values[part]


def group_means(groups: Index, values: Vector, size: int) -> Vector:
    """Return the mean of each group, and 0 for an empty one.

    >>> group_means(np.array([0, 0, 2]), np.array([1.0, 2.0, 5.0]), 3)
    array([1.5, 0. , 5. ])
    """
    counts = np.bincount(groups, minlength=size)
    return np.bincount(groups, values, size) / np.maximum(counts, 1)


def group_order(groups: Index, size: int) -> Index:
    """Return the positions sorted by group, keeping the order within each.

    >>> group_order(np.array([1, 0, 1, 0]), 2).tolist()
    [1, 3, 0, 2]
    """
    # NumPy sorts narrow integers by counting, which is several times as fast.
    return groups.astype(np.min_scalar_type(size)).argsort(kind="stable")


def batches(groups: Index, ranks: Index, size: int) -> list[tuple[Index, Index, Index]]:
    """Take the groups that occur, so many at a time.

    Each batch has its groups, the positions that belong to them in order of rank, and which of its groups each is in.

    >>> [[part.tolist() for part in batch] for batch in batches(np.array([9, 4, 7, 4]), np.array([0, 2, 1, 0]), 2)]
    [[[4, 7], [3, 2, 1], [0, 1, 0]], [[9], [0], [0]]]
    """
    occurs = np.bincount(groups) > 0
    found, numbers = np.flatnonzero(occurs), occurs.cumsum() - 1
    batch, within = (numbers // size)[groups], (numbers % size)[groups]
    order = group_order(ranks, ranks.max(initial=0))
    order = order[group_order(batch[order], len(found))]
    parts = (order[start:end] for start, end in pairwise([0, *np.bincount(batch).cumsum().tolist()]))
    return [(found[n * size : (n + 1) * size], part, within[part]) for n, part in enumerate(parts)]
