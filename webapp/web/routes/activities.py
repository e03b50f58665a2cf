"""The instructor opens and closes rating and guessing."""

import secrets
from dataclasses import replace

import numpy as np
from flask import Blueprint, Response, render_template, request

from webapp.model.errors import InputError
from webapp.page.edits import read_scale
from webapp.page.render import context
from webapp.store.change import Change
from webapp.store.document import make_cells
from webapp.web.access import own_table
from webapp.web.classroom import guessing, rating
from webapp.web.lab import INSTRUCTOR, lab
from webapp.web.replies import follow_this_window, go_to, view

blueprint = Blueprint("activities", __name__, url_prefix="/activities")
OFFERED = 20


@blueprint.get("/rate")
def rate_dialog() -> str:
    return render_template("dialogs/rate.html")


@blueprint.post("/rate")
def open_rating() -> Response:
    if lab().classroom.state.guess_open:
        raise InputError("The class is guessing. Reveal or end the guess first.")
    table = rating.empty_table(request.form.get("movies", ""), read_scale(request.form))
    document = lab().tables.create(table, INSTRUCTOR)
    lab().classroom.update(rating_table=document.id, rating_open=True)
    follow_this_window(document.id)
    return go_to(f"/tables/{document.id}")


@blueprint.post("/rate/<any(close, reopen):action>")
def switch_rating(action: str) -> Response:
    state = lab().classroom.state
    if action == "reopen" and (
        not state.rating_table or (state.guess_open and state.guess_table == state.rating_table)
    ):
        raise InputError("Rating cannot reopen while the class is guessing in that table.")
    lab().classroom.update(rating_open=action == "reopen")
    return go_to("")


@blueprint.get("/guess/<table_id>")
def guess_dialog(table_id: str) -> str:
    scene = lab().scene(own_table(), view())
    test = scene.table.ratings.where(scene.table.ratings.test)
    shown_first = np.argsort(scene.rows.places[test.users] + scene.columns.places[test.movies], kind="stable")[:OFFERED]
    cells = sorted(zip(test.users[shown_first].tolist(), test.movies[shown_first].tolist(), strict=True))
    return render_template("dialogs/guess.html", cells=cells, most=guessing.MAX_HIDDEN, **context(scene))


@blueprint.post("/guess/<table_id>")
def open_guess(table_id: str) -> Response:
    document, state = own_table(), lab().classroom.state
    if state.rating_open and state.rating_table == table_id:
        raise InputError("Close rating first, since a student could change a hidden rating.")
    if state.guess_open:
        raise InputError("A guess is already open. Reveal it or end it first.")
    with lab().database.transaction():
        if "fresh" in request.form:
            drawn = guessing.draw_fresh(document.table.ratings)
            cells = document.cells(replace(drawn, test=~drawn.test))
            change = "hold out ratings to guess", Change(cells)
            lab().history.edit(table_id, lab().author(INSTRUCTOR), secrets.token_hex(8), lambda _: change)
        else:
            ids = np.array(request.form.getlist("cell", _cell_ids), np.int32).reshape(-1, 2)
            cells = make_cells(ids[:, 0], ids[:, 1], np.nan, True)
        lab().classroom.update(**guessing.opening(lab().changed(table_id), cells))
    follow_this_window(table_id)
    return go_to("")


@blueprint.post("/guess/reveal")
def reveal_guess() -> Response:
    lab().classroom.update(guess_open=False)
    return go_to("")


@blueprint.post("/guess/end")
def end_guess() -> Response:
    lab().classroom.update(guess="", guess_table="", guess_cells=[], guess_open=False)
    return go_to("")


def _cell_ids(text: str) -> tuple[int, int]:
    user, movie = text[:19].split(".")
    return int(user[:9]), int(movie[:9])
