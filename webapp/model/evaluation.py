"""A table's predictions for its rated cells, and their scores."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from webapp.model.fit import Fit, Predictor, Watch, predictors
from webapp.model.method import Method
from webapp.model.ratings import Ratings, Vector
from webapp.model.scale import Scale
from webapp.model.scores import rmse

Scores = dict[Predictor, dict[Literal["train", "test"], float | None]]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """With no training rating there is no fit, and every prediction is NaN."""

    ratings: Ratings
    scale: Scale
    method: Method
    fit: Fit | None
    predictions: dict[Predictor, Vector]  # one for each entry of the ratings

    @property
    def predictors(self) -> tuple[Predictor, ...]:
        return predictors(self.method)

    def errors(self, predictor: Predictor) -> Vector:
        """Return rating − prediction for each entry of the ratings."""
        return self.ratings.values - self.predictions[predictor]

    @cached_property
    def rmse(self) -> Scores:
        """Each predictor's training and test RMSE, or None where there is nothing to score."""
        if self.fit is None:
            return {predictor: {"train": None, "test": None} for predictor in self.predictors}
        train, test = (~self.ratings.test).nonzero()[0], self.ratings.test.nonzero()[0]
        errors = {predictor: self.errors(predictor) for predictor in self.predictors}
        return {name: {"train": rmse(each[train]), "test": rmse(each[test])} for name, each in errors.items()}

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
    fit = Fit(ratings.training, scale, method)
    predictions = {each: fit.predict(each, ratings.users, ratings.movies, watch) for each in fit.predictors}
    return Evaluation(ratings, scale, method, fit, predictions)
