"""Students' private copies of the shared table."""

from flask import Blueprint, Response, request

from webapp.model.errors import InputError
from webapp.page.render import render
from webapp.store.change import Change
from webapp.store.document import Document
from webapp.web.access import own_table, person
from webapp.web.classroom import limits
from webapp.web.classroom.room import classroom
from webapp.web.lab import lab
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
    """Copy the shared table, in place of any copy that was never edited. The tab asks to reuse one that was."""
    with lab().database.transaction():
        shared = lab().table(classroom().state.table)
        own = [copy for each in lab().tables.owned_by(person()) if (copy := lab().tables.get(each.id))]
        earlier = [copy.id for copy in own if copy.revision and shared and copy.origin == shared.id]
        if earlier and "reuse" in request.args:
            notice = "This is the copy that you edited. Tap its name to take a fresh one."
            return go_to(f"/tables/{earlier[-1]}", notice)
        for copy in own:
            if not copy.revision:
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
        raise InputError(
            f"You have edited {limits.COPIES_EACH} copies, which is the limit. Delete one to take another."
        )
    if classroom().roster.current()[1] >= limits.COPIES_IN_ALL:
        raise InputError(f"The class has {limits.COPIES_IN_ALL:,} copies, which is the limit.")
    limits.check_copy(shared, Change())
    classroom().check_disk()
    # It is stored whole. Its origin hides in it whatever the class is guessing, until the reveal.
    return lab().tables.create(shared.table, person(), shared.id, shared)
