"""The instructor's collection of tables."""

from flask import Blueprint, Response, abort, render_template, request

from webapp.examples import EXAMPLES
from webapp.model.errors import InputError
from webapp.model.limits import check_name, check_size
from webapp.model.ratings import Ratings
from webapp.model.table import Table
from webapp.web.access import own_table
from webapp.web.lab import INSTRUCTOR, lab
from webapp.web.replies import go_to

blueprint = Blueprint("tables", __name__)


@blueprint.get("/tables/<table_id>/collection")
def collection(table_id: str) -> str:
    listings = lab().tables.owned_by(INSTRUCTOR)
    return render_template("dialogs/tables.html", document=own_table(), listings=listings, examples=EXAMPLES)


@blueprint.post("/tables")
def new() -> Response:
    name = request.form.get("name", "").strip() or "New table"
    users, movies = request.form.get("users", 0, int), request.form.get("movies", 0, int)
    if min(users, movies) < 1:
        raise InputError("A new table needs at least one user and one movie.")
    check_name(name)
    check_size(users, movies, 0)
    table = Table(
        name,
        tuple(f"User {number + 1}" for number in range(users)),
        tuple(f"Movie {number + 1}" for number in range(movies)),
        Ratings.of((users, movies), [], [], [], []),
    )
    return go_to(f"/tables/{lab().tables.create(table, INSTRUCTOR).id}")


@blueprint.post("/examples/<key>")
def example(key: str) -> Response:
    """Open an example as its book has it, in a new table if the earlier one has been changed."""
    if key not in EXAMPLES:
        abort(404)
    tables, book = lab().tables, EXAMPLES[key]
    made = (tables.get(each.id) for each in tables.owned_by(INSTRUCTOR) if each.origin == key and not each.deleted)
    unchanged = next((document for document in made if document and book.is_unchanged(document.table)), None)
    return go_to(f"/tables/{(unchanged or tables.create(book.table(), INSTRUCTOR, key)).id}")


@blueprint.post("/tables/<table_id>/duplicate")
def duplicate(table_id: str) -> Response:
    document = own_table()
    if lab().audience.hidden(document):
        raise InputError("A duplicate would show the ratings that the class is guessing. Reveal them first.")
    return go_to(f"/tables/{lab().tables.create(document.table, INSTRUCTOR, document.origin, document).id}")


@blueprint.post("/tables/<table_id>/delete")
def delete(table_id: str) -> Response:
    lab().audience.check_deletion(own_table())
    lab().tables.set_deleted(table_id, True)
    lab().changed(table_id)
    notice = f"“{own_table().table.name}” is under Deleted in the table menu."
    return go_to(f"/tables/{lab().last_used().id}", notice, undo=f"/tables/{table_id}/restore")


@blueprint.post("/tables/<table_id>/restore")
def restore(table_id: str) -> Response:
    lab().tables.set_deleted(table_id, False)
    lab().changed(table_id)
    return go_to(f"/tables/{table_id}")
