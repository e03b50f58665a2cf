"""A table, and the ways to choose its test set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Self

import numpy as np

from ratings_lab import display
from ratings_lab.results import Result
from webapp.files.held_out import with_test_file
from webapp.files.paths import choices_for, open_path
from webapp.model import table as model
from webapp.model.errors import InputError
from webapp.model.evaluation import evaluate
from webapp.model.limits import check_cells
from webapp.model.method import PRESETS
from webapp.model.ratings import Mask, Matrix
from webapp.model.splits import hold_out_percent


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Users in rows and movies in columns. A table never changes: its methods return new ones."""

    source: model.Table
    notes: tuple[str, ...] = ()  # how it was read and split, in sentences
    carries_method: bool = False  # it came from a table file
    movie_ids: tuple[str, ...] = ()  # from a file that has ids besides titles

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def users(self) -> tuple[str, ...]:
        return self.source.users

    @property
    def movies(self) -> tuple[str, ...]:
        return self.source.movies

    @property
    def scale(self) -> tuple[float, float]:
        return self.source.scale.low, self.source.scale.high

    @property
    def ratings(self) -> Matrix:
        """Users × movies, training and test alike, with NaN for blank."""
        return self._spread(self.source.ratings.values, np.nan)

    @property
    def test(self) -> Mask:
        """Users × movies, True for each test rating."""
        return self._spread(self.source.ratings.test, 0).astype(np.bool_)

    def hold_out(self, percent: float, seed: int = 1) -> Self:
        """Make that share of the ratings the test set. The page draws the same cells from the same seed.

        >>> from ratings_lab import example
        >>> int(example().hold_out(40, seed=3).test.sum())
        10
        """
        if not isinstance(percent, int | float | np.number):
            raise InputError(f"The share to hold out is a number of percent, such as 20, not {percent!r}.")
        note = f"Held out {percent:g}% of the ratings, with seed {seed}."
        return self._tested(replace(self.source, ratings=hold_out_percent(self.source.ratings, percent, seed)), [note])

    def with_test(self, path: str | PathLike[str], blank: Sequence[str] = (), value: Sequence[str] = ()) -> Self:
        """Take the test set from a second file."""
        notes: list[str] = []
        source = open_path(path)
        choices = choices_for(source, {"blank": blank, "value": value})
        return self._tested(with_test_file(self.source, source, choices, self.movie_ids, notes.append), notes)

    def evaluate(self, /, preset: str | None = None, **options: str | float) -> Result:
        """Fit and score the predictors, under a preset or else the table's own method, and then the options."""
        if preset is not None and str(preset).lower() not in PRESETS:
            raise InputError(f"There is no preset “{preset}”. The presets are {', '.join(PRESETS)}.")
        method = (self.source.method if preset is None else PRESETS[preset.lower()]).with_options(options)
        return Result(replace(self.source, method=method), evaluate(self.source.ratings, self.source.scale, method))

    def __repr__(self) -> str:
        ratings = self.source.ratings
        test = int(ratings.test.sum())
        return (
            f"<Table “{self.name}”: {len(self.users):,} users, {len(self.movies):,} movies, "
            f"{len(ratings) - test:,} training and {test:,} test ratings, {self.source.scale}>"
        )

    def _repr_html_(self) -> str:
        return display.table_html(self.source)

    def _spread(self, values: Matrix | Mask, blank: float) -> Matrix:
        ratings = self.source.ratings
        check_cells(*ratings.shape, "The table can still be evaluated.")
        grid = np.full(ratings.shape, blank, np.float64)
        grid[ratings.users, ratings.movies] = values
        return grid

    def _tested(self, source: model.Table, notes: list[str]) -> Self:
        replaced = [f"That test set replaces the one that “{self.name}” had."] * bool(self.source.ratings.test.any())
        return replace(self, source=source, notes=(*self.notes, *notes, *replaced))
