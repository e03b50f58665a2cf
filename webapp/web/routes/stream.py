"""The one event stream of each page."""

from flask import Blueprint, request

from webapp.web.access import own_table
from webapp.web.lab import lab
from webapp.web.visit import visit

blueprint = Blueprint("stream", __name__)


@blueprint.get("/events")
def events() -> str:
    tables = [own_table()] if request.args.get("table_id") else []
    visit().subscription = lab().audience.subscription({table.id: table.revision for table in tables})
    return ""
