"""The two ends of the page's channel: edits that come in, and screens that go back."""

import json
from collections.abc import Callable
from typing import Any

from flask import Response, abort, current_app, make_response, render_template, request
from markupsafe import Markup

from webapp.page.scene import Scene
from webapp.page.view import View
from webapp.web.access import own_table, person
from webapp.web.lab import lab
from webapp.web.visit import visit

Edit = dict[str, Any]
# How long a page that shows stale numbers is kept waiting for new ones, before it asks again.
LONG_WAIT = 1.0
EDITS_PER_REQUEST = 50


def view() -> View:
    return View.parse(request.args)


def patience() -> float | None:
    return LONG_WAIT if "X-Wait" in request.headers and visit().door == "instructor" else None


def current_scene() -> Scene:
    """Wait for the numbers of the table that the route names."""
    return lab().current_scene(own_table(), view())


def receive_edits(store: Callable[[str, Edit], str | None], locked: bool = True) -> dict[str, str]:
    """Store the request's edits in order, and return why any were refused.

    If `locked`, they share a transaction and a repeated id is skipped. Otherwise `store` sees to both.
    """
    try:
        edits = [
            (str(edit["id"]).encode("ascii")[:64].decode(), dict(edit)) for edit in json.loads(request.form["edits"])
        ]
    except (ValueError, TypeError, KeyError, RecursionError):
        abort(400)
    if len(edits) > EDITS_PER_REQUEST:
        abort(413)
    lab().audience.charge(person(), len(edits) // 2)
    outcomes = _store_once(store, edits) if locked else {edit_id: store(edit_id, edit) for edit_id, edit in edits}
    return {edit_id: problem for edit_id, problem in outcomes.items() if problem}


def _store_once(store: Callable[[str, Edit], str | None], edits: list[tuple[str, Edit]]) -> dict[str, str | None]:
    """Two tabs may both send an edit, and the slower request must not put it back over a newer one."""
    answers, who = current_app.extensions["answers"], person()
    with lab().database.lock:
        with lab().database.transaction():
            new = {(who, edit_id): store(edit_id, edit) for edit_id, edit in edits if (who, edit_id) not in answers}
        outcomes = {edit_id: new.get((who, edit_id), answers.get((who, edit_id))) for edit_id, _ in edits}
        answers.update(new)
    return outcomes


def screen_reply(html: str, problems: dict[str, str] | None = None, **shell: object) -> Response:
    """Reply to the page with a screen, or to a browser's own request with the page around it."""
    if "HX-Request" not in request.headers:
        shell = {**lab().audience.shell(person()), **shell}
        workspace = f"{lab().keys.workspace}-{shell['student_number']}"
        html = render_template("page.html", screen=Markup(html), workspace=workspace, **shell)
    response = make_response(html)
    response.headers["X-Problems"] = json.dumps(problems or {})
    return response


def go_to(url: str, notice: str = "", undo: str = "") -> Response:
    """Have the page close its dialog and show another screen. An empty URL refreshes the one that it shows.

    `undo` is what Ctrl+Z then posts to, instead of undoing an edit in that other screen.
    """
    event = {"go": {"url": url, "notice": notice, "undo": undo}}
    return Response(status=204, headers={"HX-Trigger": json.dumps(event)})
