"""The range that ratings lie in."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from webapp.model.errors import InputError
from webapp.model.ratings import Mask

LARGEST = 1000


@dataclass(frozen=True)
class Scale:
    """Any number from low to high is a valid rating. The step only sets the buttons."""

    low: float = 1
    high: float = 5
    step: float = 1

    def __post_init__(self) -> None:
        if not -LARGEST <= self.low < self.high <= LARGEST:
            raise InputError(f"A scale runs from a lower number to a higher one, within ±{LARGEST:,}.")
        if not 0.001 <= self.step <= self.high - self.low:
            raise InputError("A scale's step is at least 0.001, and at most the distance from low to high.")

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"

    def outside(self, values: ArrayLike) -> Mask:
        """Say of a number, or of each of several, whether it lies outside the scale. NaN is a blank, and does not.

        >>> Scale().outside([0.5, 5, np.nan]).tolist()
        [True, False, False]
        """
        outside: Mask = np.less(values, self.low) | np.greater(values, self.high)
        return outside

    def choices(self, most: int = 11) -> list[float]:
        """Return the values to offer as buttons, skipping steps evenly when there are too many.

        >>> Scale(0.5, 2, 0.5).choices(), Scale(0, 100, 1).choices(most=3)
        ([0.5, 1.0, 1.5, 2], [0, 50, 100])
        """
        steps = -int(-round((self.high - self.low) / self.step, 9) // 1)
        stride = -(-steps // (most - 1))
        return [round(self.low + step * self.step, 9) for step in range(0, steps, stride)] + [self.high]
