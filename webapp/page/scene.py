"""A table, its fit and a view: everything that a partial renders from."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from typing import Self

import numpy as np
from markupsafe import Markup

from webapp.model.evaluation import Evaluation, Scores
from webapp.model.fit import Fit, predictors
from webapp.model.limits import MAX_REFIT_RATINGS
from webapp.model.method import Method
from webapp.model.table import Table
from webapp.page.names import labels, spoken
from webapp.page.numbers import Numbers
from webapp.page.view import View, whole_number
from webapp.page.window import Order
from webapp.store.document import AXES, Axis, Document, Lines

Cell = tuple[int, int]

# For each kind of number that can be opened, the axes of the lines that name it. None is the compared axis.
SUBJECTS: dict[str, tuple[Axis | None, ...]] = {
    "mean": (),
    "neighbors": (),  # the selected prediction, with every neighbor listed
    "user": ("user",),
    "movie": ("movie",),
    "user-average": ("user",),
    "movie-average": ("movie",),
    "shared-average": (None, None),  # the first one's, over the cells that it shares with the second
    "error": ("user", "movie"),
    "pair": (None, None),
    "recommend": ("user",),
}


@dataclass(frozen=True, eq=False)
class Result:
    document: Document
    evaluation: Evaluation
    before: Scores | None  # the scores of the revision that was evaluated before this one
    plots: dict[str, object] = field(default_factory=dict)  # those that took more fits, once they were asked for


@dataclass(frozen=True, eq=False)
class Scene:
    document: Document
    view: View
    result: Result | None  # has the document's users and movies, but is older while a fit is running
    rows: Order
    columns: Order
    dense: bool = False
    hidden: tuple[tuple[int, int], ...] = ()  # the cells being guessed, by identity
    progress: float = 0  # how much of the running fit is done, from 0 to 1
    covered: bool = False  # the class is working a number out, so this viewer gets no result
    links: bool = True  # False for a screen that is only watched

    def __post_init__(self) -> None:
        if self.view.predictor not in predictors(self.method):
            object.__setattr__(self, "view", replace(self.view, predictor=View.predictor))

    @classmethod
    def of(cls, table: Table, evaluation: Evaluation | None = None, view: View | None = None) -> Self:
        """Return the scene of a table that is stored nowhere. Its users' and movies' identities count from 0."""
        users, movies = table.ratings.shape
        document = Document("", "", "", 0, table, Lines.numbered(users), Lines.numbered(movies))
        result = Result(document, evaluation, None) if evaluation else None
        return cls(document, view or View(), result, Order(np.arange(users)), Order(np.arange(movies)), links=False)

    @property
    def table(self) -> Table:
        return self.document.table

    @property
    def path(self) -> str:
        return f"/tables/{self.document.id}"

    @property
    def rating_count(self) -> int:
        return len(self.table.ratings) + len(self.hidden)

    @property
    def scored_count(self) -> int:
        """The test ratings that count in the scores, as those that are being guessed do not."""
        return int(self.table.ratings.test.sum())

    @property
    def test_count(self) -> int:
        return self.scored_count + len(self.hidden)

    @property
    def blank_count(self) -> int:
        return len(self.rows) * len(self.columns) - self.rating_count

    @property
    def refittable(self) -> bool:
        """Whether the table is small enough for the plots that fit it many times."""
        return len(self.table.ratings) <= MAX_REFIT_RATINGS

    @property
    def most_rows(self) -> int:
        """How many rows of working an explanation lists. A screen that is only watched does not scroll."""
        return 40 if self.links else 6

    @property
    def whole_digits(self) -> int:
        """How many digits a prediction can have before its point."""
        return len(str(int(max(abs(self.table.scale.low), abs(self.table.scale.high)))))

    @property
    def stale(self) -> bool:
        return not self.covered and (self.result is None or self.result.document.revision < self.document.revision)

    @property
    def evaluation(self) -> Evaluation | None:
        return self.result.evaluation if self.result else None

    @property
    def fit(self) -> Fit | None:
        return self.result.evaluation.fit if self.result else None

    @property
    def method(self) -> Method:
        """The method that the numbers came from."""
        return (self.evaluation or self.table).method

    @cached_property
    def numbers(self) -> Numbers:
        return Numbers(self.view.decimals)

    def similarity(self, value: float) -> str:
        return self.numbers.similarities(self.method).signed(value)

    @cached_property
    def cell(self) -> Cell | None:
        return self.document.position(self.view.user, self.view.movie)

    @property
    def compared(self) -> Axis:
        """What the similarities are between."""
        return "movie" if self.method.between == "movies" else "user"

    @property
    def across(self) -> Axis:
        return "user" if self.compared == "movie" else "movie"

    def order(self, axis: Axis) -> Order:
        return self.rows if axis == "user" else self.columns

    def line(self, cell: Cell, axis: Axis) -> int:
        return cell[0] if axis == "user" else cell[1]

    @cached_property
    def labels(self) -> dict[Axis, tuple[str, ...]]:
        """The short label of each row and column. No two on an axis read alike."""
        return {"user": labels(self.document, "user"), "movie": labels(self.document, "movie")}

    def name(self, axis: Axis, line: int) -> str:
        """Return a label, for a sentence."""
        return spoken(axis, self.labels[axis][line])

    def names(self, axis: Axis, lines: Iterable[int]) -> list[str]:
        return [self.name(axis, line) for line in lines]

    @property
    def spoken_table(self) -> Table:
        """The table under the names that sentences give its users and movies."""
        users, movies = (tuple(spoken(axis, label) for label in self.labels[axis]) for axis in AXES)
        return replace(self.table, users=users, movies=movies)

    def cell_name(self, row: int, column: int) -> str:
        return f"{self.name('user', row)}, {self.name('movie', column)}"

    def identity(self, axis: Axis, line: int) -> int:
        return int(self.document.lines(axis).ids[line])

    @cached_property
    def subject(self) -> tuple[str, list[int]] | None:
        """The opened number's kind and lines, if the view names one that still exists."""
        kind, *ids = self.view.why.split(".")
        if kind not in SUBJECTS or len(ids) != len(SUBJECTS[kind]):
            return None
        found = [
            self.document.lines(axis or self.compared).position(whole_number(text))
            for axis, text in zip(SUBJECTS[kind], ids, strict=True)
        ]
        lines = [line for line in found if line is not None]
        return (
            (kind, lines)
            if len(lines) == len(ids) and (SUBJECTS[kind] != (None, None) or lines[0] != lines[1])
            else None
        )

    def why(self, kind: str, *lines: int) -> str:
        """Return the part of a view that opens a number."""
        ids = (self.identity(axis or self.compared, line) for axis, line in zip(SUBJECTS[kind], lines, strict=True))
        return "why=" + ".".join([kind, *map(str, ids)])

    def opener(self, text: str, kind: str, *lines: int) -> Markup:
        return self.link(text, self.why(kind, *lines))

    def selector(self, row: int, column: int, text: str = "") -> Markup:
        """Link to a cell, named unless there is other text."""
        ids = f"user={self.identity('user', row)}&movie={self.identity('movie', column)}"
        return self.link(text or self.cell_name(row, column), f"{ids}&why=&panel=&top=&left=")

    def link(self, text: str, change: str) -> Markup:
        return Markup(f'<a href="?{escape(change)}">{escape(text)}</a>' if self.links else escape(text))
