"""Who may do what. Every request passes through here, and a route that is not listed is the instructor's alone."""

import secrets
from functools import lru_cache
from urllib.parse import urlsplit

from flask import Flask, Response, abort, g, request
from itsdangerous import BadSignature, Signer
from werkzeug.wrappers import Response as BaseResponse

from webapp.store.document import Document
from webapp.web.lab import INSTRUCTOR, lab
from webapp.web.visit import MAX_BODY, Door, visit

# Routes that need no cookie, for each door. They give away nothing without the key or the code.
OPEN: dict[Door, set[str]] = {
    "instructor": {"static", "entrance.home"},
    "student": {"static", "entrance.home", "joining.by_link", "joining.by_code"},
}
# Routes that only make sense for a student.
STUDENT_ONLY = {
    "students.tab",
    "practice.tab",
    "joining.name",
    "copies.copies",
    "copies.take_copy",
    "copies.erase_copy",
}
# Routes that both may open. One that names a table is further limited to that table's owner.
SHARED = {
    "stream.events",
    "students.follow",
    "workbench.screen",
    "dialogs.table_dialog",
    "dialogs.line",
    "dialogs.find",
    "dialogs.keys",
    "plots.plot",
    "practice.mode",
    "exports.download",
    "exports.handout",
}
LOCAL_HOSTS = {"localhost", "127.0.0.1", "::1"}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self';"
        " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def protect(app: Flask) -> None:
    app.before_request(_check)
    app.after_request(_add_headers)


def person() -> str:
    """Return who is asking: INSTRUCTOR, a student's id, or "" for a stranger."""
    return str(g.get("person", ""))


def own_table() -> Document:
    """Return the table that the route names, which belongs to the person who is asking."""
    document: Document = g.document
    return document


def matches(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def admit(response: BaseResponse, who: str) -> BaseResponse:
    """Give the cookie for this door. It cannot be Secure, since students arrive over plain HTTP."""
    signed = Signer(lab().keys.cookies, salt=visit().door).sign(who).decode()
    response.set_cookie(_cookie_name(), signed, max_age=365 * 86400, httponly=True, samesite="Lax")
    return response


def _check() -> None:
    door, route = visit().door, request.endpoint or ""
    if door == "instructor" and urlsplit(f"//{request.host}").hostname not in LOCAL_HOSTS:
        abort(403)  # another site's name, pointed at this computer
    request.max_content_length = request.max_form_memory_size = MAX_BODY[door]
    if not _from_own_page(door):
        abort(403)
    if route == "static":
        return
    g.person = who = _identify(door)
    allowed = route in SHARED | STUDENT_ONLY if door == "student" else route not in STUDENT_ONLY | OPEN["student"]
    if route not in OPEN[door] and not (who and allowed):
        abort(403)
    if who and not lab().audience.charge(who, 1):
        abort(429)
    if table_id := (request.view_args or {}).get("table_id") or request.args.get("table_id"):
        g.document = document = lab().table(table_id)
        if document is None or document.owner != who:
            abort(404)


def _from_own_page(door: Door) -> bool:
    """A browser names the page behind every request that could change something."""
    origin = request.headers.get("Origin")
    if origin is None:
        return True
    tunnel = lab().audience.tunnel() if door == "student" else ""
    return origin.partition("://")[2] == request.host or (bool(tunnel) and origin == tunnel)


def _identify(door: Door) -> str:
    who = _unsigned(request.cookies.get(_cookie_name(), ""), lab().keys.cookies, door)
    return who if (who == INSTRUCTOR if door == "instructor" else lab().audience.knows(who)) else ""


@lru_cache(maxsize=4096)  # a hall sends the same cookies again and again
def _unsigned(cookie: str, secret: str, door: Door) -> str:
    try:
        return Signer(secret, salt=door).unsign(cookie).decode()
    except BadSignature:
        return ""


def _cookie_name() -> str:
    return f"ratings-lab-{visit().door}-{lab().keys.workspace}"


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
