"""The instructor's controls for the class."""

import time

from flask import Blueprint, Response, render_template, request

from webapp.model.errors import InputError
from webapp.web.classroom.addresses import parse_public_url
from webapp.web.classroom.room import classroom
from webapp.web.classroom.state import State
from webapp.web.lab import lab
from webapp.web.replies import go_to

blueprint = Blueprint("share", __name__, url_prefix="/share")
# How long the dialog waits for the first student before it says what to try.
SECONDS_TO_ADVICE = 30


@blueprint.get("/<table_id>")
def dialog(table_id: str) -> str:
    sharing, state = classroom().sharing, classroom().state
    return render_template(
        "class/share.html",
        table_id=table_id,
        state=state,
        activities=classroom().activities,
        addresses=sharing.addresses(),
        followed=request.headers.get("X-Window") == state.window,
        overdue=time.monotonic() - sharing.started > SECONDS_TO_ADVICE,
        invitation=sharing.invitation(),
    )


@blueprint.post("/<table_id>/start")
def start(table_id: str) -> str:
    """Share this window. If sharing is on already, the class turns to it."""
    classroom().following.turn_here(table_id)
    classroom().sharing.start()
    return dialog(table_id)


@blueprint.post("/stop")
def stop() -> Response:
    classroom().sharing.stop()
    classroom().update(table="", window="")
    return go_to("", "Sharing has stopped.")


@blueprint.post("/<table_id>/address")
def address(table_id: str) -> str:
    chosen = request.form.get("address", "")
    if chosen and chosen not in dict(classroom().sharing.addresses()):
        raise InputError("This computer no longer has that address.")
    classroom().update(address=chosen, public_url=parse_public_url(request.form.get("public_url", "")))
    return dialog(table_id)


@blueprint.post("/<table_id>/names")
def ask_names(table_id: str) -> str:
    classroom().update(names="names" in request.form)
    return dialog(table_id)


@blueprint.post("/<table_id>/new-class")
def new_class(table_id: str) -> str:
    """Change the code, and forget the students and their copies. The instructor's tables and the results stay."""
    room, fresh = classroom(), State()
    for activity in room.activities.values():
        activity.reset()  # while its students are still known
    with lab().database.transaction():
        for student in room.roster.students:
            for copy in lab().tables.owned_by(student):
                lab().tables.erase(copy.id)
        room.roster.clear()
        room.present.clear()
        lab().hub.end_students()
        room.update(number=room.state.number + 1, code=fresh.code, ticket=fresh.ticket)
    return dialog(table_id)
