"""The plots that fit the table many times. They are worked out on request, and never on an edit's path."""

from dataclasses import dataclass

from webapp.model import experiments
from webapp.model.errors import InputError
from webapp.model.fit import predictors
from webapp.page import plots
from webapp.page.edits import read_percent, read_seed
from webapp.page.jobs import Progress, Refit
from webapp.page.predictors import UNITS
from webapp.page.scene import Scene
from webapp.page.sweep import SWEEP


@dataclass(frozen=True)
class WhatIf:
    curves: plots.Curves
    now: float | None
    test: bool


def _what_if(scene: Scene) -> Progress:
    table = scene.table
    if scene.cell is None:
        raise InputError("Select a cell. The plot runs its rating over the scale.")
    if not table.ratings.test.any():
        raise InputError("This plot shows test RMSE, and there is no test cell. Hold out a rating first.")
    points = experiments.what_if(table.ratings, table.scale, table.method, *scene.cell)
    rating, test = table.ratings.at(*scene.cell)
    curves = plots.curves(points, [(predictor, "test") for predictor in predictors(table.method)])
    yield 1, WhatIf(curves, float(rating) if table.ratings.find(*scene.cell) >= 0 else None, bool(test))


def _splits(scene: Scene) -> Progress:
    table, percent, seed = scene.table, read_percent(scene.view.percent), read_seed(scene.view.seed)
    yield 1, plots.splits(experiments.over_splits(table.ratings, table.scale, table.method, percent, seed))


# Each of these is drawn by the template of its name in plots/.
PLOTS = {
    refit.name: refit
    for refit in (
        Refit("whatif", _what_if, lambda scene: (scene.table.method, scene.cell)),
        SWEEP,
        Refit("splits", _splits, lambda scene: (scene.table.method, scene.view.percent, scene.view.seed)),
    )
}
REFITS = PLOTS | {refit.name: refit for unit in UNITS.values() for refit in unit.refits}
