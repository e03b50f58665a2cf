"""The three predictors, fitted to the training ratings."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from webapp.model.arrays import batches
from webapp.model.baseline import ROUNDS, biases, regularized
from webapp.model.layout import Layout
from webapp.model.method import Method
from webapp.model.neighborhood import Chosen, Neighborhood
from webapp.model.ranking import BATCH, distance
from webapp.model.ratings import Index, Ratings, Vector
from webapp.model.scale import Scale
from webapp.model.working import Pair, Similarities, Term, Working

Predictor = Literal["mean", "baseline", "neighborhood"]
Watch = Callable[[float], None]


def predictors(method: Method) -> tuple[Predictor, ...]:
    """Return the predictors that a method has switched on, simplest first."""
    return get_args(Predictor)


class Fit:
    """Answers questions about any cells, computing only what they need. Threads may share one."""

    def __init__(self, training: Ratings, scale: Scale, method: Method) -> None:
        if not len(training):
            raise ValueError("A fit needs at least one training rating.")
        self.training, self.scale, self.method = training, scale, method
        self.predictors = predictors(method)
        self.mean = float(training.values.mean())
        self.user_bias, self.movie_bias = biases(training, self.mean, method)
        self._layout = Layout(training, method)

    @cached_property
    def neighborhood(self) -> Neighborhood:
        layout = self._layout
        return Neighborhood(layout, layout.values - self.start(layout.users, layout.movies), self.method)

    @cached_property
    def user_bias_a_round_earlier(self) -> Vector:
        """Under `regularized`, the users' biases that the movies' were last found from."""
        return regularized(self.training, self.training.values - self.mean, self.method, ROUNDS - 1)[0]

    def predict(self, predictor: Predictor, users: Index, movies: Index, watch: Watch | None = None) -> Vector:
        """Return one predictor's predictions for a list of cells."""
        return self._clip(self.unclipped(predictor, users, movies, watch))

    def unclipped(self, predictor: Predictor, users: Index, movies: Index, watch: Watch | None = None) -> Vector:
        """Return those predictions before the last clip."""
        users, movies = np.asarray(users, np.intp), np.asarray(movies, np.intp)
        if watch:
            watch(0)
        if predictor == "mean":
            return np.full(len(users), self.mean)
        if predictor == "baseline":
            return self._raw_baseline(users, movies)
        return self.neighborhood.predict(*self._layout.turn(users, movies), self.start(users, movies))

    def start(self, users: Index, movies: Index) -> Vector:
        """Return the baseline that errors are measured from: clipped only under clip=always."""
        baseline = self._raw_baseline(users, movies)
        return self._clip(baseline) if self.method.clip == "always" else baseline

    def _raw_baseline(self, users: Index, movies: Index) -> Vector:
        return self.mean + self.user_bias[users] + self.movie_bias[movies]

    def _clip(self, values: Vector) -> Vector:
        return values if self.method.clip == "never" else values.clip(self.scale.low, self.scale.high)

    def working(self, user: int, movie: int) -> Working:
        """Return every step from the mean to one cell's neighborhood prediction."""
        users, movies = np.array([user]), np.array([movie])
        raters, items = self._layout.turn(users, movies)
        start = self.start(users, movies)
        chosen = next(self.neighborhood.choose(raters, items), Chosen.nobody())
        raw, divisor = self.neighborhood.combine(chosen, start)
        _, candidates, similarities = self.neighborhood.ranking.complete(items)
        terms = self._terms(raters, items, chosen, divisor.item())
        tied = np.zeros(len(candidates), np.bool_)
        if terms:
            last = (candidates == terms[-1].neighbor).argmax()
            tied[last + 1 :] = distance(similarities[last + 1 :]) == distance(similarities[last : last + 1])
            if self.method.pool == "rated":
                tied &= self._layout.entries[raters, candidates] >= 0
        return Working(
            user=user,
            movie=movie,
            mean=self.mean,
            user_bias=float(self.user_bias[user]),
            movie_bias=float(self.movie_bias[movie]),
            raw_baseline=self._raw_baseline(users, movies).item(),
            baseline=self._clip(start).item(),
            start=start.item(),
            terms=terms,
            tied=tuple(candidates[tied].tolist()),
            candidates=len(candidates),
            divisor=divisor.item(),
            raw_neighborhood=raw.item(),
            neighborhood=self._clip(raw).item(),
        )

    def _terms(self, raters: Index, items: Index, chosen: Chosen, divisor: float) -> tuple[Term, ...]:
        layout = self._layout
        kept = (chosen.weights if self.method.pool == "rated" else chosen.similarities) != 0
        neighbors, similarities, entries = (
            chosen.neighbors[kept],
            chosen.similarities[kept],
            chosen.entries[kept],
        )
        users, movies = layout.turn(raters.repeat(len(neighbors)), neighbors)
        shared = layout.shared_counts(items.repeat(len(neighbors)), neighbors)
        starts = self.start(users, movies)
        products = similarities * self.neighborhood.opinions[entries]
        return tuple(
            Term(
                neighbor=int(neighbors[place]),
                user=int(users[place]),
                movie=int(movies[place]),
                similarity=float(similarities[place]),
                shared=int(shared[place]),
                rating=float(layout.values[entry]) if entry >= 0 else None,
                start=float(starts[place]),
                contribution=float(products[place]) / divisor if entry >= 0 else 0.0,
            )
            for place, entry in enumerate(entries.tolist())
        )

    def pair(self, first: int, second: int) -> Pair:
        """Return the working of the similarity of two movies (or, between users, two users)."""
        return self.neighborhood.similarity.pair(first, second)

    def similarities(self, items: Index) -> Similarities:
        """Return the similarities among some movies (or users), and each one's nearest neighbor."""
        items = np.asarray(items, np.intp)
        similarity, size = self.neighborhood.similarity, len(items)
        values, shared = np.empty((size, size)), self._layout.shared_counts(items[:, None], items)
        nearest, nearest_values = np.full(size, -1), np.full(size, np.nan)
        for batch in batches(similarity.costs[items], BATCH):
            cosines = similarity.of(items[batch])
            rows = np.full((len(items[batch]), self._layout.width), np.nan)
            rows[cosines.rows, cosines.items] = cosines.shrunk
            values[batch] = rows[:, items]
        if size:
            counts, neighbors, similarities = self.neighborhood.ranking.of(items)
            firsts = (counts.cumsum() - counts)[counts > 0]
            nearest[counts > 0], nearest_values[counts > 0] = neighbors[firsts], similarities[firsts]
        return Similarities(values, shared, nearest, nearest_values)
