import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pytest

from tests.harness import cell, part, scores, words
from tests.web.students import screens
from webapp.model.scale import Scale
from webapp.store.change import Change, apply
from webapp.store.document import Document, Lines
from webapp.web import fits
from webapp.web.app import close_app, create_app
from webapp.web.classroom import limits, sharing
from webapp.web.classroom.addresses import unlikeliness
from webapp.web.classroom.names import friendly_name
from webapp.web.classroom.rate import empty_table, rated


@pytest.fixture
def rate(instructor, join):
    instructor.act("/activities/rate", movies="Alien\nUp\nHeat\nCoco", low=1, high=5, step=1)
    table = instructor.table

    def give(student, *texts):
        edits = [{"round": table, "movie": movie, "text": text} for movie, text in enumerate(texts) if text is not None]
        return student.send(*edits, path="/class/rate")

    return give


def test_followers_see_the_shared_window_and_no_other(instructor, join, link, visitor):
    student, private = join(), visitor(link, window="private")
    instructor.get(step="root", shown=1)
    private.act("/tables", name="Exam", users=2, movies=2)
    private.get()
    assert "The mean's test RMSE is 1.0247" in words(student.get())
    assert "Exam" not in student.get() and "Private tab" in private.get()


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_a_stream_opens_on_the_current_screen_and_ends_when_sharing_stops(instructor, join, encoding):
    student = join()
    with student.http.stream("GET", "/events?follow", headers={"Accept-Encoding": encoding}) as response:
        arriving = screens(response)
        assert scores(next(arriving))[2] == "0.6839"
        instructor.rate(2, 0, "3")
        assert any(scores(screen)[1] == "0.5123" for screen in arriving)
        instructor.act("/share/stop")
        list(arriving)
    with pytest.raises(httpx.ConnectError):
        student.get()


def test_a_listener_that_stops_reading_holds_up_nobody(app, instructor, join):
    stalled, student = join(), join()
    cookie = "; ".join(f"{name}={value}" for name, value in stalled.http.cookies.items())
    with socket.socket() as phone, student.http.stream("GET", "/events?follow") as response:
        phone.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        phone.connect(("127.0.0.1", stalled.http.base_url.port))
        phone.sendall(f"GET /events?follow HTTP/1.1\r\nHost: a\r\nCookie: {cookie}\r\n\r\n".encode())
        arriving = screens(response)
        for number in range(400):  # more than the sockets can buffer
            instructor.edit("title", name=f"Table {number}.")
            app.extensions["lab"].audience.broadcast.refresh()
        assert any("Table 399." in screen for screen in arriving)


def test_a_copy_is_private_and_one_tap_leads_back_to_it(instructor, join):
    student = join()
    student.act("/class/copies?reuse")
    student.rate(0, 0, "1")
    student.act("/class/copies?reuse")
    assert student.csv().splitlines()[1].startswith("A,1,")
    assert cell(instructor.get(), 0, 0).startswith("5,")


def test_copies_are_limited_in_number_size_and_rate(instructor, join):
    student = join()
    for _ in range(limits.COPIES_EACH):
        student.act("/class/copies")
        student.rate(0, 0, "1")
    assert "at most 10,000 cells" in student.edit("paste", user=0, movie=0, text=("1\t" * 100 + "1\n") * 101)[0]
    assert student.http.post(student.path, data={"edits": "x" * 200_000}).status_code == 413
    student.act("/class/copies")
    assert "which is the limit" in student.notice
    assert 429 in {student.http.get("/keys").status_code for _ in range(200)}
    instructor.act("/tables", users=200, movies=200)
    instructor.get()
    other = join()
    other.act("/class/copies")
    assert "at most 10,000 cells" in other.notice


def test_one_of_all_a_students_ratings_is_held_out_from_the_third_on(instructor, join, rate):
    student = join()
    rate(student, "4", "2")
    assert instructor.csv().splitlines()[1] == "Otter,4,2,,"
    rate(student, None, None, "5")
    assert instructor.csv().count("*") == 1
    rate(student, None, None, None, "3")
    held = [value.endswith("*") for value in instructor.csv().splitlines()[1].split(",")]
    rate(student, "1", "1", "1", "1")
    assert [value.endswith("*") for value in instructor.csv().splitlines()[1].split(",")] == held and sum(held) == 1
    rate(student, "", "")
    assert instructor.csv().splitlines()[1] == "Otter,,,1,1"


def test_a_movie_at_the_end_of_the_list_is_held_out_as_often_as_one_at_its_start():
    table = empty_table("\n".join("ABCDEF"), Scale(1, 5, 1))
    document = Document("a1", "", "", 0, table, Lines.numbered(0), Lines.numbered(6))
    names = {user: str(user) for user in range(120)}
    for movie in range(6):
        document, _ = apply(document, Change(rated(document, {user: {movie: 3} for user in names}, 0), names))
    ratings = document.table.ratings
    assert sorted(ratings.users[ratings.test]) == list(range(120))
    assert min(np.bincount(ratings.movies[ratings.test], minlength=6)) >= 10


def test_reopened_rating_keeps_the_instructors_test_marks(instructor, join, rate):
    student = join()
    rate(student, "4", "2", "5")
    instructor.act("/activities/rate/close")
    instructor.send(*({"kind": "hold", "user": 0, "movie": movie, "test": movie < 2} for movie in range(3)))
    instructor.act("/activities/rate/reopen")
    rate(student, "1", None, None, "3")
    rate(join(), "3", "3", "3")
    first, second = instructor.csv().splitlines()[1:]
    assert first == "Otter,1*,2*,5,3" and second.count("*") == 1


def test_rating_does_not_reopen_on_a_deleted_table(instructor, join, rate):
    instructor.act("/activities/rate/close")
    instructor.act(f"{instructor.path}/delete")
    assert "has been deleted" in instructor.refusal("/activities/rate/reopen")


def test_a_movie_that_was_passed_over_gets_a_prediction_but_one_still_to_come_does_not(instructor, join, rate):
    student = join()
    rate(student, "4", None, "4")
    rate(join(), "2", "3", "2", "3")
    instructor.get()
    screen = student.get("/class/rate")
    assert "The class predicts" in part(screen, "movie-1") and "predicts" not in part(screen, "movie-3")
    instructor.act("/activities/rate/close")
    assert "The class predicts" in part(student.get("/class/rate"), "movie-3")


def test_a_student_finds_their_own_row_on_follow_though_it_is_out_of_sight(instructor, join, rate):
    students = [join() for _ in range(14)]
    for student in students:
        rate(student, "1", "1")
    rate(students[-1], "5", "", "2")
    instructor.act("/activities/rate/close")
    followed = students[-1].get("/class/follow")
    assert "Your row, Robin Alien 5 Up – Heat 2 Coco –" in words(followed) and followed.count("Robin") == 1
    assert "Your row, Otter" in students[0].get("/class/follow")


def test_a_student_sees_what_is_predicted_for_a_movie_not_seen_and_why(instructor, join, rate):
    student = join()
    rate(student, "4", "")
    rate(join(), "2", "3")
    instructor.get()
    assert "The class predicts 4.00 for you." in words(student.get("/class/rate"))
    assert "Otter's bias +1.00" in words(student.get("/class/rate", movie=1))
    summary = part(instructor.get(), "rating") + words(instructor.get("/class/follow"))
    assert "2 students, 3 ratings" in summary and "Alien 3.00" in summary and "Falcon 2 ratings" in summary


def test_only_a_student_fills_their_row_until_rating_closes(instructor, join, rate):
    first, second = join(), join()
    rate(first, "4")
    second.send({"round": instructor.table, "user": 0, "movie": 0, "text": "1", "name": "Typed"}, path="/class/rate")
    assert "only each student" in instructor.rate(0, 0, "2")[0]
    assert "outside the scale" in rate(first, "9")[0]
    instructor.act("/activities/rate/close")
    assert rate(first, "5") == ["That rating was not saved, because rating has closed."]
    assert instructor.csv().splitlines()[1:] == ["Otter,4,,,", "Falcon,1,,,"]
    assert instructor.rate(0, 0, "2") == []


def test_the_instructors_undo_never_takes_back_a_students_rating(instructor, join, rate):
    student = join()
    instructor.edit("add", axis="movie")
    rate(student, "4", None, None, None, "5")
    instructor.edit("remove", axis="user", user=0)
    assert rate(student, "1") == ["The instructor has removed your row."]
    for _ in range(4):
        instructor.edit("undo")
    assert instructor.csv().splitlines()[1] == "Otter,4,,,,5"


def test_a_new_class_has_a_new_code_and_no_students(app, instructor, join):
    student, code = join(), app.extensions["lab"].audience.state.ticket
    student.act("/class/copies")
    assert code not in instructor.act(f"/share/{instructor.table}/new-class")
    assert student.http.get("/class/follow").status_code == 403
    assert app.extensions["lab"].tables.get(student.table) is None


def test_every_student_has_a_name_of_their_own():
    assert len({friendly_name(number + 1) for number in range(9000)}) == 9000


def test_wifi_is_offered_before_cable_and_both_before_virtual_networks():
    ranked = [
        ("10.0.0.9", "Wi-Fi"),
        ("10.0.0.8", "eth0"),
        ("172.17.0.1", "docker0"),
        ("169.254.0.1", "en5"),
        ("127.0.0.1", "lo"),
    ]
    assert sorted(ranked[2:] + ranked[:2], key=lambda entry: unlikeliness(*entry)) == ranked


def test_every_rating_in_a_rush_is_stored_even_when_only_acknowledged(app, instructor, join, rate):
    app.extensions["lab"].audience.screens.spend(1000)
    students = [join() for _ in range(6)]

    def rate_all(place):
        edits = [{"id": n, "round": instructor.table, "movie": n, "text": (place + n) % 5 + 1} for n in range(4)]
        replies = [students[place].http.post("/class/rate", data={"edits": json.dumps([edit])}) for edit in edits]
        return [(reply.status_code, reply.headers["X-Problems"], reply.text) for reply in replies]

    with ThreadPoolExecutor(6) as hall:
        assert list(hall.map(rate_all, range(6))) == [[(200, "{}", "")] * 4] * 6
    rows = dict(line.replace("*", "").split(",", 1) for line in instructor.csv().splitlines()[1:])
    assert rows == {friendly_name(n + 1): ",".join(str((n + movie) % 5 + 1) for movie in range(4)) for n in range(6)}


def test_a_student_rates_and_sees_their_own_ratings_while_no_fit_ever_ends(instructor, join, rate, monkeypatch):
    student, stuck = join(), threading.Event()
    monkeypatch.setattr(fits, "fitted", lambda *arguments, real=fits.fitted: stuck.wait() and real(*arguments))
    try:
        assert rate(student, "4", "2") == rate(student, None, None, "5") == []
        assert student.http.get("/class/rate").text.count('aria-pressed="true"') == 3
        assert student.http.get("/class/follow").status_code == 200
    finally:
        stuck.set()


def test_a_copy_that_was_never_edited_is_taken_afresh(instructor, join):
    student = join()
    student.act("/class/copies?reuse")
    instructor.rate(0, 0, "2")
    student.act("/class/copies?reuse")
    assert student.csv().splitlines()[1].startswith("A,2,")


def test_a_copy_that_was_never_edited_neither_counts_nor_hides_one_that_was(instructor, join):
    student = join()
    student.act("/class/copies")
    student.rate(0, 0, "1")
    edited = student.path
    for _ in range(limits.COPIES_EACH + 1):
        student.act("/class/copies")
        assert student.path.startswith("/tables/") and student.path != edited
    student.act("/class/copies?reuse")
    assert student.path == edited


def test_the_qr_code_follows_the_network_and_remembers_only_a_chosen_address(app, instructor, join, monkeypatch):
    found = []
    app.extensions["lab"].audience.sharing.host = sharing.EVERY_ADDRESS  # it is listening already, on loopback alone
    monkeypatch.setattr(sharing, "network_addresses", lambda: [(address, "made up") for address in found])
    monkeypatch.setattr(sharing, "LOOK_AGAIN_SECONDS", 0)

    def shown(*addresses):
        found[:] = addresses
        return httpx.URL(instructor.share()).host

    assert shown("127.0.0.1") == "127.0.0.1"
    assert shown("127.0.0.5", "127.0.0.6", "127.0.0.1") == "127.0.0.5"
    instructor.act(f"/share/{instructor.table}/address", address="127.0.0.6")
    assert [shown("127.0.0.5", "127.0.0.6"), shown("127.0.0.7"), shown("127.0.0.5", "127.0.0.6")] == [
        "127.0.0.6",
        "127.0.0.7",
        "127.0.0.6",
    ]


def test_students_who_were_not_seen_for_a_term_leave_room_for_others(app, instructor, join, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STUDENTS", 2)
    monkeypatch.setattr(limits, "COPIES_IN_ALL", 1)
    old, _ = join(), join()
    old.act("/class/copies")
    assert join().path.startswith("/join/")  # the class is full
    app.extensions["lab"].database.run("UPDATE students SET seen = '2001-01-01' WHERE number = 1")
    new = join()
    new.act("/class/copies")
    assert new.path.startswith("/tables/") and old.csv().startswith("user")


def test_the_app_works_with_no_class_at_all(tmp_path):
    app = create_app(tmp_path, threads=False)
    client = app.test_client()
    page = client.get(f"/?key={app.extensions['lab'].keys.launch}", follow_redirects=True).text
    assert scores(page)[2] == "0.6839" and "open-share" not in page
    assert not [rule for rule in app.url_map.iter_rules() if rule.rule.startswith(("/share", "/join", "/activities"))]
    close_app(app)
