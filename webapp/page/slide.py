"""One step of the lesson, and what any step can draw on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from webapp.model.evaluation import Evaluation
from webapp.model.fit import Fit, Predictor
from webapp.page.grid import Face
from webapp.page.prediction import Prediction
from webapp.page.scene import Cell, Scene
from webapp.page.scoreboard import verdict
from webapp.page.scoring import Set, WorkedRmse, scored_set, worked_rmse
from webapp.page.telling_cell import telling_cell
from webapp.practice.question import Question
from webapp.store.document import Axis

if TYPE_CHECKING:
    from webapp.page.unit import Unit

# What fits on a projector at a size that the back row can read.
ROWS, COLUMNS = 10, 5


class Step(NamedTuple):
    key: str
    chapter: str
    template: str
    slide: type["Slide"]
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

    @property
    def predictor(self) -> Predictor:
        return self.unit.name

    @cached_property
    def set(self) -> Set:
        return scored_set(self.evaluation)

    @cached_property
    def cell(self) -> Cell:
        return telling_cell(self.scene, self.evaluation, self.fit)

    @cached_property
    def prediction(self) -> Prediction:
        return Prediction(self.predictor, self.unit.parts, self.evaluation, self.fit, self.cell, most_terms=3)

    @property
    def predicted(self) -> Face:
        return Face(self.predictor, self.set, errors=False, tints=False)

    @property
    def question(self) -> Question | None:
        """What the step's cover asks, if students can be marked on it."""
        return None

    def face(self, shown: int) -> Face:
        """Return what the grid shows with so many covers lifted, which is nothing that is still covered."""
        return Face()

    def wanted(self, axis: Axis) -> list[int]:
        """Return the lines that the grid should hold, besides the worked cell's and those that the face names."""
        return []


class RmseSlide(Slide):
    @cached_property
    def rmse(self) -> WorkedRmse | None:
        return worked_rmse(self.evaluation, self.predictor, self.set, self.scene.numbers, ROWS)

    @property
    def rival(self) -> Predictor:
        """The predictor that this one builds on."""
        return "mean" if self.predictor == "baseline" else "baseline"

    @property
    def lead(self) -> float | None:
        return verdict(self.evaluation.rmse[self.predictor][self.set], self.evaluation.rmse[self.rival][self.set])

    @property
    def question(self) -> Question | None:
        if self.step.key == "error":
            return Question("error", *self.cell, predictor=self.predictor) if self.prediction.test else None
        asked = self.set == "test" and self.step.key not in ("square", "average")
        return Question("rmse", predictor=self.predictor) if asked else None

    def face(self, shown: int) -> Face:
        return replace(self.predicted, tints=bool(shown) or self.step.key != "error")
