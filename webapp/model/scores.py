"""How far predictions are from ratings."""

import math
from dataclasses import dataclass

import numpy as np

from webapp.model.ratings import Mask, Vector

# Anything smaller than this is zero on paper, and what is left of it is rounding.
TINY = 1e-9
# Scores are shown to four decimals, and a smaller difference between two is called none.
VISIBLE = 5e-5


def rmse(errors: Vector) -> float | None:
    """Return √(mean of error²), or None when there are no errors or no predictions.

    >>> round(rmse(np.array([0.5, -1.5, 1.5, -0.5, 0.5])), 4)
    1.0247
    """
    mean = mae(errors**2)
    return None if mean is None else math.sqrt(mean)


def mae(errors: Vector) -> float | None:
    """Return the mean of |error|, or None when there are no errors or no predictions.

    >>> mae(np.array([0.5, -1.5])), mae(np.array([np.nan]))
    (1.0, None)
    """
    total = float(np.abs(errors).sum())
    return total / errors.size if errors.size and not math.isnan(total) else None


@dataclass(frozen=True, eq=False)
class Hits:
    """Which of some cells were liked, and which recommended. A score with nothing to divide by is None.

    >>> hits = Hits.at(4, np.array([5, 4, 2, 1]), np.array([4.5, 3, 4, 4]))
    >>> hits.precision, hits.recall, hits.f1
    (0.3333333333333333, 0.5, 0.4)
    """

    liked: Mask
    recommended: Mask

    @classmethod
    def at(cls, threshold: float, ratings: Vector, predictions: Vector) -> "Hits":
        return cls(ratings > threshold - TINY, predictions > threshold - TINY)

    def cells(self, liked: bool, recommended: bool) -> Mask:
        """Return the cells in one corner of the two-by-two table."""
        corner: Mask = (self.liked == liked) & (self.recommended == recommended)
        return corner

    @property
    def precision(self) -> float | None:
        return float(self.liked[self.recommended].mean()) if self.recommended.any() else None

    @property
    def recall(self) -> float | None:
        return float(self.recommended[self.liked].mean()) if self.liked.any() else None

    @property
    def f1(self) -> float | None:
        """Their harmonic mean, which is 0 when both are."""
        precision, recall = self.precision, self.recall
        if precision is None or recall is None:
            return None
        return 2 * precision * recall / (precision + recall) if precision else 0.0


def loses(score: float | None, reference: float | None) -> bool:
    """Say whether an RMSE is visibly worse than another.

    >>> loses(0.8, 0.7), loses(0.70001, 0.7), loses(None, 0.7)
    (True, False, False)
    """
    return score is not None and reference is not None and score - reference >= VISIBLE


def gain(score: float | None, reference: float | None) -> float | None:
    """Return the fraction by which an RMSE is better than a reference: negative if it loses, and 0 for a tie.

    >>> gain(0.75, 1.0), gain(0.75, 0.0), gain(None, 1.0)
    (0.25, None, None)
    """
    if score is None or reference is None or reference < TINY:
        return None
    return 1 - score / reference if loses(score, reference) or loses(reference, score) else 0.0
