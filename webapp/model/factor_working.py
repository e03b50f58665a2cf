"""What the latent factors show of their working: one prediction, one step, the learning curve and a map."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from webapp.model.errors import InputError
from webapp.model.evaluation import Evaluation
from webapp.model.factors import Factors, descend, match
from webapp.model.fit import Fit
from webapp.model.method import Method
from webapp.model.ratings import Matrix, Vector
from webapp.model.scores import loses, rmse


@dataclass(frozen=True, eq=False)
class FactorWorking:
    """raw = base + Σ tastes × traits. The vectors are empty if the user or the movie has no training rating."""

    base: float  # the baseline that is built on, or 0 under factor_target=ratings
    tastes: Vector
    traits: Vector
    raw: float
    prediction: float

    @property
    def products(self) -> Vector:
        return self.tastes * self.traits


@dataclass(frozen=True, eq=False)
class Step:
    """What one more visit to a training rating would do to the tastes and traits as they stand."""

    rating: float
    before: FactorWorking
    miss: float  # rating − the unclipped prediction
    tastes: Vector  # taste + step × (miss × trait − penalty × taste)
    traits: Vector  # trait + step × (miss × the old taste − penalty × trait)
    next_miss: float  # with those, which may have overflowed


@dataclass(frozen=True)
class LearningCurve:
    """The RMSE after each round, from round 0. It ends before a round that diverged."""

    train: list[float]
    test: list[float]  # empty with no test rating
    diverged: int | None  # in which round

    def until(self, last: int) -> "LearningCurve":
        diverged = self.diverged if self.diverged is not None and self.diverged <= last else None
        return LearningCurve(self.train[: last + 1], self.test[: last + 1], diverged)

    @property
    def best_round(self) -> int | None:
        """The round with the lowest test RMSE."""
        return self.test.index(min(self.test)) if self.test else None

    @property
    def overfits(self) -> bool:
        """Whether the test RMSE has risen since its best round, while the training RMSE fell."""
        best = self.best_round
        return best is not None and loses(self.test[-1], self.test[best]) and loses(self.train[best], self.train[-1])


def factors_of(fit: Fit) -> Factors:
    unit = fit.unit("factors")
    assert isinstance(unit, Factors)
    return unit


def factor_working(fit: Fit, user: int, movie: int) -> FactorWorking:
    factors, cell = factors_of(fit), (np.array([user]), np.array([movie]))
    state = factors.learned()
    if factors.problem:
        raise InputError(factors.problem)
    raw = factors.predict(*cell)
    if factors.known_users[user] and factors.known_movies[movie]:
        base, tastes, traits = factors.base(*cell), state.tastes[user], state.traits[movie]
    else:
        base, tastes, traits = raw, np.empty(0), np.empty(0)
    return FactorWorking(base.item(), tastes, traits, raw.item(), fit.clip(raw).item())


def one_step(fit: Fit, user: int, movie: int) -> Step:
    rating = fit.training.at(user, movie)[0].item()
    if np.isnan(rating):
        raise InputError("A step learns from a training rating, and this cell has none.")
    before, only = factor_working(fit, user, movie), np.zeros(1, np.intp)
    tastes, traits = np.array([before.tastes]), np.array([before.traits])
    with np.errstate(all="ignore"):
        descend(
            only, only, np.array([rating - before.base]), tastes, traits, fit.method.step, fit.method.factor_penalty
        )
        after = rating - before.base - match(tastes[0], traits[0])
    return Step(rating, before, rating - before.raw, tastes[0], traits[0], after)


def learning_curves(evaluation: Evaluation, method: Method) -> Iterator[LearningCurve]:
    """Learn from the start by a method, and yield the curve so far after each round.

    For a round's whole table, see `Evaluation.under`.
    """
    assert evaluation.fit is not None
    ratings, fit = evaluation.ratings, Fit(evaluation.fit.training, evaluation.scale, method, like=evaluation.fit)
    factors, train, test = factors_of(fit), list[float](), list[float]()
    for state in factors.learn():
        errors = ratings.values - fit.clip(factors.predict_at(state, ratings.users, ratings.movies))
        for scores, part in ((train, ~ratings.test), (test, ratings.test)):
            if (score := rmse(errors[part])) is not None:
                scores.append(score)
        yield LearningCurve(train.copy(), test.copy(), state.round if state.diverged else None)


def directions(traits: Matrix) -> Matrix:
    """Place some movies on a plane: by their traits if they have two, and otherwise along the two main directions.

    >>> directions(np.array([[1.0, 1, 0], [-1, -1, 0]])).round(2) + 0
    array([[ 1.41,  0.  ],
           [-1.41,  0.  ]])
    """
    if traits.shape[1] > 2:
        centered = traits - traits.mean(axis=0)
        traits = centered @ np.linalg.svd(centered, full_matrices=False).Vh[:2].T
        traits *= np.where(traits[0] < 0, -1, 1)  # either sign is right, and the map should not flip at an edit
    return np.pad(traits, ((0, 0), (0, 2 - traits.shape[1])))
