"""Measured reasons why the neighborhood does worse than the baseline on the test cells."""

from dataclasses import dataclass

import numpy as np

from webapp.model import limits
from webapp.model.evaluation import Evaluation, evaluate
from webapp.model.experiments import BUDGET, fit_cost
from webapp.model.method import PRESETS
from webapp.model.ratings import Mask
from webapp.model.scores import TINY, loses

FEW_TEST_CELLS = 30
FEW_SHARED = 2
WEAK = 0.5
FULL_WEIGHT = 0.9


@dataclass(frozen=True)
class Cause:
    """The worsened test cells that have something in common."""

    cells: int
    share: float  # their part, from 0 to 1, of the squared error added over all worsened cells


@dataclass(frozen=True)
class Diagnosis:
    """How the neighborhood changed the baseline's test errors. No cell counts under both causes."""

    loses: bool  # its test RMSE is above the baseline's
    test_cells: int
    better: int
    worse: int
    few_shared: Cause  # every neighbor used shares at most FEW_SHARED raters
    weak: Cause  # every similarity used is below WEAK in size, yet they had FULL_WEIGHT or more

    @property
    def unchanged(self) -> int:
        return self.test_cells - self.better - self.worse

    @property
    def few_test_cells(self) -> bool:
        """Whether there are so few that another split could well give another winner."""
        return self.test_cells < FEW_TEST_CELLS


def diagnose(evaluation: Evaluation) -> Diagnosis:
    """Count the test cells that the neighborhood made better and worse, and what the worse rest on."""
    ratings, fit = evaluation.ratings, evaluation.fit
    test = ratings.test.nonzero()[0]
    before, after = evaluation.rmse["baseline"]["test"], evaluation.rmse["neighborhood"]["test"]
    if fit is None or before is None or after is None:
        return Diagnosis(False, len(test), 0, 0, Cause(0, 0.0), Cause(0, 0.0))
    change = np.abs(evaluation.errors("neighborhood")) - np.abs(evaluation.errors("baseline"))
    worse = test[change[test] >= TINY]
    added = evaluation.errors("neighborhood")[worse] ** 2 - evaluation.errors("baseline")[worse] ** 2

    neighborhood, layout = fit.neighborhood, fit.neighborhood.layout
    raters, items = layout.turn(ratings.users[worse], ratings.movies[worse])
    few_shared, weak = np.zeros((2, len(worse)), np.bool_)
    for chosen in neighborhood.choose(raters, items):
        weights = np.abs(chosen.weights)
        rows, places = weights.nonzero()
        shared = layout.shared_counts(items[chosen.cells[rows]], chosen.neighbors[rows, places])
        few_shared[chosen.cells] = np.bincount(rows[shared > FEW_SHARED], minlength=len(weights)) == 0
        divisor = neighborhood.combine(chosen, np.zeros(len(weights)))[1]
        weak[chosen.cells] = (weights.max(axis=1) < WEAK - TINY) & (weights.sum(axis=1) >= FULL_WEIGHT * divisor)

    def cause(cells: Mask) -> Cause:
        return Cause(int(cells.sum()), float(added[cells].sum() / added.sum()) if cells.any() else 0.0)

    return Diagnosis(
        loses=loses(after, before),
        test_cells=len(test),
        better=int((change[test] <= -TINY).sum()),
        worse=len(worse),
        few_shared=cause(few_shared),
        weak=cause(weak & ~few_shared),
    )


def better_preset(evaluation: Evaluation) -> tuple[str, float] | None:
    """Return the preset with the lowest neighborhood test RMSE, and that RMSE, if it beats this one.

    Each preset costs a fit, so a large table tries only `real-data`.
    """
    ratings, best, found = evaluation.ratings, evaluation.rmse["neighborhood"]["test"], None
    if best is None:
        return None
    for name, method in PRESETS.items():
        cheap = len(ratings) <= limits.MAX_REFIT_RATINGS and fit_cost(ratings, method) * len(PRESETS) <= BUDGET
        if name != evaluation.method.preset and (cheap or name == "real-data"):
            score = evaluate(ratings, evaluation.scale, method).rmse["neighborhood"]["test"]
            if score is not None and loses(best, score):
                best, found = score, (name, score)
    return found
