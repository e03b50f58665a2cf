"""The rated cells of a table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Index = NDArray[np.intp]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Ratings:
    """One entry for each rated cell, sorted by user and then by movie. Blank cells take no room.

    A user is a row number and a movie is a column number.
    """

    shape: tuple[int, int]
    users: Index
    movies: Index
    values: Vector
    test: Mask

    @classmethod
    def of(
        cls, shape: tuple[int, int], users: ArrayLike, movies: ArrayLike, values: ArrayLike, test: ArrayLike
    ) -> Self:
        """Collect entries given in any order. The last entry for a cell counts, and NaN means blank.

        >>> Ratings.of((1, 3), [0, 0, 0, 0], [2, 0, 2, 1], [1, 5, 3, np.nan], [False] * 4).values
        array([5., 3.])
        """
        rows, columns = np.asarray(users, np.intp), np.asarray(movies, np.intp)
        numbers = np.asarray(values, np.float64)
        cells = rows * shape[1] + columns
        order = np.argsort(cells, kind="stable")
        kept = order[(np.diff(cells[order], append=-1) != 0) & ~np.isnan(numbers[order])]
        return cls(shape, rows[kept], columns[kept], numbers[kept], np.asarray(test, np.bool_)[kept])

    def __len__(self) -> int:
        return len(self.values)

    def same(self, other: Self) -> bool:
        parts = ("values", "test", "users", "movies")
        equal = (np.array_equal(getattr(self, part), getattr(other, part)) for part in parts)
        return self.shape == other.shape and all(equal)

    def where(self, kept: Mask) -> Self:
        """Return only the entries that the mask keeps."""
        return type(self)(self.shape, self.users[kept], self.movies[kept], self.values[kept], self.test[kept])

    @cached_property
    def training(self) -> Self:
        return self.where(~self.test)

    @cached_property
    def cells(self) -> Index:
        """Each entry's cell as one rising number."""
        return self.users * self.shape[1] + self.movies

    def find(self, users: ArrayLike, movies: ArrayLike) -> Index:
        """Return the entry of each given cell, or -1 where it is blank. The arguments broadcast."""
        wanted = np.asarray(users, np.intp) * self.shape[1] + np.asarray(movies, np.intp)
        if not len(self):
            return np.full(np.shape(wanted), -1)
        entries = np.minimum(np.searchsorted(self.cells, wanted), len(self) - 1)
        return np.where(self.cells[entries] == wanted, entries, -1)

    def at(self, users: ArrayLike, movies: ArrayLike) -> tuple[Vector, Mask]:
        """Return each given cell's rating (NaN where it is blank), and whether it is a test rating."""
        entries = self.find(users, movies)
        rated = entries >= 0
        values, test = np.full(entries.shape, np.nan), np.zeros(entries.shape, np.bool_)
        values[rated], test[rated] = self.values[entries[rated]], self.test[entries[rated]]
        return values, test
