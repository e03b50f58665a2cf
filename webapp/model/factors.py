"""The latent factors predictor: users' tastes and movies' traits, learned by gradient descent (Funk; Koren)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from webapp.model import compiled
from webapp.model.baseline import Baseline
from webapp.model.compiled import loop
from webapp.model.method import FACTOR_OPTIONS, Method
from webapp.model.ratings import Index, Matrix, Ratings, Vector
from webapp.model.unit import Unit, Watch, unwatched


@loop
def match(taste: Vector, trait: Vector) -> float:
    """Return Σ taste × trait.

    >>> float(match(np.array([1.0, 2.0]), np.array([3.0, -0.5])))
    2.0
    """
    total = 0.0
    for factor in range(len(taste)):
        total += taste[factor] * trait[factor]
    return total


@loop
def matches(users: Index, movies: Index, tastes: Matrix, traits: Matrix) -> Vector:
    totals = np.empty(len(users))
    for cell in range(len(users)):
        totals[cell] = match(tastes[users[cell]], traits[movies[cell]])
    return totals


@loop
def descend(
    users: Index, movies: Index, targets: Vector, tastes: Matrix, traits: Matrix, step: float, penalty: float
) -> None:
    """Visit each rating once, and move its user's tastes and its movie's traits so that they miss it by less."""
    for cell in range(len(users)):
        taste, trait = tastes[users[cell]], traits[movies[cell]]
        miss = targets[cell] - match(taste, trait)
        for factor in range(len(taste)):
            old_taste, old_trait = taste[factor], trait[factor]
            taste[factor] += step * (miss * old_trait - penalty * old_taste)
            trait[factor] += step * (miss * old_taste - penalty * old_trait)


@dataclass(frozen=True, eq=False)
class State:
    """Where learning stands. The row of a user or movie with no training rating means nothing."""

    round: int  # how many are done
    tastes: Matrix  # users × factors
    traits: Matrix  # movies × factors
    diverged: bool  # numbers grew past all bounds in this round, so there is no prediction


class Factors(Unit):
    """prediction = baseline + Σ taste × trait"""

    options = (*Baseline.options, *FACTOR_OPTIONS)

    def __init__(self, training: Ratings, baseline: Baseline, method: Method) -> None:
        self._training, self._baseline, self._method = training, baseline, method
        self._steps = self.steps(training, method)
        self._learned: State | None = None
        self.known_users = np.bincount(training.users, minlength=training.shape[0]) > 0
        self.known_movies = np.bincount(training.movies, minlength=training.shape[1]) > 0

    @staticmethod
    def is_on(method: Method) -> bool:
        return method.factors > 0

    @staticmethod
    def steps(training: Ratings, method: Method) -> float:
        return len(training) * (method.factors + 2) * (method.rounds + 1)

    def base(self, users: Index, movies: Index) -> Vector:
        """Return what Σ taste × trait is added to: the baseline, or 0 under factor_target=ratings."""
        return self._baseline.start(users, movies) if self._method.factor_target == "errors" else np.zeros(len(users))

    def learn(self, watch: Watch = unwatched) -> Iterator[State]:
        """Yield the random start, and then the state after each round. The same two arrays change in place."""
        method, training = self._method, self._training
        cells = training.users, training.movies
        random = np.random.RandomState(method.factor_seed)
        tastes, traits = (random.normal(0, 0.1, (count, method.factors)) for count in training.shape)
        targets = training.values - self.base(*cells)
        yield State(0, tastes, traits, False)
        for number in range(1, method.rounds + 1):
            with np.errstate(all="ignore"):
                compiled.update(
                    self._steps, descend, *cells, targets, tastes, traits, method.step, method.factor_penalty
                )
                # While this is finite, so is every sum of squared errors.
                bound = np.einsum("ij,ij", tastes, tastes) * np.einsum("ij,ij", traits, traits) * 2
            yield (state := State(number, tastes, traits, not np.isfinite(bound)))
            if state.diverged:
                return
            watch(number / method.rounds)

    def learned(self, watch: Watch = unwatched) -> State:
        """Return the last state."""
        if self._learned is None:
            *_, self._learned = self.learn(watch)
        return self._learned

    @property
    def problem(self) -> str:
        state = self.learned()
        problem = f"The factors diverged in round {state.round}, so they predict nothing. A smaller step helps."
        return problem if state.diverged else ""

    def predict(self, users: Index, movies: Index, watch: Watch = unwatched) -> Vector:
        return self.predict_at(self.learned(watch), users, movies)

    def predict_at(self, state: State, users: Index, movies: Index) -> Vector:
        """Predict from any state. A user or movie with no training rating keeps the baseline."""
        if state.diverged:
            return np.full(len(users), np.nan)
        steps = self._steps + len(users) * self._method.factors
        totals = compiled.run(steps, matches, users.copy(), movies.copy(), state.tastes, state.traits)
        known = self.known_users[users] & self.known_movies[movies]
        return np.where(known, self.base(users, movies) + totals, self._baseline.start(users, movies))
