import pytest

from webapp.web.app import close_app, create_app
from webapp.web.classroom.opening import open_classroom
from webapp.web.server.gateway import Gateway
from webapp.web.server.listener import Listener, bind


@pytest.fixture
def app(tmp_path):
    app = create_app(tmp_path, threads=True)
    open_classroom(app).sharing.host = "127.0.0.1"
    yield app
    close_app(app)


@pytest.fixture
def link(app):
    lab = app.extensions["lab"]
    listener = Listener(Gateway(app, "instructor"), bind("127.0.0.1", 0))
    yield f"http://127.0.0.1:{listener.port}/?key={lab.keys.launch}"
    listener.close()


@pytest.fixture
def instructor(link, visitor):
    return visitor(link)


@pytest.fixture
def join(instructor, visitor):
    """Share the lecture table, and make students who join it."""
    invitation = instructor.share()
    return lambda: visitor(invitation)
