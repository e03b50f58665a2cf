"""What the screen and the phones show of rating and guessing."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from webapp.model.fit import Predictor, predictors
from webapp.model.scores import rmse
from webapp.page.scene import Scene

NEWEST = 6


class Average(NamedTuple):
    column: int
    value: float | None
    ratings: int


@dataclass(frozen=True)
class RatingSummary:
    students: int
    ratings: int
    averages: list[Average]  # of training ratings: the others must show only in their own errors
    newest: list[tuple[int, int]]  # a row, and how many ratings it has


class OwnRating(NamedTuple):
    column: int
    id: int
    rating: float | None
    test: bool
    unseen: bool
    hidden: bool  # the class is guessing it
    prediction: float | None


class Guessed(NamedTuple):
    key: str
    row: int
    column: int
    guesses: list[float]
    hints: list[tuple[int, float]]  # some of this user's training ratings
    rating: float | None  # None until the reveal
    average: float | None
    tally: list[tuple[float, int]]


@dataclass(frozen=True)
class GuessSummary:
    open: bool
    cells: list[Guessed]
    students: int  # the most who guessed any one cell
    scored: int  # how many cells the scores cover
    class_rmse: float | None
    predictors: dict[Predictor, float | None]  # on the same cells

    def rmse_of(self, guesses: dict[str, float]) -> float | None:
        known = [(cell.rating, guesses[cell.key]) for cell in self.cells if cell.key in guesses]
        return rmse(np.array([rating - guess for rating, guess in known if rating is not None]))


def rating_summary(scene: Scene) -> RatingSummary:
    ratings, training = scene.table.ratings, scene.table.ratings.training
    users, movies = ratings.shape
    counts = np.bincount(training.movies, minlength=movies).tolist()
    totals = np.bincount(training.movies, training.values, movies).tolist()
    averages = [Average(n, totals[n] / count if count else None, count) for n, count in enumerate(counts)]
    given = np.bincount(ratings.users, minlength=users).tolist()
    return RatingSummary(users, len(ratings), averages, list(enumerate(given))[: -NEWEST - 1 : -1])


def own_ratings(scene: Scene, row: int | None, answered: set[int]) -> list[OwnRating]:
    ids = scene.document.movies.ids.tolist()
    if row is None:
        return [OwnRating(column, movie, None, False, False, False, None) for column, movie in enumerate(ids)]
    rows, columns = np.full(len(ids), row), np.arange(len(ids))
    values, test = scene.table.ratings.at(rows, columns)
    predictions = scene.fit.predict("neighborhood", rows, columns).tolist() if scene.fit else [None] * len(ids)
    own = []
    for column, movie in enumerate(ids):
        rating = None if np.isnan(values[column]) else float(values[column])
        hidden = (scene.identity("user", row), movie) in scene.hidden
        unseen = rating is None and movie in answered and not hidden
        own.append(OwnRating(column, movie, rating, bool(test[column]), unseen, hidden, predictions[column]))
    return own


def guess_summary(scene: Scene, cells: list[list[int]], answers: dict[str, list[float]]) -> GuessSummary:
    """Sum up a guess. While it is open the scene has no value for its cells, so neither has the summary."""
    table, guessed = scene.table, []
    choices = np.array(table.scale.choices())
    for user, movie in cells:
        if (cell := scene.document.position(user, movie)) is None:
            continue
        row, column = cell
        guesses, (value, test) = answers.get(f"{user}.{movie}", []), table.ratings.at(row, column)
        theirs = table.ratings.training.where(table.ratings.training.users == row)
        nearest = np.abs(np.subtract.outer(guesses, choices)).argmin(axis=1)
        guessed.append(
            Guessed(
                f"{user}.{movie}",
                row,
                column,
                guesses,
                list(zip(theirs.movies[:6].tolist(), theirs.values[:6].tolist(), strict=True)),
                float(value) if test else None,
                float(np.mean(guesses)) if guesses else None,
                list(zip(choices.tolist(), np.bincount(nearest, minlength=len(choices)).tolist(), strict=True)),
            )
        )
    scored = [cell for cell in guessed if cell.rating is not None and cell.guesses]
    ratings = np.array([cell.rating for cell in scored])
    rows, columns = np.array([(cell.row, cell.column) for cell in scored], np.intp).reshape(-1, 2).T
    return GuessSummary(
        bool(scene.hidden),
        guessed,
        max((len(cell.guesses) for cell in guessed), default=0),
        len(scored),
        rmse(ratings - np.array([cell.average for cell in scored])),
        {
            predictor: rmse(ratings - scene.fit.predict(predictor, rows, columns)) if scene.fit else None
            for predictor in predictors(scene.table.method)
        },
    )
