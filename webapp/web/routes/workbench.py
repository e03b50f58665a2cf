"""A table's screen, and the edits that are sent to it."""

from contextlib import suppress
from dataclasses import replace

from flask import Blueprint, Response, request

from webapp.model.errors import InputError
from webapp.page import edits
from webapp.page.screen import table_screen
from webapp.store.change import Change
from webapp.store.document import Document
from webapp.web.access import own_table, person
from webapp.web.lab import INSTRUCTOR, lab
from webapp.web.replies import Edit, patience, receive_edits, screen_reply, view
from webapp.web.visit import visit

blueprint = Blueprint("workbench", __name__)
# A student's request that stood in line for this many seconds gets no screen, so that the line stays short.
CROWDED = 0.06


@blueprint.route("/tables/<table_id>", methods=["GET", "POST"])
def screen(table_id: str) -> Response:
    document, problems = own_table(), {}
    if request.method == "POST":
        problems = receive_edits(_store, locked=False)
        document = lab().changed(table_id)
    if person() == INSTRUCTOR and (request.method == "POST" or "X-Refresh" not in request.headers):
        with lab().database.if_room():
            lab().database.set("last used", table_id)
    elif (
        person() != INSTRUCTOR
        and visit().waited > CROWDED
        and (request.method == "POST" or "X-Refresh" in request.headers)
    ):
        return screen_reply("", problems)  # the page asks again in a moment
    frame = lab().audience.frame("copies", document)
    scene = lab().scene(document, view(), patience())
    frame = replace(
        frame,
        stamps=f"{table_id}={scene.document.revision} {frame.stamps}".strip(),
        stream=f"{frame.stream}?table_id={table_id}",
        undo=lab().history.label(table_id, person(), "undo"),
        redo=lab().history.label(table_id, person(), "redo"),
    )
    return screen_reply(table_screen(scene, frame), problems)


def _store(edit_id: str, edit: Edit) -> str | None:
    seen, author, ready = own_table(), lab().author(person()), None

    def make(document: Document) -> tuple[str, Change]:
        if ready and document is seen:
            return ready
        return edits.interpret(edits.Request(edit, lab().visible(document), lab().orders))

    if edit.get("kind") == "paste":  # a large one is read before the database is held, since everyone needs that
        with suppress(InputError):
            ready = make(seen)
    with lab().database.transaction():
        lab().audience.gather(seen.id)  # in this transaction, so that no rating is left waiting for a changed table
        late = edit.get("late") is True
        if edit.get("kind") in ("undo", "redo"):
            return lab().history.step(seen.id, author, edit_id, edit["kind"], late)
        return lab().history.edit(seen.id, author, edit_id, make, late)
