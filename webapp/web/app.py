"""The app factory."""

import mimetypes
from pathlib import Path

from cachetools import LRUCache
from flask import Flask, Response, make_response, render_template, request
from werkzeug.exceptions import HTTPException

from webapp.model.errors import InputError
from webapp.model.limits import MAX_BYTES
from webapp.page.render import TEMPLATES
from webapp.store.database import DiskFull
from webapp.web import access
from webapp.web.assets import serve_assets
from webapp.web.lab import Lab
from webapp.web.routes import (
    dialogs,
    entrance,
    exports,
    imports,
    plots,
    practice,
    stream,
    tables,
    workbench,
)
from webapp.web.visit import visit

FEATURES = entrance, workbench, stream, tables, dialogs, plots, practice, imports, exports


def create_app(folder: Path, threads: bool = False) -> Flask:
    """Make the app for one person. `classroom.opening.open_classroom` lets a class join it.

    It opens no socket. Unless it may use threads, each fit runs within the request that needs it.
    """
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and then no module loads
    app = Flask(__name__, static_folder=None)
    serve_assets(app)
    app.extensions["lab"] = Lab(folder, threads)
    app.jinja_env = TEMPLATES  # type: ignore[assignment]  # Flask needs nothing of its own subclass
    app.extensions["uploads"] = LRUCache(2)
    app.extensions["answers"] = LRUCache(50_000)
    access.protect(app)
    for feature in FEATURES:
        app.register_blueprint(feature.blueprint)
    app.register_error_handler(InputError, lambda error: _problem(str(error), 422))
    app.register_error_handler(DiskFull, lambda error: _problem(str(error), 507))
    app.register_error_handler(HTTPException, _refusal)
    return app


def close_app(app: Flask) -> None:
    app.extensions["lab"].close()


def _refusal(error: HTTPException) -> Response:
    student = visit().door == "student"
    messages = {
        403: "Join with the code on the instructor's screen."
        if student
        else "Open the link that Ratings Lab printed in the terminal where it was started. The link holds the key.",
        404: "There is no such table or page here.",
        413: "That is too much to send at once."
        if student
        else f"That is too large. The limit is {MAX_BYTES >> 20} MB.",
        429: "You are going too fast. Wait a moment.",
        500: "Something went wrong. The terminal where Ratings Lab runs has the details.",
    }
    return _problem(messages.get(error.code or 0, "The server could not understand that request."), error.code or 500)


def _problem(message: str, status: int) -> Response:
    """The page shows a problem's text where the person is looking. A browser on its own gets a whole page."""
    if "HX-Request" in request.headers:
        return Response(message, status, {"X-Refusal": "yes"}, mimetype="text/plain")
    locked = status == 403 and visit().door == "instructor"
    return make_response(render_template("problem.html", message=message, locked=locked), status)
