"""The lesson: its steps on a given table, and what each one shows."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from webapp.model.bias_working import BiasWorking, bias_working
from webapp.model.evaluation import Evaluation
from webapp.model.fit import Fit, Predictor
from webapp.page import why
from webapp.page.grid import Face, Grid, grid
from webapp.page.heatmap import Heatmap, heatmap
from webapp.page.pair import WorkedPair, worked_pair
from webapp.page.prediction import Prediction, prediction
from webapp.page.scene import Scene
from webapp.page.scoreboard import Scoreboard, scoreboard, verdict
from webapp.page.scoring import WorkedRmse, scored_set, worked_rmse
from webapp.page.telling_cell import telling_cell
from webapp.store.document import Axis

# What fits on a projector at a size that the back row can read.
ROWS, COLUMNS, DIGITS, NAME_LENGTH = 10, 5, 4, 22


class Step(NamedTuple):
    key: str
    chapter: str
    template: str
    predictor: Predictor = "mean"
    covers: int = 1


STEPS = [
    Step("ratings", "Ratings", "ratings", covers=0),
    Step("test", "Test set", "test", covers=0),
    Step("mean", "Mean", "mean"),
    Step("error", "RMSE", "rmse"),
    Step("square", "RMSE", "rmse"),
    Step("average", "RMSE", "rmse"),
    Step("root", "RMSE", "rmse"),
    Step("user-bias", "Baseline", "bias", "baseline"),
    Step("movie-bias", "Baseline", "bias", "baseline"),
    Step("baseline", "Baseline", "prediction", "baseline"),
    Step("baseline-rmse", "Baseline", "rmse", "baseline"),
    Step("errors", "Similarity", "errors", "baseline"),
    Step("similarity", "Similarity", "similarity", "neighborhood"),
    Step("neighbors", "Similarity", "neighbors", "neighborhood"),
    Step("rule", "Neighborhood", "rule", "neighborhood", covers=2),
    Step("neighborhood", "Neighborhood", "prediction", "neighborhood"),
    Step("neighborhood-rmse", "Neighborhood", "rmse", "neighborhood"),
    Step("compare", "Compare", "compare", "neighborhood", covers=2),
]


class Lesson:
    """The step that a view names. Without a fit it keeps the place, but has only the ratings to show."""

    def __init__(self, scene: Scene) -> None:
        view = replace(scene.view, decimals=max(1, min(scene.view.decimals, DIGITS - scene.whole_digits)))
        self.scene = scene = replace(scene, view=view, name_length=NAME_LENGTH)
        self.steps = [step for step in STEPS if self._applies(step.key)]
        keys = [step.key for step in STEPS]
        wanted = keys.index(scene.view.step) if scene.view.step in keys else 0
        self.step = next(step for step in STEPS[wanted:] if step in self.steps)
        self.shown = self.step.covers if scene.view.covers == "off" else min(scene.view.shown, self.step.covers)
        self.revealed = self.shown == self.step.covers
        self.worked = Worked(scene, scene.evaluation, scene.fit, self.step) if scene.evaluation and scene.fit else None

    def _applies(self, key: str) -> bool:
        method, scene = self.scene.method, self.scene
        pairs = len(scene.order(scene.compared)) > 1
        one_rule = (method.k, method.pool, method.rank, method.combine) == (1, "nearest", "absolute", "errors")
        return {
            "user-bias": method.baseline != "movie-mean",
            "movie-bias": method.baseline != "user-mean",
            "errors": method.center == "baseline" or method.combine == "errors",
            "similarity": pairs,
            "neighbors": pairs,
            "rule": one_rule and not method.damping,
        }.get(key, True)

    @property
    def template(self) -> str:
        return self.step.template if self.worked or not self.step.covers else "unfitted"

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
        if worked and self.step.key == "similarity":
            wanted[scene.across] += [each.line for each in worked.pair.products]
        rows, columns = scene.rows.excerpt(ROWS, wanted["user"]), scene.columns.excerpt(COLUMNS, wanted["movie"])
        return grid(scene, rows, columns, face)


class Worked:
    """The numbers that a step draws on, each worked out only if the step asks for it."""

    def __init__(self, scene: Scene, evaluation: Evaluation, fit: Fit, step: Step) -> None:
        self._scene, self._evaluation, self._fit, self._step = scene, evaluation, fit, step
        self.set = scored_set(evaluation)
        self.cell = telling_cell(scene, evaluation, fit)

    @cached_property
    def mean(self) -> why.Mean:
        return why.mean(self._fit)

    @cached_property
    def rmse(self) -> WorkedRmse | None:
        return worked_rmse(self._evaluation, self._step.predictor, self.set, self._scene.numbers, ROWS)

    @property
    def lead(self) -> float | None:
        """The gain of this step's predictor over the one before it."""
        rmse, predictor = self._evaluation.rmse, self._step.predictor
        return verdict(rmse[predictor][self.set], rmse["mean" if predictor == "baseline" else "baseline"][self.set])

    @cached_property
    def bias(self) -> BiasWorking:
        axis: Axis = "user" if self._step.key == "user-bias" else "movie"
        return bias_working(self._fit, axis, self._scene.line(self.cell, axis))

    @cached_property
    def prediction(self) -> Prediction:
        return prediction(self._evaluation, self._fit, self.cell, self._step.predictor, most_terms=3)

    @cached_property
    def neighbors(self) -> list[int]:
        return [term.neighbor for term in self.prediction.working.terms]

    @cached_property
    def error(self) -> why.BaselineError | None:
        """The baseline error that the chosen cell will borrow, or else the training cell's that is nearest to hand."""
        training, used = self._fit.training, self.prediction.used
        entry = min(int(np.searchsorted(training.users, self.cell[0])), len(training) - 1)
        nearby = (used[0].user, used[0].movie) if used else (int(training.users[entry]), int(training.movies[entry]))
        return why.baseline_error(self._fit, self.cell) or why.baseline_error(self._fit, nearby)

    @cached_property
    def pair(self) -> WorkedPair:
        line = self._scene.line(self.cell, self._scene.compared)
        other = self.neighbors[0] if self.neighbors else line - 1 if line else 1
        return worked_pair(self._fit, line, other, self._scene.numbers, most=5)

    @cached_property
    def heatmap(self) -> Heatmap:
        return heatmap(self._scene, self._fit, self.cell, COLUMNS - bool(self._fit.method.shrinkage))

    @cached_property
    def scoreboard(self) -> Scoreboard:
        return scoreboard(self._scene)

    @property
    def winners(self) -> list[Predictor]:
        """The predictors with the lowest score."""
        scores = {predictor: each[self.set] or 0 for predictor, each in self._evaluation.rmse.items()}
        return [predictor for predictor, score in scores.items() if verdict(score, min(scores.values())) == 0]

    def face(self, shown: int) -> Face:
        """Return what the grid shows at this step, which is nothing that is still covered."""
        scene, key, f = self._scene, self._step.key, self._scene.numbers
        chosen = Face(chosen=self.cell)
        predicted = Face(self._step.predictor, self.set, errors=False, tints=False)
        both: tuple[Axis, ...] = ("user", "movie")
        match key:
            case "mean":
                return predicted if shown else Face()
            case "error" if not shown:
                return predicted
            case "user-bias" | "movie-bias":
                earlier = both[:1] if key == "movie-bias" else ()
                biases = (*earlier, self.bias.axis) if shown else earlier
                named = ((self.bias.axis, self.bias.line),)
                return replace(chosen, biases=biases, lit=dict.fromkeys(self.bias.cells, ""), named=named)
            case "baseline":
                return replace(predicted if shown else chosen, biases=both, chosen=self.cell)
            case "errors":
                face = Face("start", "train", chosen=self.error.cell if self.error else None)
                return replace(face, predictions=False) if shown else replace(face, errors=False, tints=False)
            case "similarity":
                entries = self.pair.entries(scene.compared == "movie")
                lit = {cell: f.signed(value) for cell, value in entries.items()}
                return Face(lit=lit, named=self._named([self.pair.pair.first, self.pair.pair.second]))
            case "neighbors":
                row = next(row for row in self.heatmap.rows if row.chosen)
                found = [row.nearest] if shown and row.nearest is not None else []
                return replace(chosen, named=self._named([row.line, *found]))
            case "rule" | "neighborhood":
                by_errors = scene.method.combine == "errors"
                lit = {
                    (term.user, term.movie): f.signed(term.error) if by_errors and term.error is not None else ""
                    for term in self.prediction.working.terms
                }
                face = predicted if shown and key == "neighborhood" else chosen
                return replace(face, chosen=self.cell, lit=lit, named=self._named(self.neighbors))
            case "compare":
                return Face()
        return replace(predicted, tints=True)

    def _named(self, lines: list[int]) -> tuple[tuple[Axis, int], ...]:
        return tuple((self._scene.compared, line) for line in lines)
