"""Answers that need new fits. They run on request, and never on an edit's path."""

from typing import Any

from flask import Blueprint, render_template, request

from webapp.model import diagnosis, experiments
from webapp.model.errors import InputError
from webapp.model.fit import predictors
from webapp.page import plots
from webapp.page.edits import number, read_seed
from webapp.page.render import context
from webapp.page.scene import Scene
from webapp.web.access import person
from webapp.web.lab import lab
from webapp.web.replies import current_scene

blueprint = Blueprint("plots", __name__)


@blueprint.get("/tables/<table_id>/plots/<any(whatif, neighbors, splits, loses):name>")
def plot(table_id: str, name: str) -> str:
    with lab().audience.turn(person()):
        scene = current_scene()
        if scene.fit is None:
            raise InputError("There is no training rating, so there is nothing to plot.")
        drawn = {"whatif": _what_if, "neighbors": _neighbors, "splits": _splits, "loses": _loses}[name](scene)
    return render_template(f"dialogs/{name}.html", **drawn, **context(scene))


def _what_if(scene: Scene) -> dict[str, Any]:
    table = scene.table
    if scene.cell is None:
        raise InputError("Select a cell first. The plot runs its rating over the scale.")
    if not table.ratings.test.any():
        raise InputError("This plot shows test RMSE, and there is no test cell. Hold out a rating first.")
    points = experiments.what_if(table.ratings, table.scale, table.method, *scene.cell)
    rating, test = table.ratings.at(*scene.cell)
    return {
        "curves": plots.curves(points, [(predictor, "test") for predictor in predictors(scene.table.method)]),
        "now": float(rating) if table.ratings.find(*scene.cell) >= 0 else None,
        "test": bool(test),
    }


def _neighbors(scene: Scene) -> dict[str, Any]:
    points = experiments.by_neighbors(scene.table.ratings, scene.table.scale, scene.table.method)
    return {"curves": plots.curves(points, [("baseline", "test"), ("neighborhood", "test"), ("neighborhood", "train")])}


def _splits(scene: Scene) -> dict[str, Any]:
    percent = number(request.args.get("percent", "20"), "The percentage")
    seed = read_seed(request.args.get("seed", "1"))
    runs = experiments.over_splits(scene.table.ratings, scene.table.scale, scene.table.method, percent, seed)
    return {"splits": plots.splits(runs), "runs": len(runs), "percent": percent, "seed": seed}


def _loses(scene: Scene) -> dict[str, Any]:
    assert scene.evaluation is not None
    found = diagnosis.diagnose(scene.evaluation)
    better = diagnosis.better_preset(scene.evaluation) if found.loses else None
    return {"found": found, "better": better, "few_shared": diagnosis.FEW_SHARED, "weak": diagnosis.WEAK}
