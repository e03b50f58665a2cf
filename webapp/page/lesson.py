"""The lesson: an opening, each predictor's own steps, and a comparison."""

from dataclasses import replace
from functools import cached_property

from webapp.model.fit import Predictor, predictors
from webapp.page.grid import Face, Grid, grid
from webapp.page.predictors import UNITS
from webapp.page.scene import Scene
from webapp.page.scoreboard import Scoreboard, scoreboard, verdict
from webapp.page.slide import COLUMNS, ROWS, Slide, Step
from webapp.practice.question import Question
from webapp.store.document import Axis

DIGITS = 4


class CompareSlide(Slide):
    @cached_property
    def scoreboard(self) -> Scoreboard:
        return scoreboard(self.scene)

    @property
    def winners(self) -> list[Predictor]:
        """The predictors with the lowest score."""
        scores = {predictor: each[self.set] or 0 for predictor, each in self.evaluation.rmse.items()}
        return [predictor for predictor, score in scores.items() if verdict(score, min(scores.values())) == 0]


STEPS = [
    Step("ratings", "Ratings", "lesson/ratings.html", Slide, covers=0),
    Step("test", "Test set", "lesson/test.html", Slide, covers=0),
    *(step for unit in UNITS.values() for step in unit.lesson),
    Step("compare", "Compare", "lesson/compare.html", CompareSlide, covers=2),
]
OWNERS = {step.key: unit for unit in UNITS.values() for step in unit.lesson}


class Lesson:
    """The step that a view names. Without a fit it keeps the place, but has only the ratings to show."""

    template = "current"

    def __init__(self, scene: Scene) -> None:
        view = replace(scene.view, decimals=max(1, min(scene.view.decimals, DIGITS - scene.whole_digits)))
        self.scene = scene = replace(scene, view=view)
        units = {step.key: OWNERS.get(step.key, UNITS["mean"]) for step in STEPS}
        on = predictors(scene.method)
        self.steps = [step for step in STEPS if units[step.key].name in on and step.applies(scene)]
        keys = [step.key for step in STEPS]
        wanted = keys.index(scene.view.step) if scene.view.step in keys else 0
        self.step = step = next(step for step in STEPS[wanted:] if step in self.steps)
        self.shown = step.covers if scene.view.covers == "off" else min(scene.view.shown, step.covers)
        self.revealed = self.shown == step.covers
        evaluation, fit = scene.evaluation, scene.fit
        self.worked = step.slide(scene, evaluation, fit, step, units[step.key]) if evaluation and fit else None

    @property
    def source(self) -> str:
        return self.step.template if self.worked or not self.step.covers else "lesson/unfitted.html"

    @property
    def question(self) -> Question | None:
        """What this step's cover asks, whether or not it has been lifted. None if it cannot be marked."""
        return self.worked.question if self.worked else None

    @property
    def chapters(self) -> list[Step]:
        """The first step of each chapter."""
        return list({step.chapter: step for step in reversed(self.steps)}.values())[::-1]

    @cached_property
    def grid(self) -> Grid:
        scene, worked = self.scene, self.worked
        face = worked.face(self.shown) if worked and self.step.covers else Face(test_marks=self.step.key != "ratings")
        cell = face.chosen or (worked.cell if worked else scene.cell)
        wanted: dict[Axis, list[int]] = {"user": [cell[0]], "movie": [cell[1]]} if cell else {"user": [], "movie": []}
        for axis, line in face.named[:4]:
            wanted[axis].append(line)
        for axis, lines in wanted.items():
            lines += worked.wanted(axis) if worked else []
        rows, columns = scene.rows.excerpt(ROWS, wanted["user"]), scene.columns.excerpt(COLUMNS, wanted["movie"])
        return grid(scene, rows, columns, face)
