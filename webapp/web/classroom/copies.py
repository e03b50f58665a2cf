"""Students' private copies of the shared table."""

from flask import Blueprint, Response, request

from webapp.model.errors import InputError
from webapp.page.render import render
from webapp.store.change import Change
from webapp.store.document import Document
from webapp.web.access import own_table, person
from webapp.web.classroom import limits
from webapp.web.classroom.room import classroom
from webapp.web.lab import INSTRUCTOR, lab
from webapp.web.replies import go_to, screen_reply

blueprint = Blueprint("copies", __name__, url_prefix="/class")


@blueprint.get("/copies")
def copies() -> Response:
    listings = lab().tables.owned_by(person())
    return screen_reply(
        render("class/copies.html", listings=listings, limits=limits, frame=classroom().frame("copies"))
    )


@blueprint.post("/copies")
def take_copy() -> Response:
    """Copy the shared table. The tab asks to reuse an earlier copy, which is renewed if it was never edited."""
    with lab().database.transaction():
        shared, own = lab().table(classroom().state.table), lab().tables.owned_by(person())
        earlier = [copy.id for copy in own if shared and copy.origin == shared.id and "reuse" in request.args]
        if earlier and (copy := lab().tables.get(earlier[-1])):
            if copy.revision:
                return go_to(
                    f"/tables/{copy.id}", "This is the copy that you edited. Tap its name to take a fresh one."
                )
            lab().tables.erase(copy.id)
        try:
            return go_to(f"/tables/{_copy(shared).id}")
        except InputError as error:
            return go_to("/class/copies", str(error))


@blueprint.post("/copies/<table_id>/erase")
def erase_copy(table_id: str) -> Response:
    lab().tables.erase(own_table().id)
    return go_to("/class/copies")


def _copy(shared: Document | None) -> Document:
    if shared is None or shared.deleted:
        raise InputError("No table is being shared just now.")
    if len(lab().tables.owned_by(person())) >= limits.COPIES_EACH:
        raise InputError(f"You have {limits.COPIES_EACH} copies, which is the limit. Delete one to take another.")
    if lab().tables.count_besides(INSTRUCTOR) >= limits.COPIES_IN_ALL:
        raise InputError(f"The class has {limits.COPIES_IN_ALL:,} copies, which is the limit.")
    limits.check_copy(shared, Change())
    classroom().check_disk()
    # It is stored whole. Its origin hides in it whatever the class is guessing, until the reveal.
    return lab().tables.create(shared.table, person(), shared.id, shared)
