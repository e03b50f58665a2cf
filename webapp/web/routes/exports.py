"""Files and paper."""

import re
from dataclasses import replace
from urllib.parse import quote

from flask import Blueprint, Response, render_template, request

from webapp.files import export
from webapp.page.handout import handout as worked_handout
from webapp.page.render import context
from webapp.web.access import own_table, person
from webapp.web.lab import INSTRUCTOR, lab
from webapp.web.replies import current_scene

blueprint = Blueprint("exports", __name__)


@blueprint.get("/tables/<table_id>/download/<any(table, predictions, file):kind>")
def download(table_id: str, kind: str) -> Response:
    if kind == "predictions":
        scene = current_scene()
        assert scene.evaluation is not None
        table, suffix = scene.table, " predictions.csv"
        response = Response(export.predictions_csv(table, scene.evaluation, "all" in request.args), mimetype="text/csv")
    else:
        # The instructor's own copy of the data is whole, even while the class is guessing.
        table = (own_table() if person() == INSTRUCTOR else lab().visible(own_table())).table
        if kind == "table":
            response, suffix = Response(export.table_csv(table), mimetype="text/csv"), ".csv"
        else:
            response, suffix = (Response(export.table_file(table), mimetype="application/json"), ".ratings.json")
    name = re.sub(r'[\x00-\x1f\\/:*?"<>|]', "_", table.name) + suffix
    response.headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return response


@blueprint.get("/tables/<table_id>/handout/<any(worksheet, solution):kind>")
def handout(table_id: str, kind: str) -> str:
    scene = replace(current_scene(), links=False, name_length=30)
    return render_template("handout.html", h=worked_handout(scene), solved=kind == "solution", **context(scene))
