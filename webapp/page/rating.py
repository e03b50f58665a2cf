"""What the screen and the phones show of the class's ratings."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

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
    skipped: bool  # not seen, or passed over


def rating_summary(scene: Scene) -> RatingSummary:
    ratings, training = scene.table.ratings, scene.table.ratings.training
    users, movies = ratings.shape
    counts = np.bincount(training.movies, minlength=movies).tolist()
    totals = np.bincount(training.movies, training.values, movies).tolist()
    averages = [Average(n, totals[n] / count if count else None, count) for n, count in enumerate(counts)]
    given = np.bincount(ratings.users, minlength=users).tolist()
    return RatingSummary(users, len(ratings), averages, list(enumerate(given))[: -NEWEST - 1 : -1])


def own_ratings(
    scene: Scene, user: int | None, unseen: Collection[int], waiting: Mapping[int, float | None], finished: bool
) -> list[OwnRating]:
    """Return a student's row, with the ratings that are still waiting to be put in it."""
    ids, row = scene.document.movies.ids.tolist(), scene.document.users.position(user)
    values, test = np.full(len(ids), np.nan), np.zeros(len(ids), np.bool_)
    if row is not None:
        values, test = scene.table.ratings.at(np.full(len(ids), row), np.arange(len(ids)))
    own, passed = [], finished
    for column, movie in reversed(list(enumerate(ids))):
        rating = waiting.get(movie, None if np.isnan(values[column]) else float(values[column]))
        hidden = (user, movie) in scene.hidden
        blank = rating is None and not hidden
        not_seen = blank and (movie in unseen or movie in waiting)
        passed = passed or not_seen or not blank
        own.append(
            OwnRating(column, movie, rating, bool(test[column]) and not blank, not_seen, hidden, blank and passed)
        )
    return own[::-1]


def own_predictions(scene: Scene, user: int | None) -> dict[int, float]:
    """Return the neighborhood's prediction for each movie, by identity."""
    ids, row = scene.document.movies.ids.tolist(), scene.document.users.position(user)
    if row is None or scene.fit is None:
        return {}
    predicted = scene.fit.predict("neighborhood", np.full(len(ids), row), np.arange(len(ids)))
    return dict(zip(ids, predicted.tolist(), strict=True))
