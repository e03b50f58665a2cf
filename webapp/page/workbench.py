"""The parts of Explore, for the person who edits the table and for those who watch."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from webapp.model.evaluation import Evaluation
from webapp.model.ratings import Index
from webapp.page import plots, refits
from webapp.page.grid import Face, Grid, grid, scrolled_window
from webapp.page.heatmap import Heatmap, heatmap
from webapp.page.predictors import UNITS
from webapp.page.scene import Scene
from webapp.page.scoreboard import Scoreboard, scoreboard
from webapp.page.scoring import Contest, Set, WorkedRmse, comparison, worked_rmse
from webapp.page.view import Panel
from webapp.page.why import Why, explain

WHOLE_HEATMAP = 15


@dataclass(frozen=True)
class Workbench:
    """Only the open panel is worked out. Every panel but Why? can count on a fit."""

    scene: Scene
    rows: Index
    columns: Index

    @cached_property
    def panel(self) -> Panel:
        """An opened number shows at once. Until a tab is chosen, so does a selected cell, and otherwise the score."""
        scene = self.scene
        if scene.fit is None or scene.subject:
            return "why"
        if scene.view.panel != "auto":
            return scene.view.panel
        return "why" if scene.cell or not scene.scored_count else "test"

    @property
    def problem(self) -> str:
        """Why the chosen predictor predicts nothing, if that is so."""
        return self._evaluation.problem(self.scene.view.predictor)

    @cached_property
    def why(self) -> Why:
        return explain(self.scene, self.rows, self.columns) if self.panel == "why" else Why("")

    @cached_property
    def grid(self) -> Grid:
        scene, sources, everything = self.scene, self.why.sources, self.scene.view.detail == "on"
        in_rows, in_columns = set(self.rows.tolist()), set(self.columns.tolist())
        lit = {
            (row, column): "none" if value is None else scene.numbers.signed(value)
            for (row, column), value in sources.lit.items()
            if row in in_rows and column in in_columns
        }
        face = Face(
            scene.view.predictor,
            biases=("user", "movie") if everything else (),
            margins=UNITS[scene.view.predictor].margins(scene.fit) if scene.fit else (),
            training_numbers=everything,
            lit=lit,
            named=sources.named,
            chosen=None if scene.links else scene.cell,  # a page that can be edited marks its own selection
        )
        return grid(scene, self.rows, self.columns, face)

    @cached_property
    def scoreboard(self) -> Scoreboard:
        return scoreboard(self.scene)

    @property
    def _evaluation(self) -> Evaluation:
        assert self.scene.evaluation is not None
        return self.scene.evaluation

    @property
    def _most(self) -> int:
        return 10

    def rmse(self, which: Set) -> WorkedRmse | None:
        return worked_rmse(self._evaluation, self.scene.view.predictor, which, self.scene.numbers, self._most)

    def comparison(self) -> list[Contest]:
        return comparison(self._evaluation, self._most)

    def heatmap(self) -> Heatmap:
        """A small table's whole map, which may scroll, or else as many squares as the panel has room for."""
        scene = self.scene
        assert scene.fit is not None
        whole = scene.links and len(scene.order(scene.compared)) <= WHOLE_HEATMAP
        room = (48 if scene.links else 36) // len(scene.similarity(-1) + "††")
        return heatmap(scene, scene.fit, scene.cell, WHOLE_HEATMAP if whole else room)

    def plot(self) -> object:
        """Return what the view's plot draws, which is None for one that must first be asked for."""
        view = self.scene.view
        if view.plot in refits.REFITS:
            return refits.drawn(self.scene)
        if self.problem:
            return self.problem
        work = plots.error_spread if view.plot == "errors" else plots.predicted_against_rated
        return work(self._evaluation, view.predictor)

    @property
    def question(self) -> str | None:
        return refits.question(self.scene) if self.scene.view.plot in refits.REFITS else None


def workbench(scene: Scene) -> Workbench:
    return Workbench(scene, *scrolled_window(scene))


def watched_workbench(scene: Scene) -> Workbench:
    """Lay out the part under discussion, small enough for a phone."""
    named = Workbench(scene, np.empty(0, np.intp), np.empty(0, np.intp)).why.sources
    users, movies = ([line] for line in scene.cell) if scene.cell else ([], [])
    rows = scene.rows.excerpt(10, users + named.lines("user")[:4], scene.view.top or 0)
    columns = scene.columns.excerpt(5, movies + named.lines("movie")[:3], scene.view.left or 0)
    return Workbench(scene, rows, columns)
