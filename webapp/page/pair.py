"""One similarity: its two vectors, their products and lengths, and the angle between them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from webapp.model.fit import Fit
from webapp.model.ratings import Index, Ratings, Vector
from webapp.model.working import Pair
from webapp.page import equations
from webapp.page.numbers import Numbers
from webapp.page.scene import Cell
from webapp.page.scoring import largest
from webapp.store.document import Axis


class Product(NamedTuple):
    line: int
    first: float
    second: float
    product: float


class Entry(NamedTuple):
    """One number of a vector: a rating less its center."""

    cell: Cell
    rating: float
    center: float
    value: float


@dataclass(frozen=True)
class WorkedPair:
    fit: Fit
    pair: Pair
    products: list[Product]
    rest: float  # the sum of the products that are not listed
    fine: Numbers  # how to write the products
    most: int

    @property
    def shared(self) -> int:
        return len(self.pair.shared)

    @property
    def unlisted(self) -> int:
        return self.shared - len(self.products)

    @property
    def addends(self) -> list[str]:
        return [self.fine(value) for value in (*(each.product for each in self.products), self.rest)]

    @property
    def squares(self) -> list[float]:
        """Each vector's sum of squares."""
        return [length**2 for length in self.pair.lengths]

    @cached_property
    def vectors(self) -> list[dict[int, Entry]]:
        """Every entry that counts in each vector's length, by the line that it stands on."""
        return [self._vector(line) for line in (self.pair.first, self.pair.second)]

    @cached_property
    def unshared(self) -> list[int]:
        """The listed lines that only one of the two has, but which count in its length."""
        return sorted(self.vectors[0].keys() ^ self.vectors[1].keys())[: self.most - len(self.products)]

    def listed(self, side: int) -> list[Entry]:
        lines = [*(each.line for each in self.products), *self.unshared]
        return [self.vectors[side][line] for line in lines if line in self.vectors[side]]

    def unlisted_squares(self, side: int) -> tuple[int, float]:
        """Return how many of a vector's entries are not listed, and the sum of their squares."""
        listed = self.listed(side)
        return len(self.vectors[side]) - len(listed), self.squares[side] - sum(each.value**2 for each in listed)

    def sum_of_squares(self, side: int, f: Numbers) -> equations.Equation:
        count, rest = self.unlisted_squares(side)
        values = [each.value for each in self.listed(side)]
        # A whole sum can be checked on a calculator, where 0.22² does not give 0.0494.
        written = map(f if count else f.fitting(values), values)
        return equations.squares(self.fine(self.squares[side]), *written, rest=self.fine(rest) if count else "")

    @property
    def degrees(self) -> float:
        return math.degrees(math.acos(max(-1, min(1, self.pair.cosine or 0))))

    @property
    def direction(self) -> tuple[float, float]:
        return math.cos(math.radians(self.degrees)), math.sin(math.radians(self.degrees))

    def entries(self) -> dict[Cell, float]:
        """Return the value that each cell puts into its vector."""
        return {each.cell: each.value for vector in self.vectors for each in vector.values()}

    def _vector(self, line: int) -> dict[int, Entry]:
        method = self.fit.method
        axis: Axis = "movie" if method.between == "movies" else "user"
        own = ratings_of(self.fit, axis, line, None if method.whole_lengths else self.pair.shared)
        others = own.users if axis == "movie" else own.movies
        cells = zip(own.users.tolist(), own.movies.tolist(), strict=True)
        parts = zip(others.tolist(), cells, own.values.tolist(), _centers(self.fit, own).tolist(), strict=True)
        return {other: Entry(cell, rating, center, rating - center) for other, cell, rating, center in parts}


def ratings_of(fit: Fit, axis: Axis, line: int, among: Index | None = None) -> Ratings:
    """Return a user's or a movie's training ratings: all of them, or those on some lines across."""
    own = fit.training.where((fit.training.users if axis == "user" else fit.training.movies) == line)
    return own if among is None else own.where(np.isin(own.movies if axis == "user" else own.users, among))


def _centers(fit: Fit, own: Ratings) -> Vector:
    center, training = fit.method.center, fit.training
    if center == "baseline":
        return fit.start(own.users, own.movies)
    if center in ("user-mean", "movie-mean"):
        groups, wanted = (training.users, own.users) if center == "user-mean" else (training.movies, own.movies)
        return np.asarray(np.bincount(groups, training.values)[wanted] / np.bincount(groups)[wanted], np.float64)
    return np.full(len(own), own.values.mean() if center == "shared-mean" and len(own) else 0.0)


def worked_pair(fit: Fit, first: int, second: int, numbers: Numbers, most: int) -> WorkedPair:
    pair = fit.pair(first, second)
    products = pair.vectors[0] * pair.vectors[1]
    listed = largest(np.abs(products), most - 1) if len(products) > most else np.arange(len(products))
    rows = [Product(int(pair.shared[n]), pair.vectors[0, n], pair.vectors[1, n], products[n]) for n in listed]
    fine = numbers.fitting([*products[listed], pair.product, *(length**2 for length in pair.lengths)])
    if pair.cosine is not None and (shortest := min(pair.lengths)) < 0.005:  # or it would seem to divide by 0
        fine = Numbers(max(fine.decimals, 3 - math.floor(math.log10(shortest))))
    return WorkedPair(fit, pair, rows, pair.product - float(products[listed].sum()), fine, most)
