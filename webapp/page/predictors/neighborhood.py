"""The neighborhood on the page."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from webapp.model.ratings import Index
from webapp.model.scores import TINY
from webapp.page.excerpt import COLUMNS
from webapp.page.grid import Face
from webapp.page.heatmap import Heatmap, Row, Square, heatmap
from webapp.page.pair import WorkedPair, worked_pair
from webapp.page.prediction import Part, Prediction
from webapp.page.predictors.baseline import BaselineError, baseline_error, baseline_parts
from webapp.page.scene import Scene
from webapp.page.slide import RmseSlide, Slide, Step
from webapp.page.unit import Sources, Unit
from webapp.practice.question import Question
from webapp.store.document import Axis

SLIDES = "predictors/neighborhood/lesson/"


def parts(p: Prediction) -> Iterator[Part]:
    if not (p.fit.method.combine == "ratings" and p.used):
        yield from baseline_parts(p, p.working.start)
        yield Part("baseline", 0)
    yield from (Part("term", term.contribution, term) for term in p.listed)
    if rest := p.used[len(p.listed) :]:
        yield Part("rest", sum(term.contribution for term in rest), len(rest))
    yield Part("clip", p.working.neighborhood - p.working.raw_neighborhood)


def sources(scene: Scene, p: Prediction, rows: Index, columns: Index) -> Sources:
    terms = p.working.terms
    lit = {(term.user, term.movie): None if term.rating is None else term.contribution for term in terms}
    return Sources(lit, tuple((scene.compared, term.neighbor) for term in terms))


class NeighborhoodSlide(Slide):
    working_width = 440

    @property
    def own(self) -> int:
        """The worked cell's movie, or its user if users are compared."""
        return self.scene.line(self.cell, self.scene.compared)

    @cached_property
    def neighbors(self) -> list[int]:
        return [term.neighbor for term in self.prediction.working.terms]

    @property
    def question(self) -> Question | None:
        return Question("neighborhood", *self.cell) if self.step.key == "neighborhood" else None

    def named(self, lines: list[int]) -> tuple[tuple[Axis, int], ...]:
        return tuple((self.scene.compared, line) for line in lines)

    def wanted(self, axis: Axis) -> list[int]:
        return [self.own, *self.neighbors] if axis == self.scene.compared else super().wanted(axis)

    def face(self, shown: int) -> Face:
        by_errors, f = self.scene.method.combine == "errors", self.scene.numbers
        lit = {
            (term.user, term.movie): f.signed(term.error) if by_errors and term.error is not None else ""
            for term in self.prediction.working.terms
        }
        face = Face(self.predictor, "test", errors=False, tints=False)
        face = face if shown and self.step.key == "neighborhood" else Face()
        return replace(face, chosen=self.cell, lit=lit, named=self.named(self.neighbors))


class ErrorsSlide(Slide):
    @cached_property
    def error(self) -> BaselineError:
        """The baseline error that the chosen cell will borrow, or else the training cell's that is nearest to hand."""
        training, used = self.fit.training, self.prediction.used
        entry = min(int(np.searchsorted(training.users, self.cell[0])), len(training) - 1)
        nearby = (used[0].user, used[0].movie) if used else (int(training.users[entry]), int(training.movies[entry]))
        error = baseline_error(self.fit, self.cell) or baseline_error(self.fit, nearby)
        assert error is not None
        return error

    @property
    def question(self) -> Question:
        return Question("error", *self.error.cell)

    def wanted(self, axis: Axis) -> list[int]:
        return [*super().wanted(axis), self.scene.line(self.error.cell, axis)]

    def face(self, shown: int) -> Face:
        face = Face("start", "train", chosen=self.error.cell)
        return replace(face, predictions=False) if shown else replace(face, errors=False, tints=False)


class SimilaritySlide(NeighborhoodSlide):
    working_width = 480

    @cached_property
    def pair(self) -> WorkedPair:
        other = self.neighbors[0] if self.neighbors else self.own - 1 if self.own else 1
        pair = worked_pair(self.fit, self.own, other, self.scene.numbers, most=self.most_listed)
        places = self.scene.order(self.scene.across).places
        return replace(pair, products=sorted(pair.products, key=lambda each: places[each.line]))  # as in the grid

    @property
    def most_listed(self) -> int:
        """A length lists entries that are not shared too. A product takes a row, or two with a long label."""
        return 10 if self.step.key == "length" else 4 if max(map(len, self.scene.labels[self.scene.across])) > 9 else 6

    @property
    def question(self) -> Question | None:
        pair = self.pair.pair
        return Question.about("similarity", self.fit.method, pair.first, pair.second) if self.step.covers else None

    def wanted(self, axis: Axis) -> list[int]:
        if axis == self.scene.compared:
            return [self.pair.pair.first, self.pair.pair.second]
        return [*(each.line for each in self.pair.products), *self.pair.unshared] or super().wanted(axis)

    def face(self, shown: int) -> Face:
        entries = self.pair.entries()
        lit = {cell: self.scene.numbers.signed(value) for cell, value in entries.items()}
        return Face(lit=lit, named=self.named([self.pair.pair.first, self.pair.pair.second]))


class Candidate(NamedTuple):
    line: int
    similarity: float | None
    rated: bool  # it has a training rating to offer the worked cell
    chosen: bool


class NeighborsSlide(NeighborhoodSlide):
    working_width = 480

    @cached_property
    def heatmap(self) -> Heatmap | None:
        """Every similarity, if they fit. With one neighbor each row's is marked, and otherwise the worked cell's."""
        labels, method = self.scene.labels[self.scene.compared], self.fit.method
        if len(labels) > (4 if method.shrinkage else COLUMNS) or max(map(len, labels)) > 8:
            return None
        whole = heatmap(self.scene, self.fit, self.cell, COLUMNS)
        if (method.k, method.pool) == (1, "nearest"):
            return whole

        def marked(row: Row) -> list[Square]:
            return [each._replace(nearest=row.chosen and each.line in self.neighbors) for each in row.squares]

        return replace(whole, rows=[row._replace(squares=marked(row)) for row in whole.rows])

    @cached_property
    def nearest(self) -> int | None:
        """The nearest of all, whether or not it has a rating."""
        line = int(self.fit.similarities(np.array([self.own])).nearest[0])
        return line if line >= 0 else None

    @cached_property
    def candidates(self) -> list[Candidate]:
        """The neighbors and some others, in the table's order, for when the similarities do not all fit."""
        first = [] if self.nearest is None else [self.nearest]
        wanted = [self.own, *first, *self.neighbors, *self.prediction.working.tied]
        lines = np.array(
            [line for line in self.scene.order(self.scene.compared).excerpt(8, wanted) if line != self.own]
        )
        values = self.fit.similarities(np.append(lines, self.own)).values[-1]
        cells = (self.cell[0], lines) if self.scene.compared == "movie" else (lines, self.cell[1])
        rated = self.fit.training.find(*cells) >= 0
        return [
            Candidate(line, None if np.isnan(value) else value, has, line in self.neighbors)
            for line, value, has in zip(lines.tolist(), values.tolist(), rated.tolist(), strict=False)
        ]

    @property
    def question(self) -> Question:
        return Question.about("neighbor", self.fit.method, self.own)

    def face(self, shown: int) -> Face:
        return Face(chosen=self.cell, named=self.named([self.own, *(self.neighbors if shown else [])]))


class PredictionsSlide(Slide):
    @property
    def moves(self) -> tuple[int, int, int]:
        """How many of the predictions in sight lie above the baseline, below it, and on it."""
        users, movies = (each.ravel() for each in np.meshgrid(*self.sight))
        moved = self.fit.predict(self.predictor, users, movies) - self.fit.predict("baseline", users, movies)
        return int((moved >= TINY).sum()), int((moved <= -TINY).sum()), int((abs(moved) < TINY).sum())

    def face(self, shown: int) -> Face:
        return replace(self.predicted(everywhere=True), chosen=self.cell)


def uses_errors(scene: Scene) -> bool:
    return scene.method.center == "baseline" or scene.method.combine == "errors"


def has_pairs(scene: Scene) -> bool:
    return len(scene.order(scene.compared)) > 1


def has_one_rule(scene: Scene) -> bool:
    """Whether the formula comes down to adding, subtracting or keeping."""
    method = scene.method
    return method.k == 1 and not method.damping and (method.pool, method.rank) == ("nearest", "absolute")


LESSON = (
    Step("errors", "Similarity", SLIDES + "errors.html", ErrorsSlide, applies=uses_errors),
    Step("length", "Similarity", SLIDES + "length.html", SimilaritySlide, covers=0, applies=has_pairs),
    Step("similarity", "Similarity", SLIDES + "similarity.html", SimilaritySlide, applies=has_pairs),
    Step("neighbors", "Similarity", SLIDES + "neighbors.html", NeighborsSlide, applies=has_pairs),
    Step("rule", "Neighborhood", SLIDES + "rule.html", NeighborhoodSlide, covers=2, applies=has_one_rule),
    Step("formula", "Neighborhood", SLIDES + "formula.html", NeighborhoodSlide, 0, lambda s: not has_one_rule(s)),
    Step("neighborhood", "Neighborhood", SLIDES + "prediction.html", NeighborhoodSlide),
    Step("predictions", "Neighborhood", SLIDES + "predictions.html", PredictionsSlide, covers=0),
    Step("neighborhood-rmse", "Neighborhood", "lesson/rmse.html", RmseSlide),
)
UNIT = Unit("neighborhood", "Neighborhood", parts, sources, LESSON)
