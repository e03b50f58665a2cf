"""Guess: the instructor chooses a few test ratings to hide, and Ask puts them to the room."""

import secrets
from dataclasses import replace

import numpy as np
from flask import Blueprint, Response, request

from webapp.model.errors import InputError
from webapp.page.asking import draw_fresh
from webapp.page.render import render
from webapp.page.view import whole_number
from webapp.store.change import Change
from webapp.store.document import make_cells
from webapp.web.access import own_table
from webapp.web.classroom.ask import Ask, State
from webapp.web.classroom.room import classroom
from webapp.web.lab import INSTRUCTOR, lab
from webapp.web.replies import go_to, view

MAX_HIDDEN = 5
OFFERED = 20

blueprint = Blueprint("guess", __name__, url_prefix="/activities/guess")


@blueprint.get("/<table_id>")
def dialog(table_id: str) -> str:
    scene = lab().scene(own_table(), view())
    test = scene.table.ratings.where(scene.table.ratings.test)
    shown_first = np.argsort(scene.rows.places[test.users] + scene.columns.places[test.movies], kind="stable")[:OFFERED]
    cells = sorted(zip(test.users[shown_first].tolist(), test.movies[shown_first].tolist(), strict=True))
    return render("class/ask/dialog.html", scene, cells=cells, most=MAX_HIDDEN)


@blueprint.post("/<table_id>")
def start(table_id: str) -> Response:
    document, too_many = own_table(), f"Choose from one to {MAX_HIDDEN} ratings to hide."
    with lab().database.transaction():
        classroom().make_way()
        if "fresh" in request.form:
            count = whole_number(request.form.get("count", str(MAX_HIDDEN)).strip())
            if count is None or not 1 <= count <= MAX_HIDDEN:
                raise InputError(too_many)
            drawn = draw_fresh(document.table.ratings, count)
            cells = document.cells(replace(drawn, test=~drawn.test))
            change = "hold out ratings to guess", Change(cells)
            lab().history.edit(table_id, lab().author(INSTRUCTOR), secrets.token_hex(8), lambda _: change)
        else:
            ids = np.array(request.form.getlist("cell", _cell_ids), np.int32).reshape(-1, 2)
            cells = make_cells(ids[:, 0], ids[:, 1], np.nan, True)
        if not 1 <= len(cells) <= MAX_HIDDEN:
            raise InputError(too_many)
        if not lab().changed(table_id).current(cells)["test"].all():
            raise InputError("One of those is no longer a test rating. Choose again.")
        hidden = dict.fromkeys((int(cell["user"]), int(cell["movie"])) for cell in cells)
        classroom()[Ask].start(State(table=table_id, cells=[list(cell) for cell in hidden]))
    classroom().following.turn_here(table_id)
    return go_to("")


def _cell_ids(text: str) -> tuple[int, int]:
    user, movie = text[:19].split(".")
    return int(user[:9]), int(movie[:9])
