"""Getting in: the instructor's link, and the students' link and code."""

import re
from urllib.parse import urlencode

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from webapp.web.access import admit, matches, person
from webapp.web.classroom.limits import MAX_STUDENTS
from webapp.web.lab import INSTRUCTOR, lab
from webapp.web.server.gateway import visit

blueprint = Blueprint("entrance", __name__)
LONGEST_QUEUE = 10


@blueprint.get("/")
def home() -> ResponseReturnValue:
    if visit().door == "student":
        return redirect("/class/follow") if person() else render_template("join.html")
    if not (person() or matches(request.args.get("key", ""), lab().keys.launch)):
        abort(403)
    view = urlencode(lab().classroom.state.view) if lab().sharing.unclaimed else ""
    # The redirect takes the key out of the address bar, which may be on a projector.
    return admit(redirect(f"/tables/{lab().last_used().id}?{view}".rstrip("?")), INSTRUCTOR)


@blueprint.get("/join/<ticket>")
def join_by_link(ticket: str) -> ResponseReturnValue:
    if not matches(ticket, lab().classroom.state.ticket):
        return render_template("join.html", problem="That link is from another class. Type the code instead."), 403
    return _enroll()


@blueprint.post("/join")
def join_by_code() -> ResponseReturnValue:
    """Wrong codes form a queue that every typed code waits behind, so that speed tells a guesser nothing."""
    wait = lab().wrong_codes.wait()
    if wait > LONGEST_QUEUE:
        problem = "Too many wrong codes are arriving. Scan the QR code, or try again in a moment."
        return render_template("join.html", problem=problem), 429
    visit().delay = wait
    if not matches(re.sub(r"\D", "", request.form.get("code", "")), lab().classroom.state.code):
        lab().wrong_codes.spend(1)
        return render_template("join.html", problem="That is not the code. Look again at the screen."), 403
    return _enroll()


def _enroll() -> ResponseReturnValue:
    with lab().database.transaction():
        if not person() and len(lab().roster) >= MAX_STUDENTS:
            problem = f"The class is full, at {MAX_STUDENTS:,} students. The instructor can start a new one."
            return render_template("join.html", problem=problem), 403
        student = person() or lab().roster.join()
    return admit(redirect("/class/rate" if lab().classroom.state.rating_open else "/class/follow", 303), student)
