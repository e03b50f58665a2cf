"""The instructor's record of students' answers. It opens in a tab of its own, since it may hold names."""

import csv
import io
from collections import defaultdict
from collections.abc import Callable
from operator import attrgetter

from flask import Blueprint, Response, redirect, send_file
from flask.typing import ResponseReturnValue

from webapp.files.cells import protect
from webapp.page.render import render
from webapp.store.results import Result
from webapp.web.classroom.names import friendly_name
from webapp.web.classroom.room import classroom

blueprint = Blueprint("results", __name__, url_prefix="/results")
HEADER = "date,time,class,student,name,table,skill,question,round,answer,right answer,correct,mistakes"


@blueprint.get("")
def page() -> str:
    room, results = classroom(), classroom().results.all()
    worked = [result for result in results if result.skill != "guess"]
    own = _tally([each for each in worked if each.class_number == room.state.number], lambda each: (each.student,))
    students = [(friendly_name(number), name) for number, name, _ in list(room.roster.students.values())]
    return render(
        "class/results.html",
        count=len(results),
        guesses=len(results) - len(worked),
        questions=_tally(worked, attrgetter("date", "time", "class_number", "table_name", "question", "round")),
        students=[(student, name, *own.get((student,), (0, 0))) for student, name in students],
    )


@blueprint.get("/download")
def as_csv() -> Response:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(HEADER.split(","))
    for result in classroom().results.all():
        texts = {name: protect(getattr(result, name)) for name in ("name", "table_name", "question")}
        answers = {name: _answer(getattr(result, name)) for name in ("answer", "right_answer")}
        writer.writerow((result._asdict() | texts | answers).values())
    data = io.BytesIO(text.getvalue().encode("utf-8-sig"))
    return send_file(data, "text/csv", as_attachment=True, download_name="Class results.csv")


@blueprint.post("/delete")
def delete() -> ResponseReturnValue:
    classroom().results.delete()
    return redirect("/results", 303)


def _tally(results: list[Result], key: Callable[[Result], tuple[object, ...]]) -> dict[object, list[int]]:
    """Count the answers, and the right ones, under each key."""
    counts: dict[object, list[int]] = defaultdict(lambda: [0, 0])
    for result in results:
        counts[key(result)][0] += 1
        counts[key(result)][1] += result.correct
    return counts


def _answer(text: str) -> str:
    """A number stays a number, and a neighbor's name stays text."""
    number = text.replace("−", "-")
    return number if number.removeprefix("-").replace(".", "", 1).isdecimal() else protect(text)
