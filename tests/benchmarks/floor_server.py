"""The real command, with one more route: the floor, which answers with an unchanged cell and does no work."""

from flask import request

from webapp.cli import main, serve
from webapp.web.app import create_app


def app_with_floor(folder, **options):
    app = create_app(folder, **options)
    app.add_url_rule("/floor", "floor", lambda: request.form["cell"], methods=["POST"])
    return app


if __name__ == "__main__":
    serve.create_app = app_with_floor
    main()
