"""The working of one bias, which is always Σ(rating − mean − the other bias) ÷ (count + penalty)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from webapp.model.baseline import ROUNDS, regularized
from webapp.model.fit import Fit
from webapp.model.ratings import Vector


@dataclass(frozen=True, eq=False)
class BiasWorking:
    axis: Literal["user", "movie"]
    line: int
    value: float
    used: bool  # False where the method has no such bias
    fitted: bool  # False for a plain average, in which the other biases and the penalty are 0
    cells: list[tuple[int, int]]  # its training cells
    ratings: Vector
    other_biases: Vector
    leftovers: Vector  # rating − mean − the other bias
    penalty: float

    @property
    def count(self) -> int:
        return len(self.cells)

    @property
    def rating_total(self) -> float:
        return float(self.ratings.sum())

    @property
    def average(self) -> float:
        return self.rating_total / self.count

    @property
    def total(self) -> float:
        return float(self.leftovers.sum())

    @property
    def divisor(self) -> float:
        return self.count + self.penalty

    @property
    def shares(self) -> Vector:
        """What each rating adds to the bias."""
        return self.leftovers / self.divisor


def bias_working(fit: Fit, axis: Literal["user", "movie"], line: int) -> BiasWorking:
    method, training, of_user = fit.method, fit.training, axis == "user"
    own = training.where((training.users if of_user else training.movies) == line)
    penalized = method.baseline == "regularized"
    user_bias = fit.user_bias
    if penalized and not of_user:  # The movies' biases were last found from the users' of a round earlier.
        user_bias = regularized(training, training.values - fit.mean, method, ROUNDS - 1)[0]
    others = fit.movie_bias[own.movies] if of_user else user_bias[own.users]
    others = others if method.fitted_biases else np.zeros(len(own))
    return BiasWorking(
        axis,
        line,
        value=float((fit.user_bias if of_user else fit.movie_bias)[line]),
        used=method.has_bias(axis),
        fitted=method.fitted_biases,
        cells=list(zip(own.users.tolist(), own.movies.tolist(), strict=True)),
        ratings=own.values,
        other_biases=others,
        leftovers=own.values - fit.mean - others,
        penalty=(method.user_penalty if of_user else method.movie_penalty) if penalized else 0,
    )
