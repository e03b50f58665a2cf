"""The first two predictors: the mean, and the mean with a bias for each user and each movie."""

import numpy as np

from webapp.model.least_squares import least_squares
from webapp.model.lists import group_means
from webapp.model.method import Method
from webapp.model.ratings import Index, Ratings, Vector
from webapp.model.scale import Scale
from webapp.model.unit import Unit, Watch, unwatched

ROUNDS = 10


class Baseline(Unit):
    """prediction = mean + user bias + movie bias"""

    options: tuple[str, ...] = ("baseline", "user_penalty", "movie_penalty", "clip")

    def __init__(self, training: Ratings, scale: Scale, method: Method) -> None:
        self._scale, self._clip = scale, method.clip
        self.mean = float(training.values.mean())
        self.user_bias, self.movie_bias = biases(training, self.mean, method)

    def predict(self, users: Index, movies: Index, watch: Watch = unwatched) -> Vector:
        return self.mean + self.user_bias[users] + self.movie_bias[movies]

    def start(self, users: Index, movies: Index) -> Vector:
        """Return the baseline that later predictors build on: clipped only under clip=always."""
        predictions = self.predict(users, movies)
        return self.clip(predictions) if self._clip == "always" else predictions

    def clip(self, values: Vector) -> Vector:
        return values if self._clip == "never" else values.clip(self._scale.low, self._scale.high)


class Mean(Unit):
    """prediction = the mean of the training ratings"""

    def __init__(self, training: Ratings, baseline: Baseline, method: Method) -> None:
        self._mean = baseline.mean

    def predict(self, users: Index, movies: Index, watch: Watch = unwatched) -> Vector:
        return np.full(len(users), self._mean)


def biases(training: Ratings, mean: float, method: Method) -> tuple[Vector, Vector]:
    """Return each user's and each movie's bias. One with no training rating gets 0.

    >>> biases(Ratings.of((2, 2), [0, 0, 1], [0, 1, 0], [5, 3, 1], [False] * 3), 3, Method())
    (array([ 1., -2.]), array([0., 0.]))
    """
    (user_count, movie_count), deviations = training.shape, training.values - mean
    if method.baseline == "least-squares":
        return least_squares(training, deviations)
    if method.baseline == "regularized":
        return regularized(training, deviations, method)
    user_bias = group_means(training.users, deviations, user_count)
    movie_bias = group_means(training.movies, deviations, movie_count)
    return (
        user_bias if method.has_bias("user") else np.zeros(user_count),
        movie_bias if method.has_bias("movie") else np.zeros(movie_count),
    )


def regularized(training: Ratings, deviations: Vector, method: Method, rounds: int = ROUNDS) -> tuple[Vector, Vector]:
    """Alternate bias = Σ(rating − mean − the other bias) ÷ (penalty + count), after Koren (2010)."""
    (user_count, movie_count), users, movies = training.shape, training.users, training.movies
    user_divisor = np.maximum(np.bincount(users, minlength=user_count) + method.user_penalty, 1)
    movie_divisor = np.maximum(np.bincount(movies, minlength=movie_count) + method.movie_penalty, 1)
    user_bias = np.zeros(user_count)
    for _ in range(rounds):
        movie_bias = np.bincount(movies, deviations - user_bias[users], movie_count) / movie_divisor
        user_bias = np.bincount(users, deviations - movie_bias[movies], user_count) / user_divisor
    return user_bias, movie_bias
