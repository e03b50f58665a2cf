"""What the latent factors show of their working: one prediction, one step, and the learning curve."""

from dataclasses import dataclass

import numpy as np

from webapp.model.errors import InputError
from webapp.model.evaluation import Evaluation
from webapp.model.factors import Factors, descend
from webapp.model.fit import Fit
from webapp.model.ratings import Vector
from webapp.model.scores import loses, rmse
from webapp.model.unit import Watch, unwatched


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


@dataclass(frozen=True)
class LearningCurve:
    """The RMSE after each round, from round 0. It ends before a round that diverged."""

    train: list[float]
    test: list[float]  # empty with no test rating
    diverged: int | None  # in which round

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
    descend(only, only, np.array([rating - before.base]), tastes, traits, fit.method.step, fit.method.factor_penalty)
    return Step(rating, before, rating - before.raw, tastes[0], traits[0])


def learning_curve(evaluation: Evaluation, watch: Watch = unwatched) -> LearningCurve:
    """Learn again from the start, and score each round. For a round's whole table, see `Evaluation.under`."""
    ratings, fit, train, test = evaluation.ratings, evaluation.fit, list[float](), list[float]()
    for state in factors_of(fit).learn(watch) if fit else ():
        if state.diverged:
            return LearningCurve(train, test, state.round)
        assert fit
        errors = ratings.values - fit.clip(factors_of(fit).predict_at(state, ratings.users, ratings.movies))
        for scores, part in ((train, ~ratings.test), (test, ratings.test)):
            if (score := rmse(errors[part])) is not None:
                scores.append(score)
    return LearningCurve(train, test, None)
