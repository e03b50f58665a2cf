"""The tables to measure on: MovieLens, and made-up ones that are shaped like it."""

from pathlib import Path

import numpy as np

from webapp.model.ratings import Index, Ratings
from webapp.model.table import Table


def generate(users: int, movies: int, ratings: int, seed: int) -> Ratings:
    """Return whole ratings from 1 to 5, of which 20% are test ratings.

    As in MovieLens, a few users and movies have most of the ratings, and a rating is the sum of a
    mean, two biases, a match of tastes and noise.
    """
    random = np.random.default_rng(seed)
    activity, popularity = random.lognormal(0, 1.0, users), random.lognormal(0, 1.5, movies)
    # The first cells to ring, when each has an exponential clock, are a weighted sample without repeats.
    clocks = random.standard_exponential((users, movies), np.float32)
    clocks /= activity[:, None]
    clocks /= popularity
    rows, columns = np.divmod(np.sort(np.argpartition(clocks.ravel(), ratings - 1)[:ratings]), movies)
    tastes, traits = random.normal(0, 0.5, (users, 4)), random.normal(0, 0.5, (movies, 4))
    values = (
        3.55
        + random.normal(0, 0.45, users)[rows]
        + random.normal(0, 0.5, movies)[columns]
        + (tastes[rows] * traits[columns]).sum(axis=1)
        + random.normal(0, 0.75, ratings)
    )
    test = random.permutation(ratings) < round(ratings / 5)
    return Ratings.of((users, movies), rows, columns, values.round().clip(1, 5), test)


def uniform(users: int, movies: int, ratings: int, seed: int) -> Ratings:
    """Return random training ratings in evenly spread cells, and no test rating."""
    random = np.random.default_rng(seed)
    rows, columns = np.divmod(random.choice(users * movies, ratings, replace=False), movies)
    return Ratings.of((users, movies), rows, columns, random.integers(1, 6, ratings), np.zeros(ratings, bool))


def read_movielens(path: Path) -> Ratings:
    """Read MovieLens from its folder or its ratings.csv, with every fifth rating as a test rating."""
    lines = np.loadtxt(path / "ratings.csv" if path.is_dir() else path, delimiter=",", skiprows=1)
    users, movies = _numbered(lines[:, 0]), _numbered(lines[:, 1])
    shape = int(users.max()) + 1, int(movies.max()) + 1
    return Ratings.of(shape, users, movies, lines[:, 2], np.arange(len(lines)) % 5 == 4)


def _numbered(ids: np.ndarray) -> Index:
    """Number ids in the order of their first appearance."""
    _, first, inverse = np.unique(ids, return_index=True, return_inverse=True)
    return first.argsort().argsort()[inverse]


def as_table(ratings: Ratings, **settings) -> Table:
    users, movies = (
        tuple(f"{kind} {n + 1}" for n in range(size))
        for kind, size in zip(("User", "Movie"), ratings.shape, strict=True)
    )
    return Table("Benchmark", users, movies, ratings, **settings)
