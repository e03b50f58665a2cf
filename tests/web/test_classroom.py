import re
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.harness import cell, part, scores, words
from webapp.web.classroom import limits
from webapp.web.classroom.addresses import unlikeliness
from webapp.web.classroom.names import friendly_name


def screens(response):
    """Yield each screen that an event stream carries."""
    event = ""
    for line in response.iter_lines():
        event += line.removeprefix("data: ") + "\n"
        if not line:
            if event.startswith("event: screen"):
                yield event
            event = ""


@pytest.fixture
def rate(instructor, join):
    instructor.act("/activities/rate", movies="Alien\nUp\nHeat\nCoco", low=1, high=5, step=1)
    table = instructor.table

    def give(student, *texts):
        edits = [{"round": table, "movie": movie, "text": text} for movie, text in enumerate(texts) if text is not None]
        return student.send(*edits, path="/class/rate")

    return give


def guess(student, cell_key, text):
    round_id = re.search(r"round=(\w+)", student.get("/class/guess"))[1]
    return student.send({"round": round_id, "cell": cell_key, "text": text}, path="/class/guess")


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


def test_one_rating_is_held_out_from_the_third_on_and_stays_the_same(instructor, join, rate):
    student = join()
    rate(student, "4", "2")
    assert instructor.csv().splitlines()[1] == "Otter,4,2,,"
    rate(student, None, None, "5")
    held = [value.endswith("*") for value in instructor.csv().splitlines()[1].split(",")]
    assert sum(held) == 1
    rate(student, "1", "1", "1", "1")
    rate(join(), "3", "3", "3", "3")
    assert [value.endswith("*") for value in instructor.csv().splitlines()[1].split(",")] == held
    rate(student, "", "")
    assert instructor.csv().splitlines()[1] == "Otter,,,1,1"


def test_a_student_sees_what_is_predicted_for_a_movie_not_seen_and_why(instructor, join, rate):
    student = join()
    rate(student, "4", "")
    rate(join(), "2", "3")
    assert "The class predicts 4.00 for you." in words(student.get("/class/rate"))
    assert "Otter's bias +1.00" in words(student.get("/class/rate", movie=1))
    summary = part(instructor.get(), "rating")
    assert "2 students, 3 ratings" in summary and "Alien 3.00 from 2" in summary and "Falcon 2 ratings" in summary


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


def test_nothing_that_a_student_can_get_depends_on_a_hidden_rating(instructor, join):
    seen = []
    for value in ("1", "5"):
        instructor.rate(5, 4, value)
        early, late = join(), join()
        early.act("/class/copies")
        early.get()
        instructor.act(f"/activities/guess/{instructor.table}", cell=["5.4", "2.0"])
        late.act("/class/copies")
        pages = [words(early.get("/class/guess"))]
        for view in (
            {},
            {"user": 5, "movie": 4},
            {"panel": "compare"},
            {"panel": "plots"},
            {"step": "root", "shown": 1},
        ):
            pages.append(words(instructor.get(**view)).partition("Present")[2])
            pages += [words(early.get("/class/follow")), words(early.get(**view)), words(late.get(**view))]
        paths = (
            "download/table",
            "download/file",
            "download/predictions?all",
            "handout/solution",
            "plots/neighbors",
            "find",
        )
        pages += [words(student.get(path)) for student in (early, late) for path in paths]
        assert "guessing" in early.rate(5, 4, value)[0] and "guessing" in early.edit("scale", low=1, high=4, step=1)[0]
        seen.append([re.sub(r"\d+ joined.*", "", page) for page in pages])
        assert early.csv().splitlines()[6] == "F,4,2,5,4,"
        instructor.act("/activities/guess/end")
    assert seen[0] == seen[1]


def test_the_class_stays_on_its_guess_when_the_shared_window_opens_an_earlier_duplicate(instructor, join):
    student, guessed = join(), instructor.path
    instructor.act(f"{guessed}/duplicate")
    instructor.act(f"/activities/guess/{guessed.rpartition('/')[2]}", cell=["5.4"])
    assert "The class stays on the table that it is guessing in" in instructor.get()
    assert cell(student.get(), 5, 4) == "being guessed"
    assert "guessing" in instructor.refusal("/activities/rate", movies="Up\nHeat", low=1, high=5, step=1)
    student.act("/class/copies")
    assert student.csv().splitlines()[6] == "F,4,2,5,4,"
    instructor.act("/activities/guess/end")
    assert "The class stays" not in instructor.get()
    assert cell(student.get("/class/follow"), 5, 4).startswith("4, test")


def test_the_reveal_scores_the_class_beside_the_predictors_on_the_same_cells(instructor, join):
    first, second = join(), join()
    instructor.act(f"/activities/guess/{instructor.table}", cell=["5.4", "2.0"])
    assert (
        guess(first, "5.4", "1")
        == guess(first, "5.4", "5")
        == guess(first, "2.0", "2")
        == guess(second, "5.4", "4")
        == []
    )
    assert guess(second, "0.0", "4") == ["That guess was not saved, because guessing has closed."]
    assert "2 have guessed" in part(instructor.get(), "guess")
    instructor.act("/activities/guess/reveal")
    assert "average guess 1.4577 Mean 0.5000 Baseline 0.8551 Neighborhood 0.9944" in part(instructor.get(), "guess")
    assert "1.5811 is your RMSE" in words(first.get("/class/guess"))
    assert "0.0000 is your RMSE" in words(second.get("/class/guess"))


def test_fresh_ratings_can_be_drawn_and_at_most_five_are_hidden(instructor, join):
    student, path = join(), f"/activities/guess/{instructor.table}"
    assert "one to 5" in instructor.refusal(path, cell=["5.4"] * 6)
    assert "no longer a test" in instructor.refusal(path, cell=["0.0"])
    instructor.act(path, fresh="yes")
    assert "Reveal them first" in instructor.refusal(f"{instructor.path}/duplicate")
    assert student.get().count("being guessed") == 5 and instructor.csv().count("*") == 10


def test_a_test_set_that_is_all_hidden_is_not_called_empty(instructor, join):
    instructor.act(f"/activities/guess/{instructor.table}", cell=["2.0", "3.1", "4.2", "1.3", "5.4"])
    followed = join().get()
    assert "hidden until the reveal" in part(followed, "scoreboard") and "no test cell" not in followed
    assert "5 of 25" in words(instructor.get()) and "25 ratings" in words(instructor.get(step="ratings"))
    assert "Hold out 5 ratings as a test" in words(instructor.get(step="test"))


def test_neither_the_examples_note_nor_undo_names_a_hidden_rating(instructor, join):
    student = join()
    instructor.rate(5, 4, "2")
    instructor.rate(5, 4, "4")
    assert "0.6826" in student.get() and "set F, Movie 5 to 4" in instructor.get()
    instructor.act(f"/activities/guess/{instructor.table}", cell=["5.4"])
    assert "0.6826" not in student.get() and "set F, Movie 5" not in instructor.get()


def test_a_copy_of_the_original_hides_what_is_guessed_in_a_duplicate(instructor, join):
    student = join()
    student.act("/class/copies")
    instructor.act(f"{instructor.path}/duplicate")
    instructor.act(f"/activities/guess/{instructor.table}", cell=["5.4"])
    assert student.csv().splitlines()[6] == "F,4,2,5,4,"


def test_a_copy_taken_during_a_guess_gets_its_ratings_at_the_reveal(instructor, join):
    student = join()
    instructor.act(f"/activities/guess/{instructor.table}", cell=["5.4"])
    student.act("/class/copies")
    student.rate(5, 0, "1")
    assert student.csv().splitlines()[6] == "F,1,2,5,4,"
    instructor.act("/activities/guess/reveal")
    assert student.csv().splitlines()[6] == "F,1,2,5,4,4*"


def test_a_new_class_has_a_new_code_and_no_students(app, instructor, join):
    student, code = join(), app.extensions["lab"].audience.state.ticket
    student.act("/class/copies")
    assert code not in instructor.act(f"/share/{instructor.table}/new-class")
    assert student.http.get("/class/follow").status_code == 403
    assert app.extensions["lab"].tables.get(student.table) is None


def test_every_student_has_a_name_of_their_own():
    assert len({friendly_name(number + 1) for number in range(limits.MAX_STUDENTS)}) == limits.MAX_STUDENTS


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
        return [rate(students[place], *[None] * movie, str((place + movie) % 5 + 1)) for movie in range(4)]

    with ThreadPoolExecutor(6) as hall:
        assert list(hall.map(rate_all, range(6))) == [[[]] * 4] * 6
    rows = dict(line.replace("*", "").split(",", 1) for line in instructor.csv().splitlines()[1:])
    assert rows == {friendly_name(n + 1): ",".join(str((n + movie) % 5 + 1) for movie in range(4)) for n in range(6)}


def test_a_copy_that_was_never_edited_is_taken_afresh(instructor, join):
    student = join()
    student.act("/class/copies?reuse")
    instructor.rate(0, 0, "2")
    student.act("/class/copies?reuse")
    assert student.csv().splitlines()[1].startswith("A,2,")


def test_a_students_hidden_rating_does_not_pass_for_not_seen(instructor, join, rate):
    student = join()
    rate(student, "4", "2", "5")
    instructor.act("/activities/rate/close")
    instructor.act(f"/activities/guess/{instructor.table}", cell=["0.1"])
    screen = student.get("/class/rate")
    assert "The class is guessing your rating" in screen and "Otter: 4 ? 5 –" in words(screen)
    assert screen.count('aria-pressed="true"') == 2 and "your own rating" in student.get("/class/guess")
    assert "guessing in this table" in instructor.refusal(f"{instructor.path}/delete")
