"""The biases that minimize Σ(rating − mean − user bias − movie bias)²."""

from collections.abc import Callable

import numpy as np

from webapp.model.lists import group_means
from webapp.model.ratings import Index, Ratings, Vector


def least_squares(training: Ratings, deviations: Vector) -> tuple[Vector, Vector]:
    """Return the user and movie biases that fit best and, of those, the shortest vector.

    >>> training = Ratings.of((1, 2), [0, 0], [0, 1], [5, 2], [False] * 2)
    >>> [bias.round(9).tolist() for bias in least_squares(training, np.array([2.0, 1.0]))]
    [[1.0], [1.0, 0.0]]
    """
    user_count, movie_count = training.shape
    if movie_count <= user_count:
        return _solve(training.users, training.movies, user_count, movie_count, deviations)
    movie_bias, user_bias = _solve(training.movies, training.users, movie_count, user_count, deviations)
    return user_bias, movie_bias


def _solve(rows: Index, columns: Index, height: int, width: int, deviations: Vector) -> tuple[Vector, Vector]:
    """Solve for the columns' biases alone: a row's best bias is the mean of what they leave."""
    # Within an island, adding a number to the rows and taking it from the columns changes no error.
    # Holding one column of each island at 0 leaves just one solution.
    islands = _islands(columns, width + rows, width + height)
    free = islands[:width] != np.arange(width)
    row_counts = np.maximum(np.bincount(rows, minlength=height), 1)

    def left_over(values: Vector) -> Vector:
        row_means = np.bincount(rows, values, height) / row_counts
        return np.where(free, np.bincount(columns, values - row_means[rows], width), 0.0)

    column_bias = _conjugate_gradients(
        lambda bias: left_over(bias[columns]),
        left_over(deviations),
        np.maximum(np.bincount(columns, minlength=width), 1),
    )
    row_bias = group_means(rows, deviations - column_bias[columns], height)
    # Of all those shifts, this one gives the shortest vector.
    shift = group_means(islands, np.concatenate([column_bias, -row_bias]), width + height)[islands]
    return row_bias + shift[width:], column_bias - shift[:width]


def _islands(firsts: Index, seconds: Index, size: int) -> Index:
    """Label each node with the lowest node that a chain of the given links leads to.

    >>> _islands(np.array([3, 1]), np.array([2, 3]), 5).tolist()
    [0, 1, 1, 1, 4]
    """
    labels = np.arange(size)
    while ((first := labels[firsts]) != (second := labels[seconds])).any():
        np.minimum.at(labels, np.maximum(first, second), np.minimum(first, second))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels


def _conjugate_gradients(multiply: Callable[[Vector], Vector], target: Vector, counts: Index) -> Vector:
    """Solve multiply(x) = target to the last digit, with no matrix, scaling each step by the counts."""
    solution, residual = np.zeros(len(target)), target
    direction = residual / counts
    size = residual @ direction
    while size > 1e-30:
        change = multiply(direction)
        step = size / (direction @ change)
        solution, residual = solution + step * direction, residual - step * change
        size, previous = residual @ (residual / counts), size
        direction = residual / counts + size / previous * direction
    return solution
