"""Numbers as text. Every number that a screen works out is rounded here."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from webapp.model.method import Method
from webapp.practice.numbers import NUDGE

MINUS = "−"
HUGE = 1e12  # only a predictor that is running away gets this far


@dataclass(frozen=True)
class Numbers:
    decimals: int = 2

    def __call__(self, value: float) -> str:
        """Round as one does by hand: a half goes away from zero, and there is no negative zero.

        >>> f = Numbers(2)
        >>> f(3.125), f(-0.001), f(-0.575), f(-4e60)
        ('3.13', '0.00', '−0.58', '−4.0e60')
        """
        if abs(value) >= HUGE:
            return self.rough(value)
        return f"{value + math.copysign(NUDGE, value):z.{self.decimals}f}".replace("-", MINUS)

    @staticmethod
    def rough(value: float) -> str:
        """Write a large number in a few characters."""
        digits, power = f"{value:.1e}".split("e")
        return f"{digits}e{int(power)}".replace("-", MINUS)

    def signed(self, value: float) -> str:
        text = self(value)
        return f"+{text}" if value > 0 and text.strip("0.") else text

    def fitting(self, values: Iterable[float]) -> "Numbers":
        """Allow up to two more decimals where the values need them, as squares and products do."""
        values = list(values)
        exact = all(abs(value - round(value, self.decimals)) < 1e-9 for value in values)
        return self if exact else Numbers(self.decimals + 2)

    def similarities(self, method: Method) -> "Numbers":
        """Shrinkage makes every similarity small, so it brings two more decimals."""
        return Numbers(self.decimals + 2 * bool(method.shrinkage))

    @staticmethod
    @lru_cache(maxsize=256)  # a table has few different ratings
    def exact(value: float) -> str:
        """Write a rating, or a sum of ratings, as it was given.

        >>> Numbers.exact(4.0), Numbers.exact(1234567.5), Numbers.exact(10 / 3)
        ('4', '1234567.5', '3.3333')
        """
        return Numbers(4)(value).rstrip("0").rstrip(".") if abs(value) < HUGE else Numbers.rough(value)

    @staticmethod
    def score(value: float) -> str:
        return Numbers(4)(value)

    @staticmethod
    def percent(share: float) -> str:
        return "under 1%" if abs(share) < 0.005 else f"{Numbers(0)(abs(share) * 100)}%"

    @staticmethod
    def count(number: int, one: str, many: str = "") -> str:
        return f"{number:,} {one if number == 1 else many or one + 's'}"
