"""Importing: upload, preview, save. Nothing is stored before the last step."""

import secrets
from dataclasses import replace

from cachetools import LRUCache
from flask import Blueprint, Response, current_app, render_template, request

from webapp.files.formats.encoding import ENCODINGS
from webapp.files.held_out import with_test_file
from webapp.files.reader import open_sources
from webapp.model.errors import InputError
from webapp.model.limits import MAX_BYTES, check_name
from webapp.page.numbers import Numbers
from webapp.store.change import Change, toward
from webapp.store.document import Document
from webapp.web.access import own_table
from webapp.web.importing import PASTED, Upload, prepared
from webapp.web.lab import INSTRUCTOR, lab
from webapp.web.replies import go_to

blueprint = Blueprint("imports", __name__)

_MOST_EDITED = 100_000  # bytes of pasted text that the preview lets a person correct


@blueprint.get("/imports")
def dialog() -> str:
    return render_template("dialogs/import.html")


@blueprint.post("/imports")
def upload() -> str:
    token, files = secrets.token_hex(8), _uploaded()
    pasted = files[PASTED].decode(errors="replace") if len(files.get(PASTED, b"")) in range(1, _MOST_EDITED) else ""
    _uploads()[token] = read = Upload(open_sources(files), pasted)
    return _preview(token, read)


@blueprint.post("/imports/<token>")
def preview(token: str) -> str:
    missed = bool(request.form.get("missed")) and not _upload(token).problem  # A refusal was seen, not missed.
    _upload(token).change(request.form)
    return _preview(token, _upload(token), missed)


@blueprint.post("/imports/<token>/save")
def save(token: str) -> Response | str:
    if problem := _upload(token).problem:
        raise InputError(problem)
    if request.form.get("missed"):
        return _preview(token, _upload(token), missed=True)
    table, notice = prepared(_upload(token).reading)
    name = request.form.get("name", "").strip() or table.name
    check_name(name)
    document = lab().tables.create_imported(replace(table, name=name), INSTRUCTOR, _upload(token).reading.movie_ids)
    _uploads().pop(token, None)
    return go_to(f"/tables/{document.id}", notice)


@blueprint.post("/tables/<table_id>/test-file")
def test_file(table_id: str) -> Response:
    read_from, notes = own_table(), list[str]()
    source, ids = open_sources(_uploaded()), lab().tables.file_ids(read_from)
    table = with_test_file(read_from.table, source, movie_ids=ids, note=notes.append)

    def make(document: Document) -> tuple[str, Change]:
        if document.revision != read_from.revision:
            raise InputError("The table changed while the file was being read. Try again.")
        users, movies = document.users.grown(len(table.users)), document.movies.grown(len(table.movies))
        return "take the test set from a file", toward(
            document, replace(document, table=table, users=users, movies=movies)
        )

    if problem := lab().history.edit(table_id, lab().author(INSTRUCTOR), secrets.token_hex(8), make):
        raise InputError(problem)
    lab().changed(table_id)
    held_out = Numbers.count(int(table.ratings.test.sum()), "rating")
    return go_to("", " ".join([f"The test set is now the file's {held_out}.", *notes]))


def _uploaded() -> dict[str, bytes]:
    files = {file.filename or "Ratings": file.read(MAX_BYTES + 1) for file in request.files.getlist("file")}
    if not files:
        raise InputError("Choose a file.")
    return files


def _uploads() -> LRUCache[str, Upload]:
    uploads: LRUCache[str, Upload] = current_app.extensions["uploads"]
    return uploads


def _upload(token: str) -> Upload:
    if found := _uploads().get(token):
        return found
    raise InputError("This preview has expired. Choose the file again.")


def _preview(token: str, upload: Upload, missed: bool = False) -> str:
    notice = prepared(upload.reading)[1] if upload.reading.table else ""
    return render_template(
        "dialogs/preview.html",
        token=token,
        upload=upload,
        notice=notice,
        missed=missed,
        encodings=ENCODINGS,
        f=Numbers(),
    )
