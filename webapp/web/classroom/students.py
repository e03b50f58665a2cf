"""What a student opens: Follow, and each activity's tab."""

from flask import Blueprint, Response, request

from webapp.model.errors import InputError
from webapp.page.render import render
from webapp.web.access import person
from webapp.web.classroom.room import classroom
from webapp.web.lab import INSTRUCTOR
from webapp.web.replies import Edit, receive_edits, screen_reply
from webapp.web.visit import visit

blueprint = Blueprint("students", __name__, url_prefix="/class")
# A request that stood in line for this many seconds is in a rush.
CROWDED = 0.02


@blueprint.route("/follow", methods=["GET", "POST"])
def follow() -> Response:
    if person() == INSTRUCTOR:
        return screen_reply(classroom().broadcast.screen(None), projector=True)
    problems = receive_edits(_store) if request.method == "POST" else {}
    return screen_reply(classroom().broadcast.screen(person()), problems)


@blueprint.route("/<name>", methods=["GET", "POST"])
def tab(name: str) -> Response:
    room, problems = classroom(), {}
    if request.method == "POST":
        problems = receive_edits(_store)
        # In a rush an edit is only acknowledged, and the phone's screen follows later.
        if not problems and (room.screens.wait() or visit().waited > CROWDED):
            return screen_reply("")
        room.screens.spend(1)
    frame, activity = room.frame(name), room.activities.get(name)
    html = activity.phone(person(), frame) if activity and activity.tab() else ""
    return screen_reply(html or render("class/waiting.html", frame=frame), problems)


def _store(edit_id: str, edit: Edit) -> str | None:
    """Hand an edit to the activity that it names, or else to that of the tab on which it was made."""
    activity = classroom().activities.get(str(edit.get("activity") or request.path.rpartition("/")[2]))
    try:
        if activity is None:
            raise InputError("That was not saved, because the class has gone on.")
        activity.store(person(), edit)
    except InputError as error:
        return str(error)
    return None
