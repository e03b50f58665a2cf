"""How students get in: by the QR code's link, or by typing the code."""

import re

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from webapp.web.access import admit, matches, person
from webapp.web.classroom import limits
from webapp.web.classroom.names import friendly_name
from webapp.web.classroom.room import classroom
from webapp.web.lab import lab
from webapp.web.visit import visit

blueprint = Blueprint("joining", __name__)
LONGEST_QUEUE = 10
LONGEST_NAME = 60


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


@blueprint.route("/class/name", methods=["GET", "POST"])
def name() -> ResponseReturnValue:
    room, typed = classroom(), " ".join(request.form.get("name", "").split())
    if not room.needs_name(person()):
        return redirect(_first_page(person()), 303)
    if not (0 < len(typed) <= LONGEST_NAME and typed.replace("\u200c", "").replace("\u200d", "").isprintable()):
        problem = f"Type your name or number, in up to {LONGEST_NAME} characters." if request.method == "POST" else ""
        return render_template("class/name.html", problem=problem, longest=LONGEST_NAME), 422 if problem else 200
    with lab().database.transaction():
        room.results.name(room.state.number, friendly_name(room.roster.students[person()].number), typed)
        room.roster.name(person(), typed)
    return redirect(_first_page(person()), 303)


def _enroll() -> ResponseReturnValue:
    with lab().database.transaction():
        if not person() and classroom().roster.current()[0] >= limits.MAX_STUDENTS:
            problem = f"The class is full, at {limits.MAX_STUDENTS:,} students. The instructor can start a new one."
            return render_template("join.html", problem=problem), 403
        student = person() or classroom().roster.join()
    return admit(redirect(_first_page(student), 303), student)


def _first_page(student: str) -> str:
    if classroom().needs_name(student):
        return "/class/name"
    calls = (tab.page for activity in classroom().activities.values() if (tab := activity.tab()) and tab.call)
    return f"/class/{next(calls, 'follow')}"
