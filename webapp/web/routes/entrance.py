"""Getting in by the instructor's link."""

from urllib.parse import urlencode

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from webapp.web.access import admit, matches, person
from webapp.web.lab import INSTRUCTOR, lab
from webapp.web.visit import visit

blueprint = Blueprint("entrance", __name__)


@blueprint.get("/")
def home() -> ResponseReturnValue:
    if visit().door == "student":
        return redirect("/class/follow") if person() else render_template("join.html")
    if not (person() or matches(request.args.get("key", ""), lab().keys.launch)):
        abort(403)
    view = urlencode(lab().audience.resumed_view())
    # The redirect takes the key out of the address bar, which may be on a projector.
    return admit(redirect(f"/tables/{lab().last_used().id}?{view}".rstrip("?")), INSTRUCTOR)
