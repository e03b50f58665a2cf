"""The list of predictors, and a fit that answers questions about any of them."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from webapp.model.baseline import Baseline, Mean
from webapp.model.errors import InputError
from webapp.model.factors import Factors
from webapp.model.method import Method
from webapp.model.neighborhood import Neighborhood
from webapp.model.ratings import Index, Ratings, Vector
from webapp.model.scale import Scale
from webapp.model.unit import Unit, Watch, unwatched
from webapp.model.working import Pair, Similarities, Working, cell_working, pair_working, similarities_among

Predictor = Literal["mean", "baseline", "neighborhood", "factors"]
UNITS: dict[Predictor, type[Unit]] = {
    "mean": Mean,
    "baseline": Baseline,
    "neighborhood": Neighborhood,
    "factors": Factors,
}


def predictors(method: Method) -> tuple[Predictor, ...]:
    """Return the predictors that a method has switched on, simplest first."""
    return tuple(name for name, unit in UNITS.items() if unit.is_on(method))


class Fit:
    """Computes only the predictors and cells that it is asked for. Threads may share one."""

    def __init__(self, training: Ratings, scale: Scale, method: Method, like: "Fit | None" = None) -> None:
        """Given a fit `like` this one but for its method, take over each predictor whose options are the same."""
        if not len(training):
            raise ValueError("A fit needs at least one training rating.")
        self.training, self.scale, self.method, self.predictors = training, scale, method, predictors(method)
        self.units: dict[Predictor, Unit] = {
            name: unit
            for name, unit in (like.units.copy() if like else {}).items()
            if like and all(getattr(like.method, option) == getattr(method, option) for option in unit.options)
        }
        kept = self.units.get("baseline")
        baseline = self.units["baseline"] = kept if isinstance(kept, Baseline) else Baseline(training, scale, method)
        self._baseline, self.start, self.clip = baseline, baseline.start, baseline.clip
        self.mean, self.user_bias, self.movie_bias = baseline.mean, baseline.user_bias, baseline.movie_bias

    def unit(self, predictor: Predictor) -> Unit:
        """Return a predictor, fitting it on the baseline if this is its first use."""
        if predictor not in self.predictors:
            raise InputError(f"The predictors are {', '.join(self.predictors)}, and “{predictor}” is not among them.")
        if predictor not in self.units:
            build: Callable[..., Unit] = UNITS[predictor]
            self.units.setdefault(predictor, build(self.training, self._baseline, self.method))
        return self.units[predictor]

    def predict(self, predictor: Predictor, users: Index, movies: Index, watch: Watch = unwatched) -> Vector:
        """Return one predictor's predictions for a list of cells."""
        return self.clip(self.unclipped(predictor, users, movies, watch))

    def unclipped(self, predictor: Predictor, users: Index, movies: Index, watch: Watch = unwatched) -> Vector:
        return self.unit(predictor).predict(np.asarray(users, np.intp), np.asarray(movies, np.intp), watch)

    @property
    def neighborhood(self) -> Neighborhood:
        unit = self.unit("neighborhood")
        assert isinstance(unit, Neighborhood)
        return unit

    def working(self, user: int, movie: int) -> Working:
        """Return every step from the mean to one cell's neighborhood prediction."""
        return cell_working(self, user, movie)

    def pair(self, first: int, second: int) -> Pair:
        """Return the working of the similarity of two movies (or, between users, two users)."""
        return pair_working(self.neighborhood, first, second)

    def similarities(self, items: Index) -> Similarities:
        """Return the similarities among some movies (or users), and each one's nearest neighbor."""
        return similarities_among(self.neighborhood, np.asarray(items, np.intp))
