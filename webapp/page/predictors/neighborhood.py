"""The neighborhood on the page."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from webapp.model.ratings import Index
from webapp.page.grid import Face
from webapp.page.heatmap import Heatmap, heatmap
from webapp.page.pair import WorkedPair, worked_pair
from webapp.page.prediction import Part, Prediction
from webapp.page.predictors.baseline import BaselineError, baseline_error, baseline_parts
from webapp.page.scene import Scene
from webapp.page.slide import COLUMNS, RmseSlide, Slide, Step
from webapp.page.unit import Sources, Unit
from webapp.practice.question import Question
from webapp.store.document import Axis

SLIDES = "predictors/neighborhood/lesson/"


def parts(p: Prediction) -> Iterator[Part]:
    if not (p.fit.method.combine == "ratings" and p.used):
        yield from baseline_parts(p, p.working.start)
        yield Part("baseline", 0)
    listed = p.used if len(p.used) <= p.most_terms else p.used[: p.most_terms - 1]
    yield from (Part("term", term.contribution, term) for term in listed)
    if rest := p.used[len(listed) :]:
        yield Part("rest", sum(term.contribution for term in rest), len(rest))
    yield Part("clip", p.working.neighborhood - p.working.raw_neighborhood)


def sources(scene: Scene, p: Prediction, rows: Index, columns: Index) -> Sources:
    terms = p.working.terms
    lit = {(term.user, term.movie): None if term.rating is None else term.contribution for term in terms}
    return Sources(lit, tuple((scene.compared, term.neighbor) for term in terms))


class NeighborhoodSlide(Slide):
    @cached_property
    def neighbors(self) -> list[int]:
        return [term.neighbor for term in self.prediction.working.terms]

    @property
    def question(self) -> Question | None:
        return Question("neighborhood", *self.cell) if self.step.key == "neighborhood" else None

    def named(self, lines: list[int]) -> tuple[tuple[Axis, int], ...]:
        return tuple((self.scene.compared, line) for line in lines)

    def face(self, shown: int) -> Face:
        by_errors, f = self.scene.method.combine == "errors", self.scene.numbers
        lit = {
            (term.user, term.movie): f.signed(term.error) if by_errors and term.error is not None else ""
            for term in self.prediction.working.terms
        }
        face = self.predicted if shown and self.step.key == "neighborhood" else Face()
        return replace(face, chosen=self.cell, lit=lit, named=self.named(self.neighbors))


class ErrorsSlide(Slide):
    @cached_property
    def error(self) -> BaselineError | None:
        """The baseline error that the chosen cell will borrow, or else the training cell's that is nearest to hand."""
        training, used = self.fit.training, self.prediction.used
        entry = min(int(np.searchsorted(training.users, self.cell[0])), len(training) - 1)
        nearby = (used[0].user, used[0].movie) if used else (int(training.users[entry]), int(training.movies[entry]))
        return baseline_error(self.fit, self.cell) or baseline_error(self.fit, nearby)

    @property
    def question(self) -> Question | None:
        return Question("error", *self.error.cell) if self.error else None

    def face(self, shown: int) -> Face:
        face = Face("start", "train", chosen=self.error.cell if self.error else None)
        return replace(face, predictions=False) if shown else replace(face, errors=False, tints=False)


class SimilaritySlide(NeighborhoodSlide):
    @cached_property
    def pair(self) -> WorkedPair:
        line = self.scene.line(self.cell, self.scene.compared)
        other = self.neighbors[0] if self.neighbors else line - 1 if line else 1
        return worked_pair(self.fit, line, other, self.scene.numbers, most=5)

    @property
    def question(self) -> Question:
        return Question.about("similarity", self.fit.method, self.pair.pair.first, self.pair.pair.second)

    def face(self, shown: int) -> Face:
        entries = self.pair.entries(self.scene.compared == "movie")
        lit = {cell: self.scene.numbers.signed(value) for cell, value in entries.items()}
        return Face(lit=lit, named=self.named([self.pair.pair.first, self.pair.pair.second]))

    def wanted(self, axis: Axis) -> list[int]:
        return [each.line for each in self.pair.products] if axis == self.scene.across else []


class NeighborsSlide(NeighborhoodSlide):
    @cached_property
    def heatmap(self) -> Heatmap:
        return heatmap(self.scene, self.fit, self.cell, COLUMNS - bool(self.fit.method.shrinkage))

    @property
    def question(self) -> Question:
        return Question.about("neighbor", self.fit.method, self.scene.line(self.cell, self.scene.compared))

    def face(self, shown: int) -> Face:
        row = next(row for row in self.heatmap.rows if row.chosen)
        found = [row.nearest] if shown and row.nearest is not None else []
        return Face(chosen=self.cell, named=self.named([row.line, *found]))


def uses_errors(scene: Scene) -> bool:
    return scene.method.center == "baseline" or scene.method.combine == "errors"


def has_pairs(scene: Scene) -> bool:
    return len(scene.order(scene.compared)) > 1


def has_one_rule(scene: Scene) -> bool:
    method = scene.method
    return (method.k, method.pool, method.rank, method.combine, method.damping) == (
        1,
        "nearest",
        "absolute",
        "errors",
        0,
    )


UNIT = Unit(
    "neighborhood",
    "Neighborhood",
    parts,
    sources,
    lesson=(
        Step("errors", "Similarity", SLIDES + "errors.html", ErrorsSlide, applies=uses_errors),
        Step("similarity", "Similarity", SLIDES + "similarity.html", SimilaritySlide, applies=has_pairs),
        Step("neighbors", "Similarity", SLIDES + "neighbors.html", NeighborsSlide, applies=has_pairs),
        Step("rule", "Neighborhood", SLIDES + "rule.html", NeighborhoodSlide, covers=2, applies=has_one_rule),
        Step("neighborhood", "Neighborhood", SLIDES + "prediction.html", NeighborhoodSlide),
        Step("neighborhood-rmse", "Neighborhood", "lesson/rmse.html", RmseSlide),
    ),
)
