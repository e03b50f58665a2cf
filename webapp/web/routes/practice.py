"""Practice, and homework to hand out."""

import time
from dataclasses import asdict, replace

from flask import Blueprint, Response, request
from werkzeug.datastructures import MultiDict

from webapp.model.errors import InputError
from webapp.page.homework import FORMATS, MOST_VERSIONS, Order
from webapp.page.practice import Practice, practice_html
from webapp.page.practice_place import Place, fresh_preset
from webapp.page.render import render
from webapp.page.screen import Frame
from webapp.page.view import whole_number
from webapp.practice.exercises import WORKABLE
from webapp.practice.progress import Progress
from webapp.practice.skills import PRACTICED
from webapp.store.document import Document
from webapp.web.access import own_table, person
from webapp.web.lab import lab
from webapp.web.replies import screen_reply
from webapp.web.routes.exports import attachment

blueprint = Blueprint("practice", __name__)
SECONDS_A_BATCH = 0.15


@blueprint.get("/tables/<table_id>/practice")
def mode(table_id: str) -> Response:
    return _screen(lab().audience.frame("practice"), own_table())


@blueprint.get("/class/practice")
def tab() -> Response:
    return _screen(lab().audience.frame("practice"), lab().table(lab().audience.shared_table()))


def _screen(frame: Frame, document: Document | None) -> Response:
    """Show the exercise that the URL names, or else the one that the person left."""
    table = lab().visible(document).table if document else None
    own_id = document.id if document and document.owner == person() else ""
    progress = Progress(**lab().database.setting(f"practice {person()}") or {})
    place = Place.parse(request.args if "topic" in request.args else progress.place, table)
    try:
        practice: Practice | str = Practice(place, table, lab().audience.covers(person()))
    except InputError as error:
        practice = str(error)
    if isinstance(practice, Practice):
        place = practice.place
        # A whole page is a link being opened, and any answers in it may be someone else's.
        typed_here = bool(request.headers.get("HX-Request"))
        progress.count(f"{place.table or place.on} {place.topic} {place.seed}", practice.attempt, typed_here)
    progress.place = place.query
    with lab().database.if_room():
        lab().database.set(f"practice {person()}", asdict(progress))
    return screen_reply(practice_html(replace(frame, invitation=None), place, practice, progress, table, own_id))


@blueprint.get("/homework/<table_id>")
def homework(table_id: str) -> str:
    preset = fresh_preset(own_table().table)
    return render(
        "dialogs/homework.html", skills=PRACTICED, formats=FORMATS, presets=WORKABLE, preset=preset, most=MOST_VERSIONS
    )


@blueprint.post("/homework")
def make_homework() -> str:
    order, done = _order(request.form), whole_number(request.form.get("done", "")) or 0
    end = time.monotonic() + SECONDS_A_BATCH
    while done < order.count and time.monotonic() < end:
        done += 1
        order.version(done)  # which is kept, for the download
    fields = {**asdict(order), "skills": ",".join(order.skills)}
    return render("dialogs/homework-made.html", order=order, done=done, fields=fields, format=FORMATS[order.format])


@blueprint.get("/homework/file")
def homework_file() -> Response:
    order = _order(request.args)
    name = f"Predicting ratings {order.seed}{FORMATS[order.format].suffix}"
    return attachment(order.file(), name, "application/octet-stream")


def _order(fields: MultiDict[str, str]) -> Order:
    if not (skills := ",".join(fields.getlist("skills"))):
        raise InputError("Tick at least one skill.")
    # Every box ticked means every skill that the method has.
    asked = [] if set(skills.split(",")) == PRACTICED.keys() else skills.split(",")
    return Order.of(fields["count"], fields["seed"], asked, fields["preset"], fields["format"])
