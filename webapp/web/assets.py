"""Static files. Their URLs change whenever one of them does, so a browser may keep them for good."""

from flask import Flask, Response, send_from_directory

from webapp.page.render import ASSETS, STATIC


def serve_assets(app: Flask) -> None:
    app.add_url_rule(f"{STATIC}/<path:filename>", "static", _asset)


def _asset(filename: str) -> Response:
    """Send a file. Style sheets come several to a request, as in css/tokens+base.css."""
    sheets = {sheet.stem: sheet for sheet in (ASSETS / "static" / "css").glob("*.css")} if "+" in filename else {}
    names = dict.fromkeys(filename.removeprefix("css/").removesuffix(".css").split("+"))
    if names.keys() <= sheets.keys():
        response = Response(b"\n".join(sheets[name].read_bytes() for name in names), mimetype="text/css")
    else:
        response = send_from_directory(ASSETS / "static", filename)
    response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    return response
