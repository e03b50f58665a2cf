"""RMSE and MAE worked term by term, and the predictors side by side."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from webapp.model.evaluation import Evaluation
from webapp.model.fit import Predictor
from webapp.model.ratings import Index, Mask, Vector
from webapp.page.numbers import Numbers

Set = Literal["test", "train"]


class Term(NamedTuple):
    row: int
    column: int
    rating: float
    prediction: float
    error: float
    square: float


@dataclass(frozen=True)
class WorkedRmse:
    predictor: Predictor
    set: Set
    terms: list[Term]
    count: int
    rest: float  # the sum of the squares that are not listed
    total: float
    mean: float
    root: float
    squares: Numbers  # how to write the squares

    @property
    def unlisted(self) -> int:
        return self.count - len(self.terms)

    @property
    def addends(self) -> list[str]:
        return [self.squares(value) for value in (*(term.square for term in self.terms), self.rest)]


@dataclass(frozen=True)
class WorkedMae:
    terms: list[Term]
    count: int
    rest: float  # the sum of the errors' sizes that are not listed
    total: float
    mean: float
    sizes: Numbers  # how to write the sizes

    @property
    def unlisted(self) -> int:
        return self.count - len(self.terms)

    @property
    def addends(self) -> list[str]:
        return [self.sizes(value) for value in (*(abs(term.error) for term in self.terms), self.rest)]


class Contest(NamedTuple):
    row: int
    column: int
    rating: float
    predictions: list[float]
    errors: list[float]
    best: list[bool]
    worse: list[bool]  # than the predictor before it


def scored_set(evaluation: Evaluation) -> Set:
    """Choose the test cells, or the training cells where there are none."""
    return "test" if evaluation.ratings.test.any() else "train"


def in_set(evaluation: Evaluation, which: Set) -> Mask:
    """Say which entries of the ratings belong to a set."""
    return evaluation.ratings.test if which == "test" else ~evaluation.ratings.test


def worked_rmse(
    evaluation: Evaluation, predictor: Predictor, which: Set, numbers: Numbers, most: int, chosen: Index | None = None
) -> WorkedRmse | None:
    """List up to so many terms, unless the entries to list have been chosen."""
    ratings, root = evaluation.ratings, evaluation.rmse[predictor][which]
    if root is None:
        return None
    entries = np.flatnonzero(in_set(evaluation, which))
    errors = evaluation.errors(predictor)
    squares = errors[entries] ** 2
    terms = [
        Term(
            int(ratings.users[entry]),
            int(ratings.movies[entry]),
            ratings.values[entry],
            evaluation.predictions[predictor][entry],
            errors[entry],
            errors[entry] ** 2,
        )
        for entry in (_listed(evaluation, entries, squares, most) if chosen is None else chosen)
    ]
    total, listed = float(squares.sum()), [term.square for term in terms]
    written = numbers.fitting([*listed, total, root**2])
    return WorkedRmse(predictor, which, terms, len(entries), total - sum(listed), total, root**2, root, written)


def worked_mae(
    evaluation: Evaluation, predictor: Predictor, which: Set, numbers: Numbers, most: int
) -> WorkedMae | None:
    """List the same cells as the RMSE does."""
    squared, mean = worked_rmse(evaluation, predictor, which, numbers, most), evaluation.mae[predictor][which]
    if squared is None or mean is None:
        return None
    total, listed = mean * squared.count, [abs(term.error) for term in squared.terms]
    return WorkedMae(squared.terms, squared.count, total - sum(listed), total, mean, numbers.fitting([*listed, total]))


def comparison(evaluation: Evaluation, most: int) -> list[Contest]:
    """List the test cells, or those where the neighborhood did worst against the baseline."""
    ratings, entries = evaluation.ratings, np.flatnonzero(evaluation.ratings.test)
    names = [predictor for predictor in evaluation.predictors if not evaluation.problem(predictor)]
    errors = {predictor: evaluation.errors(predictor) for predictor in names}
    lost = errors["neighborhood"][entries] ** 2 - errors["baseline"][entries] ** 2

    def contest(entry: int) -> Contest:
        misses = np.abs([errors[predictor][entry] for predictor in names]).round(9)
        return Contest(
            int(ratings.users[entry]),
            int(ratings.movies[entry]),
            ratings.values[entry],
            [evaluation.predictions[predictor][entry] for predictor in names],
            [errors[predictor][entry] for predictor in names],
            (misses == misses.min()).tolist(),
            [False, *(np.diff(misses) > 0).tolist()],
        )

    return [contest(entry) for entry in _listed(evaluation, entries, lost, most)]


def largest(sizes: Vector, most: int) -> Index:
    """Return where the largest values are, largest first. A tie goes to the earlier.

    >>> largest(np.array([1.0] * 50 + [2.0]), 3).tolist()
    [50, 0, 1]
    """
    sizes = sizes.round(9)
    top = np.flatnonzero(sizes >= np.partition(sizes, -most)[-most]) if len(sizes) > most else np.arange(len(sizes))
    return top[np.argsort(-sizes[top], kind="stable")[:most]]


def _listed(evaluation: Evaluation, entries: Index, sizes: Vector, most: int) -> Index:
    """Choose all entries, movie by movie as the lecture lists them, or else the largest with room for a total."""
    if len(entries) > most:
        return entries[largest(sizes, most - 1)]
    return entries[np.argsort(evaluation.ratings.movies[entries], kind="stable")]
