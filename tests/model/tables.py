"""Tables for the model's tests: the examples, and generated ones."""

from pathlib import Path

import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from tests.reference import Cell, Grid
from webapp.model.method import OPTIONS, PRESETS, Method
from webapp.model.ratings import Index, Ratings

PREDICTORS = ("mean", "baseline", "neighborhood")
EXAMPLES = Path(__file__).parents[2] / "webapp" / "examples"
repeatable = settings(
    derandomize=True, database=None, deadline=None, max_examples=200, suppress_health_check=list(HealthCheck)
)


def ratings_of(grid: Grid, test: set[Cell] | frozenset[Cell] = frozenset()) -> Ratings:
    values = np.array(grid, np.float64)
    users, movies = all_cells(values.shape)
    return Ratings.of(values.shape, users, movies, values.ravel(), [cell in test for cell in np.ndindex(values.shape)])


def grid_of(ratings: Ratings) -> tuple[Grid, set[Cell]]:
    values, test = ratings.at(*np.indices(ratings.shape))
    return np.where(np.isnan(values), None, values).tolist(), {
        (row, column) for row, column in np.argwhere(test).tolist()
    }


def all_cells(shape: tuple[int, int]) -> tuple[Index, Index]:
    users, movies = np.indices(shape)
    return users.ravel(), movies.ravel()


def example(file: str = "lecture.csv") -> tuple[list[str], list[str], Ratings]:
    """Return an example's users, movies and ratings."""
    header, *rows = (line.split(",") for line in (EXAMPLES / file).read_text("utf-8").splitlines())
    grid = [[float(text.rstrip("*")) if text else None for text in row[1:]] for row in rows]
    test = {(user, movie) for user, row in enumerate(rows) for movie, text in enumerate(row[1:]) if "*" in text}
    return [row[0] for row in rows], header[1:], ratings_of(grid, test)


@st.composite
def tables(draw: st.DrawFn) -> Ratings:
    """Small tables from full to empty, whose few distinct values make ties and constant vectors common."""
    shape = draw(st.sampled_from([6, 5, 8, 4, 3, 2, 1])), draw(st.sampled_from([5, 7, 4, 9, 3, 2, 1]))
    palette = draw(
        st.sampled_from([(1, 2, 3, 4, 5), (1, 5), (1.5, 3, 4.5, 5), (1.1, 3.3, 4.7), (10 / 3, 2.1, 4.999), (3.7,)])
    )
    filled = draw(st.sampled_from([0.7, 0.5, 0.9, 1, 0.3, 0.1]))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    values = np.where(random.random(shape) < filled, random.choice(palette, shape), np.nan).ravel()
    return Ratings.of(shape, *all_cells(shape), values, random.random(len(values)) < 0.2)


@st.composite
def _any_options(draw: st.DrawFn) -> Method:
    numbers = {
        "user_penalty": [15, 0, 0.5],
        "movie_penalty": [10, 0, 2],
        "min_shared": [1, 1, 2, 3],
        "shrinkage": [0, 0, 0.5, 100],
        "k": [1, 2, 3, 40],
        "damping": [0, 0.025, 2],
        "factors": [0, 1, 3],
        "step": [0.05, 0.01],
        "factor_penalty": [0.1, 0],
        "rounds": [6, 0, 1],
        "factor_seed": [0, 7],
    }
    options = {name: draw(st.sampled_from(numbers.get(name) or kind.__args__)) for name, kind in OPTIONS.items()}
    return Method(**options | ({"rank": "positive"} if options["combine"] == "ratings" else {}))


methods = _any_options() | _any_options() | st.sampled_from(list(PRESETS.values()))
