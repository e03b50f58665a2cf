"""The lesson's chapter on latent factors."""

from dataclasses import replace
from functools import cached_property
from typing import cast

from webapp.model.factor_working import LearningCurve
from webapp.model.ratings import Index
from webapp.page.excerpt import CELL, ROWS
from webapp.page.grid import Face, Margin
from webapp.page.jobs import Job
from webapp.page.predictors.factors.curve import CURVE, PENALTIES, Drawing, Reading, drawing, looking_ahead, penalties
from webapp.page.predictors.factors.working import WorkedStep, margins, worked_step
from webapp.page.scene import Scene
from webapp.page.slide import RmseSlide, Slide, Step
from webapp.practice.question import Question
from webapp.store.document import Axis

SLIDES = "predictors/factors/lesson/"


class FactorSlide(Slide):
    @property
    def margins(self) -> tuple[Margin, ...]:
        return margins(self.fit)

    @property
    def working_width(self) -> int:
        return 420 + (CELL + 8) * len(self.margins) // 2

    @cached_property
    def sight(self) -> tuple[Index, Index]:
        """Each trait takes the room of about one row."""
        rows, columns = super().sight
        most = ROWS + 1 - len(self.margins) // 2
        return rows if len(rows) <= most else self.scene.rows.excerpt(most, self.wanted("user")), columns

    def face(self, shown: int) -> Face:
        return Face(margins=self.margins)


class ProductSlide(FactorSlide):
    @property
    def question(self) -> Question:
        return Question("factors", *self.cell)

    def face(self, shown: int) -> Face:
        face = self.predicted(everywhere=True) if shown else Face()
        return replace(
            face, margins=self.margins, chosen=self.cell, named=(("user", self.cell[0]), ("movie", self.cell[1]))
        )


class StepSlide(FactorSlide):
    @cached_property
    def worked(self) -> WorkedStep:
        return worked_step(self.scene, self.fit)

    @property
    def margins(self) -> tuple[Margin, ...]:
        """Only the first factor is worked."""
        return tuple(margin for margin in margins(self.fit) if margin.label.endswith(" 1"))

    @property
    def working_width(self) -> int:
        return 500 + CELL

    def wanted(self, axis: Axis) -> list[int]:
        return [self.scene.line(self.worked.cell, axis)]

    def face(self, shown: int) -> Face:
        user, movie = self.worked.cell
        return Face(margins=self.margins, chosen=(user, movie), named=(("user", user), ("movie", movie)))


class CurveSlide(Slide):
    """The curves come from a job, so a slide has its question before it has them."""

    working_width = 520

    @cached_property
    def job(self) -> Job:
        return (CURVE if self.step.key == "learning" else PENALTIES).job(self.scene)

    @cached_property
    def curves(self) -> list[LearningCurve]:
        return cast(list[LearningCurve], self.job.plot) if self.job.finished else []

    @property
    def last(self) -> int:
        return self.fit.method.rounds if self.step.key == "learning" else looking_ahead(self.scene).rounds

    @property
    def penalty(self) -> float:
        return penalties(self.scene)[1].factor_penalty

    def reading(self, curve: LearningCurve) -> Reading:
        return Reading(curve, self.last)

    def drawing(self, *series: tuple[str, str, list[float]]) -> Drawing:
        return drawing(self.scene, self.last, *series)


def _tested(scene: Scene) -> bool:
    return scene.scored_count > 0


LESSON = (
    Step("tastes-and-traits", "Factors", SLIDES + "idea.html", FactorSlide, covers=0),
    Step("taste-times-trait", "Factors", SLIDES + "product.html", ProductSlide),
    Step("one-step", "Factors", SLIDES + "step.html", StepSlide, covers=2),
    Step("learning", "Factors", SLIDES + "learning.html", CurveSlide, covers=0),
    Step("factors-rmse", "Factors", "lesson/rmse.html", RmseSlide),
    Step("overfitting", "Factors", SLIDES + "overfitting.html", CurveSlide, applies=_tested),
    Step("penalty", "Factors", SLIDES + "penalty.html", CurveSlide, applies=_tested),
)
