"""The similarity of two items: the cosine of their centered ratings.

An *item* is what is compared, and a *rater* is what two items share. Between movies, the items are
movies and the raters are users. Between users it is the other way round, and nothing else differs.
"""

import math
from typing import NamedTuple

import numpy as np

from webapp.model.compiled import loop
from webapp.model.lists import Lists, group_means
from webapp.model.ratings import Index, Matrix, Ratings, Vector
from webapp.model.scores import TINY


class Vectors(NamedTuple):
    """The centered training ratings, and the options for comparing them."""

    by_item: Lists  # each item's raters
    by_rater: Lists  # each rater's items
    squares: Vector  # each item's Σ a² over all its raters
    pearson: bool  # center=shared-mean
    whole_lengths: bool  # norm=all
    min_shared: int
    shrinkage: float


def centered(training: Ratings, errors: Vector, center: str) -> Vector:
    """Return each training rating less its center. A shared mean is taken off later, pair by pair."""
    values = errors if center == "baseline" else training.values
    if center in ("user-mean", "movie-mean"):
        groups = training.users if center == "user-mean" else training.movies
        values = values - group_means(groups, values, 0)[groups]
    return denoised(values)


def denoised(values: Vector) -> Vector:
    """Return the values with those that are zero on paper set to zero."""
    return np.where(np.abs(values) < TINY, 0.0, values)


@loop
def shared_sums(item: int, vectors: Vectors) -> Matrix:
    """Return n, Σ ab, Σ a² and Σ b² of one item against each other, over the raters that they share."""
    by_item, by_rater = vectors.by_item, vectors.by_rater
    sums = np.zeros((len(vectors.squares), 4))
    means = np.zeros((len(sums) if vectors.pearson else 0, 2))
    for own in range(by_item.starts[item], by_item.starts[item + 1]):
        rater, a = by_item.members[own], by_item.values[own]
        for theirs in range(by_rater.starts[rater], by_rater.starts[rater + 1]):
            other, b = by_rater.members[theirs], by_rater.values[theirs]
            sums[other, 0] += 1
            if vectors.pearson:
                # Welford's way to sum about the pair's own means, which leaves a constant vector at exactly 0.
                share = 1 / sums[other, 0]
                da, db = a - means[other, 0], b - means[other, 1]
                means[other, 0] += da * share
                means[other, 1] += db * share
                sums[other, 1] += da * db * (1 - share)
                sums[other, 2] += da * da * (1 - share)
                sums[other, 3] += db * db * (1 - share)
            else:
                sums[other, 1] += a * b
                sums[other, 2] += a * a
                sums[other, 3] += b * b
    return sums


@loop
def cosine(product: float, first_squares: float, second_squares: float) -> float:
    """Return Σ ab ÷ (‖a‖ × ‖b‖), or NaN if either vector is zero.

    >>> cosine(-6, 4, 25)
    -0.6
    """
    if min(first_squares, second_squares) < TINY**2:
        return math.nan
    value = product / math.sqrt(first_squares * second_squares)
    return 0.0 if abs(value) < TINY else min(max(value, -1.0), 1.0)


@loop
def shrink(shared: float, shrinkage: float) -> float:
    """Return (n − 1) ÷ (n − 1 + shrinkage) for n shared raters, or 1 with no shrinkage.

    >>> shrink(1, 100), shrink(101, 100), shrink(1, 0)
    (0.0, 0.5, 1.0)
    """
    return (shared - 1) / (shared - 1 + shrinkage) if shrinkage else 1.0


@loop
def similar(items: Index, vectors: Vectors) -> Lists:
    """Return a list for each given item: the others to which it has a similarity, and that similarity."""
    width, count = len(vectors.squares), 0
    starts = np.zeros(len(items) + 1, np.uint32)
    others, similarities = np.empty(len(items) * width, np.uint32), np.empty(len(items) * width)
    for row, item in enumerate(items):
        sums = shared_sums(item, vectors)
        for other in range(width):
            shared, product, first, second = sums[other, 0], sums[other, 1], sums[other, 2], sums[other, 3]
            if shared < vectors.min_shared or other == item:
                continue
            if vectors.whole_lengths:
                first, second = vectors.squares[item], vectors.squares[other]
            value = cosine(product, first, second) * shrink(shared, vectors.shrinkage)
            if not math.isnan(value):
                others[count], similarities[count] = other, 0.0 if abs(value) < TINY else value
                count += 1
        starts[row + 1] = count
    return Lists(starts, others[:count], similarities[:count])
