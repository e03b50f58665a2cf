"""The parts of Explore, for the person who edits the table and for those who watch."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from webapp.model.evaluation import Evaluation
from webapp.model.experiments import sweepable
from webapp.model.fit import Predictor, predictors
from webapp.model.ratings import Index
from webapp.page import plots, refits
from webapp.page.grid import Face, Grid, grid, scrolled_window
from webapp.page.heatmap import Heatmap, heatmap
from webapp.page.hits import HitTable, hit_table
from webapp.page.jobs import Job
from webapp.page.predictors import UNITS
from webapp.page.scene import Scene
from webapp.page.scoreboard import Scoreboard, scoreboard
from webapp.page.scoring import Contest, Set, WorkedMae, WorkedRmse, comparison, worked_mae, worked_rmse
from webapp.page.sweep import swept
from webapp.page.unit import Opened, Sources, Tab
from webapp.page.view import Panel
from webapp.page.why import Why, explain

WHOLE_HEATMAP = 15
SHORT_LABEL = 8  # letters, of which a phone has room for six columns
COMMON = ("why", "test", "train", "similarity", "compare", "plots")


@dataclass(frozen=True)
class Workbench:
    """Only the open panel is worked out. Every panel but Why? can count on a fit."""

    scene: Scene
    rows: Index
    columns: Index
    opened: Opened | None  # a predictor's own tab
    listed: int = 10  # rows of a score's working

    @cached_property
    def panel(self) -> Panel:
        """An opened number shows at once. Until a tab is chosen, so does a selected cell, and otherwise the score."""
        scene = self.scene
        if scene.fit is None or scene.subject:
            return "why"
        if scene.view.panel in COMMON or self.opened:
            return scene.view.panel
        return "why" if scene.cell or not scene.scored_count else "test"

    @property
    def problem(self) -> str:
        """Why the chosen predictor predicts nothing, if that is so."""
        return self._evaluation.problem(self.scene.view.predictor)

    @cached_property
    def why(self) -> Why:
        return explain(self.scene, self.rows, self.columns) if self.panel == "why" else Why("")

    @property
    def tabs(self) -> dict[Panel, tuple[Predictor, Tab]]:
        return own_tabs(self.scene)

    @cached_property
    def hits(self) -> HitTable | None:
        """The two-by-two table, if the Score panel shows it."""
        wanted = self.panel in ("test", "train") and self.scene.view.score == "hits"
        return hit_table(self.scene, self._evaluation) if wanted else None

    @cached_property
    def sources(self) -> Sources:
        if self.hits:
            return Sources(marked=self.hits.cells(self.rows, self.columns))
        return self.opened.sources if self.opened else self.why.sources

    @cached_property
    def grid(self) -> Grid:
        scene, sources, everything = self.scene, self.sources, self.scene.view.detail == "on"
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
            lit=dict.fromkeys(sources.marked, "") | lit,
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

    def mae(self, which: Set) -> WorkedMae | None:
        return worked_mae(self._evaluation, self.scene.view.predictor, which, self.scene.numbers, self.listed)

    def rmse(self, which: Set) -> WorkedRmse | None:
        return worked_rmse(self._evaluation, self.scene.view.predictor, which, self.scene.numbers, self.listed)

    def comparison(self) -> list[Contest]:
        return comparison(self._evaluation, self.listed)

    def heatmap(self) -> Heatmap:
        """A small table's whole map, which may scroll, or else as many squares as the panel has room for."""
        scene = self.scene
        assert scene.fit is not None
        whole = scene.links and len(scene.order(scene.compared)) <= WHOLE_HEATMAP
        room = (48 if scene.links else 36) // len(scene.similarity(-1) + "††")
        return heatmap(scene, scene.fit, scene.cell, WHOLE_HEATMAP if whole else room)

    def plot(self) -> object:
        """Return what the view's plot draws, if it needs no new fit, or why there is none."""
        view = self.scene.view
        work = plots.error_spread if view.plot == "errors" else plots.predicted_against_rated
        return self.problem or work(self._evaluation, view.predictor)

    @property
    def job(self) -> Job | None:
        refit = refits.PLOTS.get(self.scene.view.plot)
        return refit.job(self.scene) if refit else None

    @property
    def options(self) -> dict[str, bool]:
        """The options that can be swept, and whether each is the one."""
        return {option: option == swept(self.scene) for option in sweepable(self.scene.table.method)}


def own_tabs(scene: Scene) -> dict[Panel, tuple[Predictor, Tab]]:
    return {tab.panel: (name, tab) for name in predictors(scene.method) if (tab := UNITS[name].tab)}


def _opened(scene: Scene) -> tuple[Scene, Opened | None]:
    own = own_tabs(scene).get(scene.view.panel)
    opened = own[1].open(scene) if own and scene.fit and not scene.subject else None
    return opened.scene if opened else scene, opened


def workbench(scene: Scene) -> Workbench:
    scene, opened = _opened(scene)
    return Workbench(scene, *scrolled_window(scene), opened)


def watched_workbench(scene: Scene) -> Workbench:
    """Lay out the part under discussion, small enough for a phone."""
    scene, opened = _opened(scene)
    named = Workbench(scene, np.empty(0, np.intp), np.empty(0, np.intp), opened).sources
    users, movies = ([line] for line in scene.cell) if scene.cell else ([], [])
    height, width = _watched_size(scene)
    rows = scene.rows.excerpt(height, users + named.lines("user")[:4], scene.view.top or 0)
    columns = scene.columns.excerpt(width, movies + named.lines("movie")[:3], scene.view.left or 0)
    return Workbench(scene, rows, columns, opened, listed=7)


def _watched_size(scene: Scene) -> tuple[int, int]:
    """Return how many rows and columns fit both a phone and a projector, which cannot scroll."""
    biases = scene.view.detail == "on"
    margins = UNITS[scene.view.predictor].margins(scene.fit) if scene.fit else ()
    rows = 10 - len(margins) // 2
    if any(len(label) > SHORT_LABEL for label in scene.labels["movie"]):
        return rows, 5 - biases - bool(margins)
    return rows, 5 if biases or margins or scene.view.decimals > 3 else 6
