"""A stored table: the table itself, with the identities that edits name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from webapp.model.ratings import Index, Ratings
from webapp.model.table import Table

Axis = Literal["user", "movie"]
AXES: tuple[Axis, ...] = ("user", "movie")

# One cell, by identity. A value of NaN means blank. These bytes are part of the storage format.
CELL = np.dtype([("user", "<i4"), ("movie", "<i4"), ("value", "<f8"), ("test", "?")])
Cells = NDArray[np.void]


def make_cells(users: ArrayLike, movies: ArrayLike, values: ArrayLike, test: ArrayLike) -> Cells:
    """Pack cells from their parts, which broadcast."""
    parts = np.broadcast_arrays(users, movies, values, test)
    cells = np.empty(parts[0].size, CELL)
    for name, part in zip(("user", "movie", "value", "test"), parts, strict=True):
        cells[name] = part.ravel()
    return cells


@dataclass(frozen=True, eq=False)
class Lines:
    """The identities of the rows, or of the columns. They rise along the table and are never reused."""

    ids: Index
    next_id: int

    @classmethod
    def numbered(cls, count: int) -> Self:
        return cls(np.arange(count), count)

    def grown(self, count: int) -> Self:
        """Return these lines with new ones after them, to make up a count."""
        fresh = self.next_id + np.arange(count - len(self.ids))
        return type(self)(np.append(self.ids, fresh), self.next_id + len(fresh))

    def positions(self, ids: ArrayLike) -> Index:
        """Return where each identity stands, or -1 for one that is not in the table."""
        found = np.searchsorted(self.ids, ids)
        return np.where(np.append(self.ids, -1)[found] == ids, found, -1)

    def position(self, line_id: int | None) -> int | None:
        if line_id is None or not 0 <= line_id < self.next_id:
            return None
        found = int(self.ids.searchsorted(line_id))
        return found if found < len(self.ids) and self.ids[found] == line_id else None

    def same(self, other: Self) -> bool:
        return self is other or np.array_equal(self.ids, other.ids)


@dataclass(frozen=True)
class Split:
    """How the test set was last drawn. With no seed it was not drawn, and with no percent it is one for each user."""

    seed: int | None = None
    percent: float | None = None


@dataclass(frozen=True, eq=False)
class Document:
    id: str
    owner: str
    origin: str  # the example or table that it began as, if any
    revision: int
    table: Table
    users: Lines
    movies: Lines
    deleted: bool = False
    split: Split = field(default_factory=Split)

    def lines(self, axis: Axis) -> Lines:
        return self.users if axis == "user" else self.movies

    def names(self, axis: Axis) -> tuple[str, ...]:
        return self.table.users if axis == "user" else self.table.movies

    def chosen_labels(self, axis: Axis) -> Mapping[int, str]:
        return self.table.user_labels if axis == "user" else self.table.movie_labels

    def position(self, user: int | None, movie: int | None) -> tuple[int, int] | None:
        """Return the row and column of a cell that is named by identity, if the table has it."""
        row, column = self.users.position(user), self.movies.position(movie)
        return None if row is None or column is None else (row, column)

    def cells(self, ratings: Ratings) -> Cells:
        """Name some of this table's ratings by identity."""
        users, movies = self.users.ids[ratings.users], self.movies.ids[ratings.movies]
        return make_cells(users, movies, ratings.values, ratings.test)

    def current(self, cells: Cells) -> Cells:
        """Return what the given cells hold now. One outside the table is blank."""
        rows, columns = self.users.positions(cells["user"]), self.movies.positions(cells["movie"])
        values, test = self.table.ratings.at(rows, columns)
        inside = (rows >= 0) & (columns >= 0)
        return make_cells(cells["user"], cells["movie"], np.where(inside, values, np.nan), test & inside)
