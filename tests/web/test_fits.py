import socket
import threading
from dataclasses import replace

import pytest

from tests.harness import cell, scores
from webapp.web import fits
from webapp.web.app import close_app, create_app


def test_a_slow_fit_shows_as_stale_and_quick_edits_share_the_next_one(instructor, monkeypatch):
    gate, fitted, real = threading.Event(), [], fits.evaluate

    def held_back(ratings, *rest):
        fitted.append(ratings.values[0])
        assert gate.wait(30)
        return real(ratings, *rest)

    monkeypatch.setattr(fits, "evaluate", held_back)
    for value in "1234":
        instructor.rate(0, 0, value)
    stale = instructor.http.get(instructor.path).text
    assert "workbench stale" in stale and "Recomputing" in stale
    assert cell(stale, 0, 0).startswith("4,") and scores(stale)[2] == "0.6839"
    instructor.edit("add", axis="user")
    assert scores(instructor.http.get(instructor.path).text) == ["—"] * 3
    gate.set()
    assert scores(instructor.get())[0] == "1.0308"
    assert fitted == [1, 4]


def test_a_test_rating_or_a_name_needs_no_new_fit(app, instructor):
    lab = app.extensions["lab"]
    cache, document = fits.Fits(room=10_000, workers=1), lab.tables.get(instructor.table)
    first = cache.latest(document, wait=30)
    instructor.rate(2, 0, "1")
    instructor.edit("title", name="Renamed")
    second = cache.latest(lab.tables.get(instructor.table), wait=30)
    assert second.evaluation.fit is first.evaluation.fit and second.before == first.evaluation.rmse
    assert cache.latest(replace(document), wait=30) is second
    cache.close()


@pytest.fixture
def endless(monkeypatch):
    """Make fits of seven-user tables run until they are stopped. The semaphore counts those that were."""
    stopped, real = threading.Semaphore(0), fits.evaluate

    def evaluate(ratings, scale, method, watch):
        if ratings.shape[0] == 7 and method.k == 1:
            try:
                while not threading.Event().wait(0.01):
                    watch(0.4)
            finally:
                stopped.release()
        return real(ratings, scale, method, watch)

    monkeypatch.setattr(fits, "evaluate", evaluate)
    return stopped


def test_the_shared_table_waits_behind_no_other_and_a_fit_that_no_page_shows_stops(
    instructor, join, link, visitor, endless, monkeypatch
):
    student, private = join(), visitor(link, window="private")
    for _ in range(3):
        private.act(f"{instructor.path}/duplicate")
        private.edit("add", axis="user")
    instructor.rate(1, 1, "1")
    assert scores(instructor.get()) == scores(student.get()) != ["1.0247", "0.7365", "0.6839"]
    monkeypatch.setattr(fits, "FORGOTTEN", 0)
    assert all(endless.acquire(timeout=30) for _ in range(3))


def test_another_method_stops_the_running_fit(instructor, endless):
    instructor.edit("add", axis="user")
    instructor.edit("preset", preset="surprise")
    assert endless.acquire(timeout=30) and scores(instructor.get())[2] != "—"


def test_a_student_waits_for_no_fit_and_a_plot_not_for_other_copies(instructor, join, endless, monkeypatch):
    monkeypatch.setattr(fits, "FORGOTTEN", 600)
    slow, other = join(), join()
    slow.act("/class/copies")
    assert slow.edit("add", axis="user") == []
    other.act("/class/copies")
    assert other.rate(0, 0, "2") == [] and "stale" in other.http.get(other.path).text
    assert "\nA,Movie 1,2," in other.get("download/predictions")


def test_flasks_test_client_drives_the_app_with_no_socket_and_no_thread(tmp_path, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    monkeypatch.setattr(threading.Thread, "start", None)
    app = create_app(tmp_path)
    client = app.test_client()
    page = client.get(f"/?key={app.extensions['lab'].keys.launch}", follow_redirects=True)
    assert scores(page.text)[2] == "0.6839" and "open-share" not in page.text
    edited = client.post(page.request.path, data={"edits": '[{"id":1,"kind":"rate","user":0,"movie":0,"text":"4"}]'})
    assert scores(edited.text)[0] == "1.0308"
    close_app(app)


def test_the_page_shows_how_far_a_long_fit_has_come(instructor, endless):
    instructor.edit("add", axis="user")
    assert 'aria-label="Computing" value="0.4"' in instructor.http.get(instructor.path, headers={"X-Wait": "yes"}).text
