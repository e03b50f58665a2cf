"""How far predictions are from ratings."""

import numpy as np

from webapp.model.ratings import Vector

# Anything smaller than this is zero on paper, and what is left of it is rounding.
TINY = 1e-9
# Scores are shown to four decimals, and a smaller difference between two is called none.
VISIBLE = 5e-5


def rmse(errors: Vector) -> float | None:
    """Return √(mean of error²), or None when there are no errors.

    >>> round(rmse(np.array([0.5, -1.5, 1.5, -0.5, 0.5])), 4)
    1.0247
    """
    return float(np.sqrt((errors**2).sum() / errors.size)) if errors.size else None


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
