import csv
import io
import re
import sqlite3
import tarfile
from contextlib import closing

import pytest

from tests.harness import Server, cell, part, words
from tests.store.format_1 import OTTER, RELEASED
from tests.web.students import answer, ask, fixed, guess, screens

B_MOVIE_4 = {"step": "neighborhood", "user": 1, "movie": 3}


def bars(screen):
    """Return each bar's value and counts."""
    return re.findall(r'<li><b>([^<]*)</b>.*?class="unseen"> \(([^)]*)\)', screen, re.S)


def results(instructor):
    return list(csv.DictReader(io.StringIO(instructor.get("/results/download").lstrip("\ufeff"))))


def test_the_reveal_counts_the_right_answers_and_each_mistake_and_each_phone_gets_its_verdict(instructor, join):
    students = [join() for _ in range(7)]
    ask(instructor, **B_MOVIE_4)
    assert "What does the neighborhood predict for B, Movie 4?" in words(students[0].get())
    assert answer(students[0], "1") == []
    for student, text in zip(students, ("10/3", "3,33", "3.67", "3.67", "3.75", "2"), strict=False):
        assert answer(student, text) == []
    assert "Type a number" in answer(students[6], "three")[0]
    assert "6 answered" in words(instructor.get("/class/follow"))
    late = fixed(students[6])
    instructor.act("/activities/ask/reveal")
    assert "has closed" in students[6].send({**late, "cell": "answer", "text": "3.33"})[0]
    for screen in (instructor.get(**B_MOVIE_4), instructor.get("/class/follow"), students[0].get()):
        assert "2 of 6 got 3.33 for B, Movie 4" in words(screen) and "Right: 3.50 − 0.17" in words(screen)
        assert bars(screen) == [("3.33", "2"), ("3.67", "2"), ("3.75", "1"), ("Other", "1")]
    verdicts = [part(student.get(), "verdict") for student in students]
    assert verdicts[1] == "3.33 is right." and verdicts[2].startswith("3.67 is what you get by adding")
    assert verdicts[5].startswith("2 is not right.") and verdicts[6] == "You did not answer."

    assert "The neighborhood predicts 3.33" in words(instructor.get(**B_MOVIE_4, shown=1))
    assert "The neighborhood predicts 3.33" in words(students[1].get()) and "is right" in students[1].get()
    instructor.get(step="compare")
    assert "verdict" not in students[1].get() and "2 of 6" not in instructor.get(**B_MOVIE_4)


def test_each_stream_carries_only_its_own_students_verdict(instructor, join):
    right, wrong = join(), join()
    ask(instructor, **B_MOVIE_4)
    assert answer(right, "3.33") == answer(wrong, "3.67") == []
    with right.http.stream("GET", "/events?follow") as first, wrong.http.stream("GET", "/events?follow") as second:
        instructor.act("/activities/ask/reveal")
        got = [next(screen for screen in screens(each) if 'id="verdict"' in screen) for each in (first, second)]
    assert ["is right" in screen for screen in got] == [True, False]
    assert ["is what you get" in screen for screen in got] == [False, True]


@pytest.mark.parametrize("revealed_between", [True, False])
def test_asking_again_shows_both_rounds(instructor, join, revealed_between):
    first, second = join(), join()
    ask(instructor, **B_MOVIE_4)
    assert answer(first, "3.33") == answer(second, "3.67") == []
    if revealed_between:
        instructor.act("/activities/ask/reveal")
    ask(instructor, **B_MOVIE_4)
    assert "Round 2: 0 answered" in words(instructor.get(**B_MOVIE_4)) and "3.33" not in words(second.get())
    assert answer(first, "3.33") == answer(second, "3.34") == []
    instructor.act("/activities/ask/reveal")
    assert bars(instructor.get(**B_MOVIE_4)) == [("3.33", "1, then 2"), ("3.67", "1, then 0")]
    assert [(row["round"], row["correct"]) for row in results(instructor) if row["student"] == "Falcon"] == [
        ("1", "0"),
        ("2", "1"),
    ]


def test_every_covered_number_that_offers_the_key_can_be_asked_and_is_right_as_the_slide_gives_it(instructor, join):
    asked = []
    for step, covers in re.findall(r"([\w-]+):(\d)", re.search(r'data-steps="([^"]*)', instructor.get(step="mean"))[1]):
        if 'data-key="A"' not in instructor.get(step=step):
            continue
        student = join()
        ask(instructor, step=step)
        choice = re.findall(r"text=(\d+)", student.get())
        assert answer(student, choice[0] if choice else "77") == []
        instructor.act("/activities/ask/reveal")
        (value, _), *_ = bars(instructor.get(step=step))
        assert value in words(instructor.get(step=step, shown=covers)), step
        asked.append(step)
    assert {"mean", "error", "root", "user-bias", "baseline", "similarity", "neighbors", "neighborhood"} <= set(asked)


def test_the_factors_prediction_can_be_asked_and_is_marked_as_it_is_worked_from_the_slide(instructor, join):
    instructor.edit("option", option="factors", value="2")
    view = {"step": "taste-times-trait", "user": 1, "movie": 3}
    ask(instructor, **view)
    slide = part(instructor.get(**view), "slide-working").replace("−", "-")
    baseline, *numbers = map(float, re.findall(r"-?\d\.\d+", slide))
    products = numbers[0] * numbers[1] + numbers[2] * numbers[3]
    given = {
        "is right": baseline + products,
        "leaving taste × trait out": baseline,
        "the products alone": products,
        "the wrong sign": baseline - products,
    }
    students = {said: join() for said in given}
    for said, student in students.items():
        assert answer(student, f"{given[said]:.2f}") == []
    instructor.act("/activities/ask/reveal")
    for said, student in students.items():
        assert said in part(student.get(), "verdict")


def test_no_copy_or_export_gives_a_number_while_the_slide_covers_one(instructor, join):
    student = join()
    student.act("/class/copies")
    instructor.get(**B_MOVIE_4)
    assert student.rate(0, 1, "1") == student.rate(0, 1, "") == []
    views = ({}, {"user": 1, "movie": 3}, {**B_MOVIE_4, "covers": "off"}, {"mode": "learn", **B_MOVIE_4, "shown": 1})
    for screen in [student.get(**view) for view in views] + [student.get("find"), student.get("/class/follow")]:
        assert "3.33" not in screen and "0.6839" not in screen
    assert cell(student.get(), 1, 3) == "3, test" and "working a number out" in student.get()
    assert "download/predictions" not in student.get("export")
    for path in ("download/predictions", "handout/solution", "plots/sweep"):
        reply = student.http.get(f"{student.path}/{path}")
        assert reply.status_code == 422 and "working a number out" in reply.text
    instructor.get(**B_MOVIE_4, shown=1)
    assert "predicted 3.33" in cell(student.get(), 1, 3)


def test_an_open_question_holds_the_class_its_table_and_its_cover_wherever_the_instructor_goes(instructor, join):
    student = join()
    student.act("/class/copies")
    ask(instructor, **B_MOVIE_4)
    for view in ({**B_MOVIE_4, "shown": 1}, {**B_MOVIE_4, "covers": "off"}, {"user": 1, "movie": 3}):
        assert "The class stays on the question" in instructor.get(**view)
        assert "3.33" not in student.get() + student.get("/class/follow") + instructor.get("/class/follow")
    assert "working on this table" in instructor.rate(0, 0, "1")[0]
    assert "working in this table" in instructor.refusal(f"{instructor.path}/delete")
    assert "answering a question" in instructor.refusal(f"/activities/guess/{instructor.table}", cell=["5.4"])


def test_practice_on_the_shared_table_and_the_predictions_on_rate_wait_for_a_cover_too(instructor, join):
    student, other = join(), join()
    instructor.act("/activities/rate", movies="Alien\nUp", low=1, high=5, step=1)
    for who, texts in ((student, ("4", "")), (other, ("2", "3"))):
        edits = [{"round": instructor.table, "movie": movie, "text": text} for movie, text in enumerate(texts)]
        who.send(*edits, path="/class/rate")
    instructor.act("/activities/rate/close")

    def offered(**view):
        instructor.get(**view)
        practice = student.get("/class/practice", topic="mean", on="table")
        return "predicts" in student.get("/class/rate"), "What is the mean" in words(practice)

    assert [offered(step="mean"), offered(step="mean", shown=1)] == [(False, False), (True, True)]


def test_a_question_that_is_left_open_ends_with_the_sharing_and_keeps_its_answers(instructor, join):
    ask(instructor, **B_MOVIE_4)
    answer(join(), "3.33")
    instructor.act("/share/stop")
    assert instructor.rate(0, 0, "1") == []
    assert [row["question"] for row in results(instructor)] == ["What does the neighborhood predict for B, Movie 4?"]


def test_only_a_covered_number_can_be_asked(instructor, join):
    for view in ("", "step=ratings", "step=mean&shown=1"):
        assert "no covered number" in instructor.refusal(f"/activities/ask/{instructor.table}?{view}")


def test_a_name_is_asked_only_on_request_and_only_the_results_show_it(instructor, join):
    early = join()
    assert early.path == "/class/follow"
    instructor.act(f"/share/{instructor.table}/names", names="on")
    late = join()
    assert late.path == "/class/name" and "Give your name" in early.get()
    assert late.http.post("/class/name", data={"name": " "}).status_code == 422
    assert late.http.post("/class/name", data={"name": "=1+<i>Zoë"}).status_code == 303
    ask(instructor, step="user-bias", user=3, movie=1)
    assert answer(early, "1.5") == answer(late, "-1.5") == []
    instructor.act("/activities/ask/reveal")
    early.http.post("/class/name", data={"name": "s0012"})
    seen = [person.get("/class/follow") for person in (early, late, instructor)]
    seen += [instructor.get(), instructor.get(f"/share/{instructor.table}")]
    assert not any("Zoë" in screen or "s0012" in screen or "Give your name" in screen for screen in seen)
    assert "Falcon =1+<i>Zoë 1 of 1" in words(instructor.get("/results"))
    columns = ("student", "name", "skill", "answer", "right answer", "correct", "mistakes")
    assert [[row[name] for name in columns] for row in results(instructor)] == [
        ["Otter", "s0012", "user-bias", "1.5", "-1.5", "0", "wrong-sign"],
        ["Falcon", "'=1+<i>Zoë", "user-bias", "-1.5", "-1.5", "1", ""],
    ]


def test_an_open_question_and_the_results_survive_a_restart_and_a_new_class_until_deleted(server, visitor):
    instructor = visitor(server.link)
    student = visitor(instructor.share())
    ask(instructor, step="mean")
    assert answer(student, "3.52") == []
    server.kill()
    server.start("--share")
    assert "Your answer is 3.52" in words(student.get())
    instructor.act("/activities/ask/reveal")
    server.kill()
    server.start("--share")
    assert part(student.get(), "verdict").startswith("3.52 is what you get")
    instructor.act(f"/share/{instructor.table}/new-class")
    student = visitor(instructor.share())
    ask(instructor, step="mean")
    answer(student, "3.5")
    instructor.act("/activities/ask/end")
    assert [(row["class"], row["student"], row["mistakes"]) for row in results(instructor)] == [
        ("1", "Otter", "test-included"),
        ("2", "Otter", ""),
    ]
    assert re.findall(r"\d of \d", words(instructor.get("/results")).partition("This class")[0]) == ["1 of 1", "0 of 1"]
    assert instructor.http.post("/results/delete").status_code == 303 and results(instructor) == []


def test_nothing_that_a_student_can_get_depends_on_a_hidden_rating(instructor, join):
    seen = []
    for value in ("1", "5"):
        instructor.rate(5, 4, value)
        early, late = join(), join()
        early.act("/class/copies")
        early.get()
        instructor.act(f"/activities/guess/{instructor.table}", cell=["5.4", "2.0"])
        late.act("/class/copies")
        pages = [words(early.get("/class/follow"))]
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
            "plots/sweep",
            "find",
        )
        pages += [words(student.get(path)) for student in (early, late) for path in paths]
        assert "guessing" in early.rate(5, 4, value)[0] and "guessing" in early.edit("scale", low=1, high=4, step=1)[0]
        seen.append([re.sub(r"\d+ joined.*", "", page) for page in pages])
        assert early.csv().splitlines()[6] == "F,4,2,5,4,"
        instructor.act("/activities/ask/end")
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
    instructor.act("/activities/ask/end")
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
    assert guess(second, "0.0", "4") == ["Choose one of the answers."]
    assert "2 have guessed" in part(instructor.get(), "guess")
    instructor.act("/activities/ask/reveal")
    slide = words(instructor.get("/class/follow"))
    assert "average guess 1.4577 Mean 0.5000 Baseline 0.8551 Neighborhood 0.9944" in slide and "0.6839" not in slide
    assert "1.5811 is your RMSE" in words(first.get("/class/follow"))
    assert "0.0000 is your RMSE" in words(second.get("/class/follow"))


def test_every_student_who_guessed_is_counted_whichever_cell_they_chose(instructor, join):
    instructor.act(f"/activities/guess/{instructor.table}", cell=["5.4", "2.0"])
    assert guess(join(), "5.4", "1") == guess(join(), "2.0", "1") == []
    assert "2 have guessed" in words(instructor.get("/class/follow"))


def test_fresh_ratings_can_be_drawn_and_at_most_five_are_hidden(instructor, join):
    student, path = join(), f"/activities/guess/{instructor.table}"
    assert "one to 5" in instructor.refusal(path, cell=["5.4"] * 6)
    assert "no longer a test" in instructor.refusal(path, cell=["0.0"])
    assert "one to 5" in instructor.refusal(path, fresh="yes", count=6)
    instructor.act(path, fresh="yes", count=4)
    assert "Reveal them first" in instructor.refusal(f"{instructor.path}/duplicate")
    assert student.get().count("being guessed") == 4 and instructor.csv().count("*") == 9


def test_a_test_set_that_is_all_hidden_is_not_called_empty(instructor, join):
    instructor.act(f"/activities/guess/{instructor.table}", cell=["2.0", "3.1", "4.2", "1.3", "5.4"])
    student = join()
    student.act("/class/copies")
    followed = student.get()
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
    instructor.act("/activities/ask/reveal")
    assert student.csv().splitlines()[6] == "F,1,2,5,4,4*"


def test_a_revealed_guess_stays_as_it_was_whatever_happens_to_the_table(instructor, join):
    student = join()
    instructor.act(f"/activities/guess/{instructor.table}", fresh="yes", count=2)
    guess(student, re.search(r"cell=([\d.]+)", student.get())[1], "3")
    instructor.act("/activities/ask/reveal")
    revealed = [words(student.get()), part(instructor.get(), "guess")]
    assert "1 student against the predictors" in revealed[0]
    for edit in ({"kind": "undo"}, {"kind": "split", "amount": "one", "seed": 4}, {"kind": "reset"}):
        assert instructor.send(edit) == []
        assert [words(student.get()), part(instructor.get(), "guess")] == revealed


def test_a_reveal_from_another_table_reaches_the_class_and_brings_the_instructor_back(instructor, join):
    student, guessed = join(), instructor.path
    instructor.act(f"/activities/guess/{instructor.table}", cell=["5.4"])
    guess(student, "5.4", "3")
    instructor.act("/examples/mmds")
    other = instructor.path
    instructor.act(re.search(r'hx-post="([^"]*reveal[^"]*)"', instructor.get())[1])
    instructor.get(other)  # as its page does on hearing the news
    assert "1.0000 is your RMSE" in words(student.get()) and instructor.path == guessed
    assert "the average guess 1.0000" in part(instructor.get(), "guess")
    instructor.get(other)
    assert "your RMSE" not in student.get() and 'id="cell-6-0"' in student.get()


def test_a_students_hidden_rating_does_not_pass_for_not_seen(instructor, join):
    student = join()
    instructor.act("/activities/rate", movies="Alien\nUp\nHeat\nCoco", low=1, high=5, step=1)
    edits = [{"round": instructor.table, "movie": movie, "text": text} for movie, text in enumerate("425")]
    student.send(*edits, path="/class/rate")
    instructor.act("/activities/rate/close")
    instructor.edit("hold", user=0, movie=1, test=True)
    instructor.act(f"/activities/guess/{instructor.table}", cell=["0.1"])
    screen, followed = student.get("/class/rate"), words(student.get("/class/follow"))
    assert "The class is guessing your rating" in screen and "Otter: 4 ? 5 –" in words(screen)
    assert screen.count('aria-pressed="true"') == 2 and "your own rating" in followed and "Up ?" in followed
    assert "guessing in this table" in instructor.refusal(f"{instructor.path}/delete")


def test_a_guess_that_format_1_left_open_goes_on_with_its_guesses(tmp_path, visitor):
    folder = tmp_path / "data"
    with tarfile.open(RELEASED / "format-1.tar.xz") as archive:
        folder.mkdir()
        for member in archive:
            (folder / member.name).write_bytes(archive.extractfile(member).read())
    with closing(sqlite3.connect(folder / "ratings-lab.sqlite")) as old, old:
        old.execute("UPDATE settings SET value = json_set(value, '$.guess_open', json('true')) WHERE name = 'class'")
    server = Server(folder, "--share")
    try:
        instructor, student = visitor(server.link), visitor(server.links[1])
        student.http.headers["Cookie"] = OTTER
        assert 'aria-pressed="true">5<' in student.get() and "3 have guessed" in words(instructor.get())
        instructor.act("/activities/ask/reveal")
        assert [row["answer"] for row in results(instructor) if row["student"] == "Otter"] == ["5"]
    finally:
        server.kill()
