"""Files and paper."""

import re
from io import BytesIO

from flask import Blueprint, Response, request, send_file

from webapp.files import export
from webapp.page.handout import handout_page
from webapp.page.notebook import starter_notebook
from webapp.web.access import own_table, person
from webapp.web.lab import INSTRUCTOR, lab
from webapp.web.replies import current_scene

blueprint = Blueprint("exports", __name__)


@blueprint.get("/tables/<table_id>/download/<any(table, predictions, file, notebook):kind>")
def download(table_id: str, kind: str) -> Response:
    if kind == "predictions":
        scene = current_scene()
        assert scene.evaluation is not None
        # This one can hold every cell of a large table, so it is sent as it is made.
        response = attachment(b"", scene.table.name + " predictions.csv", "text/csv")
        response.response = export.predictions_csv(scene.table, scene.evaluation, "all" in request.args)
        del response.headers["Content-Length"]
        return response
    # The instructor's own copy of the data is whole, even while the class is guessing.
    table = (lab().whole(table_id) if person() == INSTRUCTOR else lab().visible(own_table())).table
    if kind == "table":
        return attachment(export.table_csv(table), table.name + ".csv", "text/csv")
    if kind == "notebook":
        return attachment(starter_notebook(table), table.name + ".ipynb", "application/x-ipynb+json")
    return attachment(export.table_file(table), table.name + ".ratings.json", "application/json")


def attachment(data: bytes, name: str, mimetype: str) -> Response:
    name = re.sub(r'[\x00-\x1f\\/:*?"<>|]', "_", name)
    return send_file(BytesIO(data), mimetype, as_attachment=True, download_name=name, conditional=False)


@blueprint.get("/tables/<table_id>/handout/<any(worksheet, solution):kind>")
def handout(table_id: str, kind: str) -> str:
    return handout_page(current_scene(), solved=kind == "solution", ticked=request.args.getlist("part"))
