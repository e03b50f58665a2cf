"""What the neighborhood shows of its working. Users and movies are row and column numbers."""

import math
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING

import numpy as np

from webapp.model.neighborhood import Neighborhood, distance
from webapp.model.ratings import Index, Matrix
from webapp.model.similarity import cosine, denoised, shrink

if TYPE_CHECKING:
    from webapp.model.fit import Fit


@dataclass(frozen=True)
class Term:
    """One chosen neighbor's part in a prediction."""

    neighbor: int
    user: int  # with movie, the cell that the neighbor is asked about
    movie: int
    similarity: float
    shared: int
    rating: float | None  # None when that cell has no training rating, and so adds nothing
    start: float  # the baseline that the cell's error is measured from
    contribution: float  # similarity × (error or rating) ÷ divisor

    @property
    def error(self) -> float | None:
        return None if self.rating is None else self.rating - self.start


@dataclass(frozen=True)
class Working:
    """Every step from the mean to one cell's neighborhood prediction."""

    user: int
    movie: int
    mean: float
    user_bias: float
    movie_bias: float
    raw_baseline: float  # mean + both biases
    baseline: float  # the baseline predictor's output
    start: float  # what the neighborhood builds on: clipped only under clip=always
    terms: tuple[Term, ...]  # nearest first
    tied: tuple[int, ...]  # those as near as the last chosen neighbor, which lost by coming later
    candidates: int  # how many could be a neighbor, whether or not their cell has a rating
    divisor: float  # Σ |similarity| over the terms with a rating, plus damping where it applies
    raw_neighborhood: float
    neighborhood: float


@dataclass(frozen=True, eq=False)
class Pair:
    """The working of one similarity."""

    first: int
    second: int
    shared: Index  # the users (or, between users, the movies) with a training rating for both
    vectors: Matrix  # 2 × shared: the ratings after centering
    product: float  # Σ of the two vectors' products
    lengths: tuple[float, float]
    counts: tuple[int, int]  # how many cells each length covers: more than are shared under norm=all
    cosine: float | None  # None when the similarity is undefined
    shrink: float  # the factor from shrinkage, or 1
    similarity: float | None


@dataclass(frozen=True, eq=False)
class Similarities:
    """The similarities among some movies (or users), in the order that they were asked for."""

    values: Matrix  # NaN where undefined, and on the diagonal
    shared: Index  # a matrix: how many cells each pair shares
    nearest: Index  # each one's nearest neighbor in the whole table, or -1


def cell_working(fit: "Fit", user: int, movie: int) -> Working:
    neighborhood, method, cell = fit.neighborhood, fit.method, (np.array([user]), np.array([movie]))
    rater, item = neighborhood.turn(user, movie)
    others, similarities = neighborhood.ranked(neighborhood.similar(np.array([item]))).at(0)
    used, rated = neighborhood.chosen(rater, others)
    pool = np.arange(len(others)) if method.pool == "nearest" else np.flatnonzero(rated[others])
    shown, rest = pool[: neighborhood.k], pool[neighborhood.k :].tolist()
    divisor = float(np.abs(similarities[used]).sum()) + (method.damping if method.combine == "errors" else 0)
    cells = neighborhood.turn(np.full(len(shown), rater), others[shown])
    ratings, starts = fit.training.at(*cells)[0], fit.start(*cells)
    products = similarities[shown] * (ratings - starts if method.combine == "errors" else ratings)
    shared = neighborhood.shared(item)
    terms = tuple(
        Term(
            neighbor=int(others[place]),
            user=int(cells[0][n]),
            movie=int(cells[1][n]),
            similarity=float(similarities[place]),
            shared=int(shared[others[place]]),
            rating=float(ratings[n]) if rated[others[place]] else None,
            start=float(starts[n]),
            contribution=float(products[n]) / divisor if rated[others[place]] else 0.0,
        )
        for n, place in enumerate(shown)
    )
    tied = takewhile(lambda place: distance(similarities[place]) == distance(terms[-1].similarity), rest)
    raw_baseline, raw = fit.unclipped("baseline", *cell), neighborhood.predict(*cell)
    return Working(
        user=user,
        movie=movie,
        mean=fit.mean,
        user_bias=float(fit.user_bias[user]),
        movie_bias=float(fit.movie_bias[movie]),
        raw_baseline=raw_baseline.item(),
        baseline=fit.clip(raw_baseline).item(),
        start=fit.start(*cell).item(),
        terms=terms,
        tied=tuple(others[list(tied)].tolist()),
        candidates=len(others),
        divisor=divisor,
        raw_neighborhood=raw.item(),
        neighborhood=fit.clip(raw).item(),
    )


def pair_working(neighborhood: Neighborhood, first: int, second: int) -> Pair:
    options = neighborhood.vectors
    (raters, a), (other_raters, b) = options.by_item.at(first), options.by_item.at(second)
    shared, here, there = np.intersect1d(raters, other_raters, assume_unique=True, return_indices=True)
    vectors = np.array([a[here], b[there]])
    if options.pearson and len(shared):
        vectors = denoised(vectors - vectors.mean(axis=1, keepdims=True))
    a, b = (a, b) if options.whole_lengths else vectors
    others, values = neighborhood.similar(np.array([first])).at(0)
    similarity = values[others == second].item() if second in others else None
    product, squares = float(vectors[0] @ vectors[1]), (float(a @ a), float(b @ b))
    plain = None if similarity is None else cosine(product, *squares)
    return Pair(
        first=first,
        second=second,
        shared=shared,
        vectors=vectors,
        product=0.0 if plain == 0 else product,
        lengths=(math.sqrt(squares[0]), math.sqrt(squares[1])),
        counts=(len(a), len(b)),
        cosine=plain,
        shrink=shrink(max(len(shared), 1), options.shrinkage),
        similarity=similarity,
    )


def similarities_among(neighborhood: Neighborhood, items: Index) -> Similarities:
    size = len(items)
    found = Similarities(np.empty((size, size)), np.empty((size, size), np.intp), np.full(size, -1))
    for row, item in enumerate(items.tolist()):
        lists, values = neighborhood.similar(np.array([item])), np.full(neighborhood.width, np.nan)
        values[lists.members] = lists.values
        found.values[row], found.shared[row] = values[items], neighborhood.shared(item)[items]
        if len((ranked := neighborhood.ranked(lists)).members):
            found.nearest[row] = ranked.members[0]
    return found
