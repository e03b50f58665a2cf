"""Which rows and columns are on screen, and in what order. Neither changes the table or its numbers."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from webapp.model.ratings import Index
from webapp.store.document import Lines

# Up to this many cells the whole table is in the page. Past it, only what is scrolled into view.
WHOLE_TABLE_CELLS = 300
# The page is told the identities of this many lines either side, so that keys can run ahead of replies.
REACH = 60


@dataclass(frozen=True, eq=False)
class Order:
    """The rows, or the columns, as displayed. A "place" counts along the display, and a "line" along the table."""

    lines: Index  # the line at each place

    @classmethod
    def densest_first(cls, rated: Index, count: int) -> Self:
        return cls(np.argsort(-np.bincount(rated, minlength=count), kind="stable"))

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def places(self) -> Index:
        """The place of each line."""
        return np.argsort(self.lines)

    def span(self, size: int, start: int | None, focus: int | None) -> Index:
        """Return consecutive lines from a place, or else centered on a line."""
        if start is None:
            start = 0 if focus is None else int(self.places[focus]) - size // 2
        start = max(0, min(start, len(self) - size))
        return self.lines[start : start + size]

    def excerpt(self, size: int, wanted: Iterable[int], start: int = 0) -> Index:
        """Return the page of lines that holds the first wanted one, giving up others for the rest of them.

        >>> Order(np.arange(20)).excerpt(5, [6, 17])
        array([ 5,  6,  7,  8, 17])
        """
        wanted = list(wanted)
        page = self.span(size, int(self.places[wanted[0]]) // size * size if wanted else start, None)
        lines = list(dict.fromkeys([*wanted, *page.tolist()]))[:size]
        return self.lines[np.sort(self.places[lines])]

    def directory(self, identities: Lines, near: Iterable[int]) -> str:
        """Return JSON that gives the identity at each place near the given lines, and near either end."""
        known = np.zeros(len(self), np.bool_)
        known[:REACH] = known[-REACH:] = True
        for place in self.places[list(near)]:
            known[max(0, place - REACH) : place + REACH] = True
        places = np.flatnonzero(known)
        pairs = np.column_stack([places, identities.ids[self.lines[places]]])
        return json.dumps(pairs.tolist(), separators=(",", ":"))
