"""The parts of the workbench, for the person who edits it and for those who watch."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from webapp.model.ratings import Index
from webapp.page.grid import Face, Grid, grid, scrolled_window
from webapp.page.heatmap import Heatmap, heatmap
from webapp.page.plots import ErrorSpread, PredictedAgainstRated, error_spread, predicted_against_rated
from webapp.page.scene import Scene
from webapp.page.scoreboard import Scoreboard, scoreboard
from webapp.page.scoring import Contest, WorkedRmse, comparison, worked_rmse
from webapp.page.why import Why, explain

LISTED = 12
HEATMAP = 15


@dataclass(frozen=True)
class Workbench:
    """The lower panels are worked out only if the template asks for them."""

    scene: Scene
    grid: Grid
    why: Why
    heatmap_size: int

    @cached_property
    def scoreboard(self) -> Scoreboard:
        return scoreboard(self.scene)

    @cached_property
    def heatmap(self) -> Heatmap | None:
        fit = self.scene.fit
        return heatmap(self.scene, fit, self.scene.cell, self.heatmap_size) if fit else None

    @cached_property
    def rmse(self) -> WorkedRmse | None:
        evaluation, view = self.scene.evaluation, self.scene.view
        if evaluation is None or view.panel not in ("test", "train"):
            return None
        return worked_rmse(evaluation, view.predictor, view.panel, self.scene.numbers, LISTED)

    @cached_property
    def comparison(self) -> list[Contest] | None:
        evaluation = self.scene.evaluation
        return comparison(evaluation, LISTED) if evaluation and self.scene.view.panel == "compare" else None

    @cached_property
    def plots(self) -> tuple[ErrorSpread, PredictedAgainstRated] | None:
        evaluation, view = self.scene.evaluation, self.scene.view
        if evaluation is None or view.panel != "plots":
            return None
        return error_spread(evaluation, view.predictor), predicted_against_rated(evaluation, view.predictor)


def workbench(scene: Scene) -> Workbench:
    rows, columns = scrolled_window(scene)
    return _assemble(scene, rows, columns, explain(scene, rows, columns), HEATMAP)


def watched_workbench(scene: Scene, from_end: bool) -> Workbench:
    """Lay out the part under discussion, small enough for a phone."""
    named = explain(scene, np.empty(0, np.intp), np.empty(0, np.intp)).sources
    users, movies = ([line] for line in scene.cell) if scene.cell else ([], [])
    top = len(scene.rows) if from_end else scene.view.top or 0
    rows = scene.rows.excerpt(10, users + named.lines("user")[:4], top)
    columns = scene.columns.excerpt(5, movies + named.lines("movie")[:3], scene.view.left or 0)
    return _assemble(scene, rows, columns, explain(scene, rows, columns), 5)


def _assemble(scene: Scene, rows: Index, columns: Index, why: Why, heatmap_size: int) -> Workbench:
    view, f = scene.view, scene.numbers
    in_rows, in_columns = set(rows.tolist()), set(columns.tolist())
    lit = {
        (row, column): "none" if value is None else f.signed(value)
        for (row, column), value in why.sources.lit.items()
        if row in in_rows and column in in_columns
    }
    chosen = None if scene.links else scene.cell  # a page that can be edited marks its own selection
    face = Face(view.predictor, biases=("user", "movie"), lit=lit, named=why.sources.named, chosen=chosen)
    return Workbench(scene, grid(scene, rows, columns, face), why, heatmap_size)
