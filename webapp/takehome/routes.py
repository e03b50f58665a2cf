"""Export → Take-home page. Only a server has these routes, since the page itself has no runtime to pack."""

from flask import Blueprint, Response, request

from webapp.model.errors import InputError
from webapp.model.table import Table
from webapp.page.render import render
from webapp.takehome.limits import check_packable
from webapp.takehome.names import anonymous, personal_names
from webapp.takehome.pack import pack
from webapp.web.access import own_table
from webapp.web.lab import lab
from webapp.web.routes.exports import attachment

blueprint = Blueprint("takehome", __name__, url_prefix="/tables/<table_id>/take-home")
blueprint.app_context_processor(lambda: {"hands_out": True})


@blueprint.get("")
def dialog(table_id: str) -> str:
    return render("takehome/dialog.html", path=request.path, table=_table(), names=personal_names(_table()))


@blueprint.get("/page")
def page(table_id: str) -> Response:
    table = _table()
    if personal_names(table) and request.args.get("names") != "keep":
        table = anonymous(table)
    return attachment(pack(table, own_table().origin), f"{table.name}.html", "text/html")


def _table() -> Table:
    if lab().audience.hidden(own_table()):
        raise InputError("The page would hold the ratings that the class is guessing. Reveal them first.")
    check_packable(own_table().table)
    return own_table().table
