"""The number line of a drawing."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class NumberLine:
    low: float
    high: float

    @classmethod
    def around(cls, values: Iterable[float], least: float = 0.1) -> Self:
        """Return a line that holds the values with a little room, and is at least so long."""
        values = list(values) or [0]
        middle, half = (min(values) + max(values)) / 2, max(max(values) - min(values), least) * 0.58
        return cls(middle - half, middle + half)

    def share(self, value: float) -> float:
        """Return how far along the line a value lies, from 0 to 100."""
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def ticks(self, most: int = 5) -> list[float]:
        """Return round values on the line.

        >>> NumberLine(2.9, 4.1).ticks(3)
        [3.0, 3.5, 4.0]
        """
        rough = (self.high - self.low) / most
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= rough)
        return [round(n * step, 9) for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]
