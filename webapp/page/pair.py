"""One similarity: its two vectors, their products and the angle between them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from webapp.model.fit import Fit
from webapp.model.working import Pair
from webapp.page.numbers import Numbers
from webapp.page.scene import Cell
from webapp.page.scoring import largest


class Product(NamedTuple):
    line: int
    first: float
    second: float
    product: float


@dataclass(frozen=True)
class WorkedPair:
    pair: Pair
    products: list[Product]
    rest: float  # the sum of the products that are not listed
    fine: Numbers  # how to write the products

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

    @property
    def degrees(self) -> float:
        return math.degrees(math.acos(max(-1, min(1, self.pair.cosine or 0))))

    @property
    def direction(self) -> tuple[float, float]:
        return math.cos(math.radians(self.degrees)), math.sin(math.radians(self.degrees))

    def entries(self, between_movies: bool) -> dict[Cell, float]:
        """Return the value that each shared cell puts into its vector."""
        return {
            (other, line) if between_movies else (line, other): value
            for line, vector in zip((self.pair.first, self.pair.second), self.pair.vectors.tolist(), strict=True)
            for other, value in zip(self.pair.shared.tolist(), vector, strict=True)
        }


def worked_pair(fit: Fit, first: int, second: int, numbers: Numbers, most: int) -> WorkedPair:
    pair = fit.pair(first, second)
    products = pair.vectors[0] * pair.vectors[1]
    listed = largest(np.abs(products), most - 1) if len(products) > most else np.arange(len(products))
    rows = [Product(int(pair.shared[n]), pair.vectors[0, n], pair.vectors[1, n], products[n]) for n in listed]
    fine = numbers.fitting([*products[listed], pair.product, *(length**2 for length in pair.lengths)])
    return WorkedPair(pair, rows, pair.product - float(products[listed].sum()), fine)
