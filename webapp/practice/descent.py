"""One step of gradient descent, on one factor, with numbers that can be worked by hand."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from webapp.model.factors import descend

# Both are far larger than in real learning, so that a slip shows in two decimals.
STEP, PENALTY = 0.2, 0.5
GAP = 0.06
SIZES = (0.8, -1.2, 1.5, -0.7, 1.1, -0.9, 1.4, -1.6, 0.9, -1.4, 1.8, -2)
STARTS = [(taste, trait) for trait in SIZES for taste in SIZES if taste != trait]


@dataclass(frozen=True)
class Descent:
    rating: float
    baseline: float
    taste: float
    trait: float
    step: float = STEP
    penalty: float = PENALTY

    @classmethod
    def of(cls, rating: float, baseline: float, turn: int) -> "Descent":
        """Give a rating the next taste and trait with which no two slips look alike."""
        turn %= len(STARTS)
        tried = (cls(rating, baseline, *start) for start in STARTS[turn:] + STARTS[:turn])
        return next((each for each in tried if each._is_clear), cls(rating, baseline, *STARTS[turn]))

    @property
    def product(self) -> float:
        return self.taste * self.trait

    @property
    def miss(self) -> float:
        return self.rating - self.baseline - self.product

    @property
    def prediction(self) -> float:
        return self.rating - self.miss

    def moved(self, miss: float, step: float = STEP, penalty: float = PENALTY) -> dict[str, float]:
        """Return the new taste and trait, by the model's own loop.

        >>> {name: round(value, 2) for name, value in Descent(4, 3, 1, 0.5).moved(0.5).items()}
        {'taste': 0.95, 'trait': 0.55}
        """
        tastes, traits, only = np.array([[self.taste]], float), np.array([[self.trait]], float), np.zeros(1, np.intp)
        descend(only, only, np.array([miss + self.product]), tastes, traits, step, penalty)
        return {"taste": tastes.item(), "trait": traits.item()}

    def with_new_taste(self, miss: float) -> float:
        """Return the trait that comes of using the taste after its update."""
        right = self.moved(miss)
        return right["trait"] + STEP * miss * (right["taste"] - self.taste)

    @property
    def _is_clear(self) -> bool:
        miss = self.miss
        ways = [self.moved(miss), self.moved(-miss), self.moved(miss, step=-STEP)]
        ways += [self.moved(miss, penalty=0), self.moved(miss, penalty=-PENALTY)]
        tastes, traits = [way["taste"] for way in ways], [*(way["trait"] for way in ways), self.with_new_taste(miss)]
        return all(round(b - a, 6) > GAP for values in (tastes, traits) for a, b in pairwise(sorted(values)))
