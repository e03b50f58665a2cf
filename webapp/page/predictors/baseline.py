"""The baseline on the page."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from webapp.model.bias_working import BiasWorking, bias_working
from webapp.model.fit import Fit
from webapp.model.scores import TINY
from webapp.page.excerpt import CELL
from webapp.page.grid import Face
from webapp.page.prediction import Part, Prediction
from webapp.page.scene import Cell
from webapp.page.slide import RmseSlide, Slide, Step
from webapp.page.unit import Sources, Unit
from webapp.practice.question import Question
from webapp.store.document import AXES, Axis

SLIDES = "predictors/baseline/lesson/"


def baseline_parts(p: Prediction, end: float) -> Iterator[Part]:
    """Yield the mean, the biases, and the clip that takes their sum to `end`."""
    yield Part("mean", p.fit.mean)
    yield from (Part(bias.axis, bias.value) for bias in (p.user, p.movie) if bias.used)
    yield Part("clip", end - p.fit.mean - p.user.value - p.movie.value)


def shares_of_biases(*biases: BiasWorking) -> Sources:
    lit: dict[Cell, float | None] = {}
    for bias in biases:
        if bias.used:
            for cell, share in zip(bias.cells, bias.shares.tolist(), strict=True):
                lit[cell] = (lit.get(cell) or 0) + share
    return Sources(lit)


@dataclass(frozen=True)
class BaselineError:
    cell: Cell
    rating: float
    start: float
    error: float


def baseline_error(fit: Fit, cell: Cell) -> BaselineError | None:
    """Return the baseline's error in a cell, if it has a training rating."""
    rating = float(fit.training.at(*cell)[0])
    start = fit.start(np.array([cell[0]]), np.array([cell[1]])).item()
    return None if np.isnan(rating) else BaselineError(cell, rating, start, rating - start)


class BiasSlide(Slide):
    working_width = 400 + CELL  # the margin of biases takes a column

    @cached_property
    def bias(self) -> BiasWorking:
        axis: Axis = "user" if self.step.key == "user-bias" else "movie"
        return bias_working(self.fit, axis, self.scene.line(self.cell, axis))

    @property
    def terms(self) -> list[float]:
        """What the cells in sight add to the bias's sum, in the order of the grid."""
        bias, (rows, columns) = self.bias, self.sight
        values = dict(zip(bias.cells, (bias.leftovers if bias.fitted else bias.ratings).tolist(), strict=True))
        return [values[cell] for cell in product(rows.tolist(), columns.tolist()) if cell in values]

    @property
    def question(self) -> Question:
        line = self.bias.line
        return Question("user-bias", user=line) if self.bias.axis == "user" else Question("movie-bias", movie=line)

    def wanted(self, axis: Axis) -> list[int]:
        """Across the bias's own line, prefer those that hold its ratings, from the worked cell outward."""
        own, places = self.scene.line(self.cell, axis), self.scene.order(axis).places
        rated = [self.scene.line(cell, axis) for cell in self.bias.cells]
        return [own, *sorted(rated, key=lambda line: abs(places[line] - places[own]))]

    def face(self, shown: int) -> Face:
        bias = self.bias
        earlier = AXES[: AXES.index(bias.axis)] if self.fit.method.has_bias("user") else ()
        biases = (*earlier, bias.axis) if shown else earlier
        lit = dict.fromkeys(bias.cells, "")
        if bias.fitted:
            lit = dict(zip(bias.cells, map(self.scene.numbers.signed, bias.leftovers), strict=True))
        return Face(chosen=self.cell, biases=biases, lit=lit, named=((bias.axis, bias.line),))


class BaselineSlide(Slide):
    working_width = 420 + CELL

    @property
    def clipped(self) -> Prediction | None:
        """A baseline in sight that was clipped: the worked cell's, or else a test cell's, or else any."""
        cells = list(product(*(lines.tolist() for lines in self.sight)))
        users, movies = np.transpose(cells)
        moved = abs(self.fit.predict("baseline", users, movies) - self.fit.unclipped("baseline", users, movies)) >= TINY
        test = self.evaluation.ratings.at(users, movies)[1]
        found = sorted((cells[n] != self.cell, not test[n], cells[n]) for n in np.flatnonzero(moved))
        return replace(self.prediction, cell=found[0][2]) if found else None

    @property
    def question(self) -> Question:
        return Question("baseline", *self.cell)

    def face(self, shown: int) -> Face:
        biases = tuple(bias.axis for bias in (self.prediction.user, self.prediction.movie) if bias.used)
        return replace(self.predicted(everywhere=True) if shown else Face(), biases=biases, chosen=self.cell)


UNIT = Unit(
    "baseline",
    "Baseline",
    parts=lambda p: baseline_parts(p, p.value),
    sources=lambda scene, p, rows, columns: shares_of_biases(p.user, p.movie),
    lesson=(
        Step("user-bias", "Baseline", SLIDES + "bias.html", BiasSlide, 1, lambda s: s.method.has_bias("user")),
        Step("movie-bias", "Baseline", SLIDES + "bias.html", BiasSlide, 1, lambda s: s.method.has_bias("movie")),
        Step("baseline", "Baseline", SLIDES + "prediction.html", BaselineSlide),
        Step("baseline-rmse", "Baseline", "lesson/rmse.html", RmseSlide),
    ),
)
