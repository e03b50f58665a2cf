"""What a student opens: Follow, and each activity's tab."""

from functools import partial
from typing import Any

from flask import Blueprint, Response, abort, request

from webapp.model.errors import InputError
from webapp.page.render import render
from webapp.web.access import person
from webapp.web.classroom.activity import Activity
from webapp.web.classroom.rate import Rate
from webapp.web.classroom.room import classroom
from webapp.web.lab import INSTRUCTOR
from webapp.web.replies import Edit, receive_edits, screen_reply

blueprint = Blueprint("students", __name__, url_prefix="/class")


@blueprint.get("/follow")
def follow() -> Response:
    screen, table_id = classroom().broadcast.refresh(), classroom()[Rate].state.table
    user = classroom()[Rate].row_of(table_id, person())
    return screen_reply(screen, mine="" if user is None else f"{table_id}.{user}", projector=person() == INSTRUCTOR)


@blueprint.route("/<name>", methods=["GET", "POST"])
def tab(name: str) -> Response:
    room, problems = classroom(), {}
    activity = room.activities.get(name) or abort(404)
    if request.method == "POST":
        problems = receive_edits(partial(_store, activity))
        room.news.set()
        # In a rush an edit is only acknowledged, and the phone's screen follows later.
        if not problems and room.screens.wait():
            return screen_reply("")
        room.screens.spend(1)
    frame = room.frame(name)
    html = activity.phone(person(), frame) if activity.tab() else ""
    return screen_reply(html or render("class/waiting.html", frame=frame), problems)


def _store(activity: Activity[Any], edit_id: str, edit: Edit) -> str | None:
    try:
        activity.store(person(), edit)
    except InputError as error:
        return str(error)
    return None
