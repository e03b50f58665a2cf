import re
import sys
import time

import httpx
import pytest

from webapp.web import access

# What a student may reach, written out again here so that opening a route takes two deliberate edits.
FOR_STUDENTS = re.compile(r"/($|join|static/|events|keys|class/)")
OWN_TABLE_ONLY = {"screen", "table_dialog", "line", "find", "plot", "download", "handout", "erase_copy", "mode"}


def every_request(app, table):
    """Yield a method, a path and an endpoint for each route."""
    for rule in app.url_map.iter_rules():
        path = rule.rule.replace("<table_id>", table).replace("<path:filename>", "icon.svg")
        path = re.sub(r"<\w+>", "x", re.sub(r"<any\((\w+)[^>]*>", r"\1", path))
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield method, path, rule.endpoint


def status(client, method, path, **options):
    with client.stream(method, path, **options) as response:
        return response.status_code


def test_the_lists_of_routes_name_only_routes_that_exist(app):
    assert access.SHARED | access.STUDENT_ONLY | access.OPEN["student"] <= set(app.view_functions)


def test_without_the_key_every_route_is_closed(app, instructor):
    with httpx.Client(base_url=instructor.http.base_url, trust_env=False) as stranger:
        for method, path, endpoint in every_request(app, instructor.table):
            assert status(stranger, method, path) == (200 if endpoint == "static" else 403), path
        page = stranger.get("/?key=wrong")
        assert page.status_code == 403 and "printed in the terminal" in page.text


def test_without_the_code_a_visitor_sees_only_the_form(app, instructor, join):
    with httpx.Client(base_url=join().http.base_url, trust_env=False) as stranger:
        for method, path, endpoint in every_request(app, instructor.table):
            assert status(stranger, method, path) == (200 if endpoint in ("static", "entrance.home") else 403), path
        assert "Lecture" not in stranger.get("/").text


def test_a_student_reaches_neither_the_instructors_routes_nor_anyone_elses_table(app, instructor, join):
    student, other = join(), join()
    other.act("/class/copies")
    for table in (instructor.table, other.table):
        for method, path, endpoint in every_request(app, table):
            if endpoint.rpartition(".")[2] in OWN_TABLE_ONLY:
                assert status(student.http, method, path) == 404, path
            elif not FOR_STUDENTS.match(path):
                assert status(student.http, method, path) == 403, path
        assert status(student.http, "GET", f"/events?table_id={table}") == 404
    assert status(instructor.http, "GET", other.path) == 404


def test_a_student_cannot_use_the_instructors_tools_on_their_own_copy(app, join):
    student = join()
    student.act("/class/copies")
    for method, path, endpoint in every_request(app, student.table):
        if endpoint.rpartition(".")[2] not in OWN_TABLE_ONLY and not FOR_STUDENTS.match(path):
            assert status(student.http, method, path) == 403, path


def test_a_new_route_is_closed_to_students(app, request):
    app.add_url_rule("/novelty", "novelty", lambda: "new")
    instructor, student = request.getfixturevalue("instructor"), request.getfixturevalue("join")()
    assert (status(instructor.http, "GET", "/novelty"), status(student.http, "GET", "/novelty")) == (200, 403)


def test_the_instructors_key_and_cookie_count_for_nothing_among_students(app, instructor, join):
    key, student = app.extensions["lab"].keys.launch, join()
    ((name, value),) = instructor.http.cookies.items()
    cookies = {name: value, name.replace("instructor", "student"): value}
    with httpx.Client(base_url=student.http.base_url, cookies=cookies, trust_env=False) as client:
        assert "The code on the screen" in client.get(f"/?key={key}").text
        assert status(client, "GET", instructor.path) == status(client, "GET", "/class/follow") == 403
    for page in (
        student.get(),
        instructor.get(),
        instructor.get(f"/share/{instructor.table}"),
        instructor.get(code="on"),
    ):
        assert key not in page


def test_the_key_leaves_the_address_bar_at_once(link):
    response = httpx.get(link, trust_env=False)
    assert response.status_code == 302 and "key" not in response.headers["Location"]
    assert "HttpOnly" in response.headers["Set-Cookie"]


@pytest.mark.parametrize(
    "headers",
    [{"Host": "evil.test"}, {"Origin": "http://evil.test"}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}],
)
def test_another_site_can_neither_read_nor_change_a_table(instructor, headers):
    assert status(instructor.http, "GET", instructor.path, headers=headers) == 403
    assert status(instructor.http, "POST", f"{instructor.path}/delete", headers=headers) == 403


def test_the_policy_allows_nothing_inline_and_nothing_from_elsewhere(instructor):
    policy = instructor.http.get(instructor.path).headers["Content-Security-Policy"]
    assert set(re.findall(r"'.*?'|\S*[:*]\S*", policy)) == {"'self'", "'none'"}
    assert "frame-ancestors 'none'" in policy


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_only_their_owner_can_read_the_secrets(app, tmp_path):
    assert {(tmp_path / name).stat().st_mode & 0o777 for name in ("launch-key", "cookie-secret")} == {0o600}


def test_guessing_the_code_is_slowed_and_the_class_still_gets_in(app, join):
    lab = app.extensions["lab"]
    code = lab.audience.state.code
    with httpx.Client(base_url=join().http.base_url, trust_env=False) as client:
        started = time.monotonic()
        for _ in range(24):
            assert client.post("/join", data={"code": "wrong"}).status_code == 403
        assert time.monotonic() - started > 1
        assert client.post("/join", data={"code": f"{code[:3]} {code[3:]}"}).status_code == 303
        lab.audience.wrong_codes.spend(1000)
        assert client.post("/join", data={"code": code}).status_code == 429
    assert "0.6839" in join().get()


def test_a_tunnels_address_is_shown_and_its_pages_may_post(instructor, join):
    student = join()
    dialog = instructor.act(f"/share/{instructor.table}/address", address="127.0.0.1", public_url="class.example.org")
    assert 'href="https://class.example.org/join/' in dialog
    assert status(student.http, "POST", "/class/copies", headers={"Origin": "https://class.example.org"}) == 204
    assert status(student.http, "POST", "/class/copies", headers={"Origin": "https://other.example.org"}) == 403
