"""Measured reasons why the neighborhood does worse than the baseline on the test cells."""

from dataclasses import dataclass

import numpy as np

from webapp.model import limits
from webapp.model.evaluation import Evaluation
from webapp.model.experiments import BUDGET, fit_cost
from webapp.model.fit import Fit
from webapp.model.lists import batches
from webapp.model.method import PRESETS
from webapp.model.ratings import Index, Mask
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

    few_shared, weak = _causes(fit, ratings.users[worse], ratings.movies[worse])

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


def _causes(fit: Fit, users: Index, movies: Index) -> tuple[Mask, Mask]:
    """Say of each cell whether its neighbors share few raters, and whether they are weak yet at full weight."""
    neighborhood, damping = fit.neighborhood, fit.method.damping if fit.method.applies("damping") else 0
    raters, items = neighborhood.turn(users, movies)
    few_shared, weak = np.zeros((2, len(items)), np.bool_)
    for item, cells, _ in batches(items, raters, 1):
        others, similarities = neighborhood.ranked(neighborhood.similar(item)).at(0)
        shared = neighborhood.shared(item[0])[others]
        for cell in cells:
            used = neighborhood.chosen(raters[cell], others)[0]
            sizes = np.abs(similarities[used])
            few_shared[cell] = shared[used].max() <= FEW_SHARED
            weak[cell] = sizes.max() < WEAK - TINY and sizes.sum() >= FULL_WEIGHT * (sizes.sum() + damping)
    return few_shared, weak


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
            score = evaluation.under(method).rmse["neighborhood"]["test"]
            if score is not None and loses(best, score):
                best, found = score, (name, score)
    return found
