"""A table's screen, and the edits that are sent to it."""

from dataclasses import replace

from flask import Blueprint, Response, request

from webapp.page import edits
from webapp.page.screen import table_screen
from webapp.store.change import Change
from webapp.store.document import Document
from webapp.web.access import own_table, person
from webapp.web.lab import INSTRUCTOR, lab
from webapp.web.replies import Edit, patience, receive_edits, screen_reply, view

blueprint = Blueprint("workbench", __name__)


@blueprint.route("/tables/<table_id>", methods=["GET", "POST"])
def screen(table_id: str) -> Response:
    document, problems = own_table(), {}
    if request.method == "POST":
        problems = receive_edits(_store)
        document = lab().changed(table_id)
    if person() == INSTRUCTOR and (request.method == "POST" or "X-Refresh" not in request.headers):
        lab().database.set("last used", table_id)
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
    table_id, author = own_table().id, lab().author(person())
    lab().audience.gather(table_id)  # in this transaction, so that no rating is left waiting for a changed table
    if edit.get("kind") in ("undo", "redo"):
        return lab().history.step(table_id, author, edit_id, edit["kind"])

    def make(document: Document) -> tuple[str, Change]:
        return edits.interpret(edits.Request(edit, lab().visible(document), lab().orders))

    return lab().history.edit(table_id, author, edit_id, make)
