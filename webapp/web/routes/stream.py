"""The one event stream of each page."""

from flask import Blueprint, current_app, request

from webapp.web.access import own_table, person
from webapp.web.classroom import broadcast
from webapp.web.lab import lab
from webapp.web.server.gateway import visit
from webapp.web.server.live import Subscription, stamp

blueprint = Blueprint("stream", __name__)
REFRESHES_A_SECOND = 60


@blueprint.get("/events")
def events() -> str:
    """Followers are sent the screen itself. Other pages are sent versions, and ask for their own screen."""
    student = person() if visit().door == "student" else None
    if "follow" in request.args:
        current_app.extensions["broadcast"].refresh()
        visit().subscription = Subscription((broadcast.TOPIC,), student=student)
        return ""
    topic = "activity" if student else "class"
    versions = {topic: lab().classroom.versions[topic]}
    if request.args.get("table_id"):
        versions[own_table().id] = own_table().revision
    elif "rating" in request.args and (table := lab().tables.get(lab().classroom.state.rating_table)):
        versions[table.id] = table.revision
    first = tuple(stamp(*version) for version in versions.items())
    # Every rating changes every rater's screen, so the larger the class, the less often each one asks.
    askers = lab().classroom.present if "rating" in request.args else ()
    visit().subscription = Subscription(
        tuple(versions), first, lambda: 0.15 + len(askers) / REFRESHES_A_SECOND, student
    )
    return ""
