"""The plots that fit the table many times. They are worked out on request, and never on an edit's path."""

from collections.abc import Callable
from dataclasses import dataclass

from webapp.model import experiments
from webapp.model.errors import InputError
from webapp.model.fit import predictors
from webapp.page import plots
from webapp.page.edits import read_percent, read_seed
from webapp.page.scene import Scene

KEPT = 8


@dataclass(frozen=True)
class WhatIf:
    curves: plots.Curves
    now: float | None
    test: bool


@dataclass(frozen=True)
class Refit:
    work: Callable[[Scene], object]  # gives what the template of the plot's name draws
    reads: tuple[str, ...] = ()  # the parts of the view that it depends on


def _what_if(scene: Scene) -> WhatIf:
    table = scene.table
    if scene.cell is None:
        raise InputError("Select a cell. The plot runs its rating over the scale.")
    if not table.ratings.test.any():
        raise InputError("This plot shows test RMSE, and there is no test cell. Hold out a rating first.")
    points = experiments.what_if(table.ratings, table.scale, table.method, *scene.cell)
    rating, test = table.ratings.at(*scene.cell)
    curves = plots.curves(points, [(predictor, "test") for predictor in predictors(table.method)])
    return WhatIf(curves, float(rating) if table.ratings.find(*scene.cell) >= 0 else None, bool(test))


def _neighbors(scene: Scene) -> plots.Curves:
    evaluation = scene.evaluation
    assert evaluation is not None
    points = list(experiments.sweep(evaluation, "k", experiments.affordable(evaluation.ratings, evaluation.method)))
    return plots.curves(points, [("baseline", "test"), ("neighborhood", "test"), ("neighborhood", "train")])


def _splits(scene: Scene) -> plots.Splits:
    table, percent, seed = scene.table, read_percent(scene.view.percent), read_seed(scene.view.seed)
    return plots.splits(experiments.over_splits(table.ratings, table.scale, table.method, percent, seed))


REFITS = {
    "whatif": Refit(_what_if, ("user", "movie")),
    "neighbors": Refit(_neighbors),
    "splits": Refit(_splits, ("percent", "seed")),
}


def question(scene: Scene) -> str:
    """Name all that the view's plot depends on, besides the table."""
    reads = REFITS[scene.view.plot].reads if scene.view.plot in REFITS else ()
    return " ".join([scene.view.plot, *(str(getattr(scene.view, part)) for part in reads)])


def drawn(scene: Scene) -> object:
    """Return the view's plot, or why there is none, or None if it has not been worked out."""
    return scene.result.plots.get(question(scene)) if scene.result else None


def draw(scene: Scene) -> object:
    """Work out the view's plot, and keep it with the fit for every screen that shows it."""
    assert scene.result is not None
    if (plot := drawn(scene)) is None:
        try:
            plot = REFITS[scene.view.plot].work(scene)
        except InputError as error:
            plot = str(error)
        if len(scene.result.plots) >= KEPT:
            scene.result.plots.clear()
        scene.result.plots[question(scene)] = plot
    return plot
