"""A table's predictions for its rated cells, and their scores."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from webapp.model.fit import UNITS, Fit, Predictor, predictors
from webapp.model.method import Method
from webapp.model.ratings import Index, Ratings, Vector
from webapp.model.scale import Scale
from webapp.model.scores import Hits, mae, rmse
from webapp.model.unit import Watch, share, unwatched

Scores = dict[Predictor, dict[Literal["train", "test"], float | None]]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """With no training rating there is no fit, and every prediction is NaN. So are those of factors that diverged."""

    ratings: Ratings
    scale: Scale
    method: Method
    fit: Fit | None
    predictions: dict[Predictor, Vector]  # one for each entry of the ratings
    _recommended: dict[tuple[Predictor, int], tuple[Index, Vector]] = field(default_factory=dict, init=False)

    @property
    def predictors(self) -> tuple[Predictor, ...]:
        return predictors(self.method)

    def problem(self, predictor: Predictor) -> str:
        """Say why a predictor that was fitted predicts nothing, if that is so."""
        return self.fit.unit(predictor).problem if self.fit else ""

    def errors(self, predictor: Predictor) -> Vector:
        """Return rating − prediction for each entry of the ratings."""
        return self.ratings.values - self.predictions[predictor]

    @cached_property
    def rmse(self) -> Scores:
        """Each predictor's training and test RMSE, or None where there is nothing to score."""
        return self._scores(rmse)

    @cached_property
    def mae(self) -> Scores:
        return self._scores(mae)

    def _scores(self, score: Callable[[Vector], float | None]) -> Scores:
        train, test = (~self.ratings.test).nonzero()[0], self.ratings.test.nonzero()[0]
        errors = {predictor: self.errors(predictor) for predictor in self.predictions}
        return {name: {"train": score(each[train]), "test": score(each[test])} for name, each in errors.items()}

    def hits(self, predictor: Predictor, threshold: float) -> Hits | None:
        """Sort the test ratings, in their order, into liked and recommended. None if there is no prediction."""
        predictions = self.predictions[predictor][self.ratings.test]
        return (
            None
            if np.isnan(predictions).any()
            else Hits.at(threshold, self.ratings.values[self.ratings.test], predictions)
        )

    def recommend(self, predictor: Predictor, user: int) -> tuple[Index, Vector]:
        """Return a user's blank movies, best first, with their unclipped predictions. A tie goes to the earlier one."""
        if (found := self._recommended.get((predictor, user))) is None:
            movies = np.flatnonzero(self.ratings.find(user, np.arange(self.ratings.shape[1])) < 0)
            values = self.fit.unclipped(predictor, np.full(len(movies), user), movies) if self.fit else np.empty(0)
            order = np.argsort(-values.round(9), kind="stable")[: np.count_nonzero(~np.isnan(values))]
            if len(self._recommended) >= 16:  # Each costs most of a fit, and a page asks again as it scrolls.
                self._recommended.clear()
            found = self._recommended[predictor, user] = movies[order], values[order]
        return found

    def under(self, method: Method, watch: Watch = unwatched) -> "Evaluation":
        """Evaluate the same table by another method, fitting only the predictors that this changes.

        With fewer `rounds`, it is the table as it was at that round.
        """
        if self.fit is None:
            return evaluate(self.ratings, self.scale, method)
        fit = Fit(self.fit.training, self.scale, method, like=self.fit)
        same = [name for name, unit in fit.units.items() if unit is self.fit.units.get(name)]
        return _completed(self.ratings, fit, {name: self.predictions[name] for name in same}, watch)

    def revised(self, ratings: Ratings, scale: Scale, method: Method) -> "Evaluation | None":
        """Return the evaluation of an edited table if it needs no new fit, and otherwise None."""
        old = self.ratings
        if (ratings.shape, scale.low, scale.high, method) != (
            old.shape,
            self.scale.low,
            self.scale.high,
            self.method,
        ):
            return None
        training, old_training = ratings.training, old.training
        if not (
            np.array_equal(training.values, old_training.values) and np.array_equal(training.cells, old_training.cells)
        ):
            return None
        if self.fit is None:
            return evaluate(ratings, scale, method)
        entries = np.empty(len(ratings), np.intp)
        entries[~ratings.test] = (~old.test).nonzero()[0]
        entries[ratings.test] = old.find(ratings.users[ratings.test], ratings.movies[ratings.test])
        new = (entries < 0).nonzero()[0]
        predictions = {predictor: self.predictions[predictor][entries] for predictor in self.predictors}
        for predictor, values in predictions.items():
            values[new] = self.fit.predict(predictor, ratings.users[new], ratings.movies[new])
        return Evaluation(ratings, scale, method, self.fit, predictions)


def evaluate(ratings: Ratings, scale: Scale, method: Method, watch: Watch | None = None) -> Evaluation:
    """Fit the training ratings and predict every rated cell.

    `watch` hears the fraction that is done between blocks of work, and may raise to stop it.

    >>> ratings = Ratings.of((1, 3), [0, 0, 0], [0, 1, 2], [2, 4, 5], [False, False, True])
    >>> evaluate(ratings, Scale(), Method()).rmse["mean"]
    {'train': 1.0, 'test': 2.0}
    """
    if not len(ratings.training):
        nothing = {predictor: np.full(len(ratings), np.nan) for predictor in predictors(method)}
        return Evaluation(ratings, scale, method, None, nothing)
    return _completed(ratings, Fit(ratings.training, scale, method), {}, watch or unwatched)


def _completed(ratings: Ratings, fit: Fit, known: dict[Predictor, Vector], watch: Watch) -> Evaluation:
    steps = {name: UNITS[name].steps(fit.training, fit.method) for name in fit.predictors if name not in known}
    done, total = 0.0, sum(steps.values())
    for name, own in steps.items():
        watch(done / total)
        known[name] = fit.predict(name, ratings.users, ratings.movies, share(watch, done, own, total))
        done += own
    return Evaluation(ratings, fit.scale, fit.method, fit, {name: known[name] for name in fit.predictors})
