"""One step of the lesson, and what any step can draw on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from webapp.model.evaluation import Evaluation
from webapp.model.fit import Fit, Predictor
from webapp.model.ratings import Index, Mask
from webapp.page.excerpt import excerpt
from webapp.page.grid import Face
from webapp.page.names import spoken
from webapp.page.prediction import Prediction
from webapp.page.scene import Cell, Scene
from webapp.page.scoreboard import verdict
from webapp.page.scoring import Set, Term, WorkedRmse, in_set, scored_set, worked_rmse
from webapp.page.telling_cell import telling_cell
from webapp.practice.question import Question
from webapp.store.document import Axis

if TYPE_CHECKING:
    from webapp.page.unit import Unit


class Step(NamedTuple):
    key: str
    chapter: str
    template: str
    slide: type["Slide"] | None  # None for a step that needs no fit
    covers: int = 1
    applies: Callable[[Scene], bool] = lambda scene: True


@dataclass(frozen=True)
class Slide:
    """A step worked on a table, which its template knows as `w`. Each number is worked out only if it is asked for."""

    scene: Scene
    evaluation: Evaluation
    fit: Fit
    step: Step
    unit: "Unit"

    most_terms: ClassVar = 4

    @property
    def predictor(self) -> Predictor:
        return self.unit.name

    @property
    def rival(self) -> Predictor:
        """The predictor that this one builds on."""
        return "mean" if self.predictor == "baseline" else "baseline"

    @cached_property
    def set(self) -> Set:
        return scored_set(self.evaluation)

    @cached_property
    def scored(self) -> Mask:
        return in_set(self.evaluation, self.set)

    @cached_property
    def cell(self) -> Cell:
        return telling_cell(self.scene, self.evaluation, self.fit)

    @cached_property
    def prediction(self) -> Prediction:
        return Prediction(self.predictor, self.unit.parts, self.evaluation, self.fit, self.cell, self.most_terms)

    @property
    def misses(self) -> tuple[float, float] | None:
        """How far off the rival and this predictor are in the worked cell, if it has a rating."""
        rating = self.prediction.rating
        before = self.fit.predict(self.rival, np.array(self.cell[:1]), np.array(self.cell[1:]))[0]
        return None if rating is None else (abs(rating - before), abs(rating - self.prediction.value))

    @property
    def question(self) -> Question | None:
        """What the step's cover asks, if students can be marked on it."""
        return None

    def face(self, shown: int) -> Face:
        """Return what the grid shows with so many covers lifted, which is nothing that is still covered."""
        return Face()

    def predicted(self, everywhere: bool = False) -> Face:
        return Face(self.predictor, "all" if everywhere else self.set, errors=False, tints=False)

    def wanted(self, axis: Axis) -> list[int]:
        """Return the lines that the grid should hold, those that matter most first."""
        return [self.scene.line(self.cell, axis)]

    @property
    def working_width(self) -> int:
        """The pixels that must be left beside the grid, as `excerpt` counts them."""
        return 400

    @cached_property
    def sight(self) -> tuple[Index, Index]:
        """The rows and the columns that the grid shows."""
        wanted: dict[Axis, list[int]] = {"user": self.wanted("user"), "movie": self.wanted("movie")}
        return excerpt(self.scene, wanted, self.working_width)

    def in_sight(self, users: Index, movies: Index) -> Mask:
        return np.isin(users, self.sight[0]) & np.isin(movies, self.sight[1])


class RmseSlide(Slide):
    @cached_property
    def longest(self) -> list[int]:
        """The letters in the longest label of a user, and of a movie."""
        return [len(spoken(axis, max(labels, key=len))) for axis, labels in self.scene.labels.items()]

    @property
    def two_lines(self) -> bool:
        """Whether a cell's name is too long for one line of the working."""
        return sum(self.longest) > 10

    @property
    def working_width(self) -> int:
        return 560 if max(self.longest) > 8 else 490

    @cached_property
    def entry(self) -> int:
        """The scored rating to write out: the worked cell's, or else its user's first, or else the table's first.

        It does not depend on what is in sight, since the projector and the phones may have less room than the laptop.
        """
        ratings = self.evaluation.ratings
        own = ratings.users == self.cell[0]
        return int(np.argmax(self.scored * (1 + own + (own & (ratings.movies == self.cell[1])).astype(np.int8))))

    @property
    def written(self) -> Cell:
        return int(self.evaluation.ratings.users[self.entry]), int(self.evaluation.ratings.movies[self.entry])

    def wanted(self, axis: Axis) -> list[int]:
        return [*super().wanted(axis), self.scene.line(self.written, axis)]

    @cached_property
    def rmse(self) -> WorkedRmse:
        """List every scored cell if there is room, and otherwise the worked one and others that are in sight."""
        most, ratings = 5 if self.two_lines else 10, self.evaluation.ratings
        chosen = None
        if self.scored.sum() > most:
            entries = np.flatnonzero(self.in_sight(ratings.users, ratings.movies) & self.scored)
            chosen = np.sort(entries[np.argsort(entries != self.entry, kind="stable")][: most - 1])
        worked = worked_rmse(self.evaluation, self.predictor, self.set, self.scene.numbers, most, chosen)
        assert worked is not None
        return worked

    @property
    def example(self) -> Term:
        """The term whose subtraction and square are written out."""
        return next(term for term in self.rmse.terms if term[:2] == self.written)

    @property
    def lead(self) -> float | None:
        return verdict(self.evaluation.rmse[self.predictor][self.set], self.evaluation.rmse[self.rival][self.set])

    @property
    def question(self) -> Question | None:
        if self.step.key in ("error", "square"):
            return Question(self.step.key, *self.written, predictor=self.predictor)
        skill = "mean-square" if self.step.key == "average" else "rmse"
        return Question(skill, predictor=self.predictor, cells=None if self.set == "test" else "training")

    def face(self, shown: int) -> Face:
        chosen = self.written if self.step.key in ("error", "square") else None
        return replace(self.predicted(), tints=bool(shown) or self.step.key != "error", chosen=chosen)
