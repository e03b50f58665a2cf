"""A rectangle of text, held so that millions of cells stay small and quick to search."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice

import numpy as np
from numpy.typing import NDArray

from webapp.files.cells import number_in
from webapp.model.errors import InputError
from webapp.model.limits import MAX_CELLS, MAX_MOVIES, MAX_RATINGS
from webapp.model.ratings import Matrix

Codes = NDArray[np.int32]

# Room for the headings, names and margins around a table that is just within the limits.
_MARGIN = 1000


@dataclass(frozen=True, eq=False)
class Sheet:
    """Each cell is the position of its trimmed text in `words`, and 0 is the empty cell."""

    name: str
    words: list[str]
    codes: Codes

    def text(self, codes: Codes) -> list[str]:
        return [self.words[code] for code in codes.tolist()]

    def row(self, index: int) -> list[str]:
        return self.text(self.codes[index])

    def present(self, codes: Codes) -> list[int]:
        """Return the different codes among some cells."""
        seen = np.zeros(len(self.words), np.bool_)
        seen[codes] = True
        return np.flatnonzero(seen).tolist()

    def numbers(self, codes: Codes, read: Callable[[str], tuple[float, bool] | None] = number_in) -> Matrix:
        """Return the number in each of some cells, or NaN."""
        values = np.full(len(self.words), np.nan)
        for code in self.present(codes):
            if number := read(self.words[code]):
                values[code] = number[0]
        return values[codes]


def check_extent(height: int, width: int) -> None:
    """Refuse a sheet that no table within the limits could fill."""
    if height > MAX_RATINGS + _MARGIN:
        raise InputError(f"The file has too many rows: the limit is {MAX_RATINGS:,} ratings.")
    if width > MAX_MOVIES + _MARGIN:
        raise InputError(f"The file has {width:,} columns, and the limit is {MAX_MOVIES:,} users or movies.")
    check_cells(height * width)


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS + _MARGIN**2:
        raise InputError(f"The file has too many cells: the limit is {MAX_CELLS:,}.")


def sheet_of(name: str, rows: Iterable[Sequence[str]]) -> Sheet:
    """Collect rows of any lengths, stopping as soon as they pass a limit."""
    code_of = _numbering()
    lengths, cells, width = list[int](), array("i"), 0
    rows = iter(rows)
    while batch := list(islice(rows, 64)):
        lengths += map(len, batch)
        width = max(width, *lengths[-len(batch) :])
        check_extent(len(lengths), width)
        cells.fromlist([*map(code_of.__getitem__, chain.from_iterable(batch))])
    codes = np.zeros((len(lengths), width), np.int32)
    codes[np.arange(width) < np.array(lengths, np.intp)[:, None]] = cells
    words, trimmed = list(code_of), list(map(str.strip, code_of))
    if trimmed != words:
        code_of = _numbering()
        codes = np.array([code_of[word] for word in trimmed], np.int32)[codes]
        words = list(code_of)
    used = np.flatnonzero(codes.any(axis=0)).max(initial=-1) + 1
    return Sheet(name, words, codes[:, :used])


def _numbering() -> dict[str, int]:
    """Return a dictionary that gives each new text the next code."""
    return defaultdict(count(1).__next__, {"": 0})
