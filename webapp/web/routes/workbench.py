"""A table's screen, and the edits that are sent to it."""

from flask import Blueprint, Response, request

from webapp.page import edits
from webapp.page.screen import Frame, table_screen
from webapp.store.change import Change
from webapp.store.document import Document
from webapp.web.access import own_table, person
from webapp.web.lab import INSTRUCTOR, lab
from webapp.web.replies import Edit, follow_this_window, patience, receive_edits, screen_reply, view
from webapp.web.screens import activities, with_class

blueprint = Blueprint("workbench", __name__)


@blueprint.route("/tables/<table_id>", methods=["GET", "POST"])
def screen(table_id: str) -> Response:
    document, problems = own_table(), {}
    if request.method == "POST":
        problems = receive_edits(_store)
        document = lab().changed(table_id)
    instructor = person() == INSTRUCTOR
    if instructor and (request.method == "POST" or "X-Refresh" not in request.headers):
        lab().database.set("last used", table_id)
    followed = instructor and _publish(table_id)
    topic = "class" if instructor else "activity"
    version, state = lab().classroom.versions[topic], lab().classroom.state
    scene = lab().scene(document, view(), patience())
    frame = Frame(
        instructor=instructor,
        followed=followed and state.table == table_id,
        left_behind=state.table if followed and state.table != table_id else "",
        private=instructor and not followed and "X-Window" in request.headers,
        tab="" if instructor else "copies",
        activities=activities(lab()),
        stamps=f"{table_id}={scene.document.revision} {topic}={version}",
        stream=f"/events?table_id={table_id}",
        undo=lab().history.label(table_id, person(), "undo"),
        redo=lab().history.label(table_id, person(), "redo"),
    )
    html = table_screen(scene, with_class(lab(), scene, frame))
    return screen_reply(html, problems, claim=instructor and lab().sharing.unclaimed)


def _store(edit_id: str, edit: Edit) -> str | None:
    table_id, author = own_table().id, lab().author(person())
    lab().collector.gather(table_id)  # in this transaction, so that no rating is left waiting for a changed table
    if edit.get("kind") in ("undo", "redo"):
        return lab().history.step(table_id, author, edit_id, edit["kind"])

    def make(document: Document) -> tuple[str, Change]:
        return edits.interpret(edits.Request(edit, lab().visible(document), lab().orders))

    return lab().history.edit(table_id, author, edit_id, make)


def _publish(table_id: str) -> bool:
    """Pass this view on to the class, if it is the window that the class follows."""
    window, sharing = request.headers.get("X-Window", "")[:64], lab().sharing
    state = lab().classroom.state
    claims = sharing.unclaimed and "X-Claim" in request.headers and table_id == state.table
    if not (sharing.listener and window and (claims or window in (state.window, sharing.former_window))):
        return False
    follow_this_window(table_id, chosen=window == sharing.former_window)
    return True
