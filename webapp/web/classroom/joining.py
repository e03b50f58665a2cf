"""How students get in: by the QR code's link, or by typing the code."""

import re

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from webapp.web.access import admit, matches, person
from webapp.web.classroom.limits import MAX_STUDENTS
from webapp.web.classroom.room import classroom
from webapp.web.lab import lab
from webapp.web.visit import visit

blueprint = Blueprint("joining", __name__)
LONGEST_QUEUE = 10


@blueprint.get("/join/<ticket>")
def by_link(ticket: str) -> ResponseReturnValue:
    if not matches(ticket, classroom().state.ticket):
        return render_template("join.html", problem="That link is from another class. Type the code instead."), 403
    return _enroll()


@blueprint.post("/join")
def by_code() -> ResponseReturnValue:
    """Wrong codes form a queue that every typed code waits behind, so that speed tells a guesser nothing."""
    wait = classroom().wrong_codes.wait()
    if wait > LONGEST_QUEUE:
        problem = "Too many wrong codes are arriving. Scan the QR code, or try again in a moment."
        return render_template("join.html", problem=problem), 429
    visit().delay = wait
    if not matches(re.sub(r"\D", "", request.form.get("code", "")), classroom().state.code):
        classroom().wrong_codes.spend(1)
        return render_template("join.html", problem="That is not the code. Look again at the screen."), 403
    return _enroll()


def _enroll() -> ResponseReturnValue:
    with lab().database.transaction():
        if not person() and len(classroom().roster) >= MAX_STUDENTS:
            problem = f"The class is full, at {MAX_STUDENTS:,} students. The instructor can start a new one."
            return render_template("join.html", problem=problem), 403
        student = person() or classroom().roster.join()
    calls = (name for name, activity in classroom().activities.items() if (tab := activity.tab()) and tab.call)
    return admit(redirect(f"/class/{next(calls, 'follow')}", 303), student)
