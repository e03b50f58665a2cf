"""Dialogs about one table. Their forms send edits through the page's outbox."""

from flask import Blueprint, render_template, request

from webapp.model.errors import InputError
from webapp.model.method import PRESETS
from webapp.page import notebook
from webapp.page.render import context
from webapp.page.scoring import scored_set, worked_rmse
from webapp.page.search import FOUND, search
from webapp.store.document import Axis
from webapp.web.access import own_table, person
from webapp.web.lab import INSTRUCTOR, lab
from webapp.web.replies import view

blueprint = Blueprint("dialogs", __name__)


@blueprint.get("/tables/<table_id>/<any(method, test, table, scale, export, rename):name>")
def table_dialog(table_id: str, name: str) -> str:
    return render_template(
        f"dialogs/{name}.html",
        presets=PRESETS,
        notebook_cells=notebook.MOST_CELLS,
        instructor=person() == INSTRUCTOR,
        **context(lab().scene(own_table(), view())),
    )


@blueprint.get("/tables/<table_id>/names")
def line(table_id: str) -> str:
    """Rename or remove one user or movie, or both of the selected cell's."""
    scene = lab().scene(own_table(), view())
    axes: list[Axis] = [axis for axis in ("user", "movie") if request.args.get("axis", axis) == axis]
    wanted = {axis: request.args.get("line" if "axis" in request.args else axis, None, int) for axis in axes}
    lines = [(axis, found) for axis in axes if (found := scene.document.lines(axis).position(wanted[axis])) is not None]
    if not lines:
        raise InputError("Select a cell first, or choose a name at the edge of the grid.")
    return render_template("dialogs/names.html", lines=lines, **context(scene))


@blueprint.get("/tables/<table_id>/find")
def find(table_id: str) -> str:
    scene, text = lab().scene(own_table(), view()), request.args.get("text", "").strip()
    evaluation = scene.evaluation if scene.fit and not text else None
    worst = evaluation and worked_rmse(
        evaluation, scene.view.predictor, scored_set(evaluation), scene.numbers, FOUND + 1
    )
    return render_template(
        "dialogs/found.html" if "text" in request.args else "dialogs/find.html",
        text=text,
        found=search(scene, text),
        worst=worst,
        **context(scene),
    )


@blueprint.get("/keys")
def keys() -> str:
    return render_template("dialogs/keys.html")
