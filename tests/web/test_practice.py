"""Practice and homework, as the page asks for them."""

import html
import json
import re
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest

from tests import awkward
from tests.harness import words
from webapp.examples import EXAMPLES
from webapp.model.errors import InputError
from webapp.model.method import PRESETS
from webapp.page.practice import Practice, practice_html
from webapp.page.practice_place import Place
from webapp.page.screen import Frame
from webapp.practice.progress import Progress
from webapp.practice.topics import TOPICS

B4 = {"topic": "neighborhood", "seed": 1, "on": "table"}
TO_BASELINE = "mean:3.5|user-bias:0.5|movie-bias:-1/2|baseline:3,5"


def verdict(screen):
    return words(re.search(r'<div id="verdict".*?</div>', screen, re.S)[0])


def link(screen, name):
    query = re.search(rf'id="{name}"[^>]*href="\?([^"]*)"', screen)[1]
    return dict(parse_qsl(html.unescape(query), keep_blank_values=True))


def lit(screen):
    return set(re.findall(r'id="cell-(\d+-\d+)" class="[^"]* lit', screen))


def test_a_wrong_answer_gets_its_mistake_a_hint_and_the_cells(instructor):
    screen = instructor.get("practice", **B4, tried=f"{TO_BASELINE}|neighbor:1|error:.17|neighborhood:3.67")
    assert verdict(screen).startswith("3.67 is what you get by adding the error. Look at the sign of the similarity")
    assert lit(screen) == {"1-1"}
    screen = instructor.get("practice", **B4, tried="mean:3.52")
    assert "counting the test ratings" in verdict(screen) and lit(screen) == {"1-3", "2-0", "3-1", "4-2", "5-4"}


def test_no_answer_is_in_the_page_before_it_is_earned_or_asked_for(instructor):
    assert "3.5" not in instructor.get("practice", **B4).replace("15/4 − 3.5", "")
    # The step after the neighbor would name it, and so would the lit cell.
    screen = instructor.get("practice", **B4, tried="error:?|neighborhood:1", at="")
    assert "0.17" not in screen and "B, Movie 2" not in screen and not lit(screen)
    tried = f"{TO_BASELINE}|neighbor:1|error:.17"
    assert "3.33" not in instructor.get("practice", **B4, tried=f"{tried}|neighborhood:3.67")
    assert "Why 3.33?" in instructor.get("practice", **B4, tried=f"{tried}|neighborhood:?")


def test_an_answer_that_no_mistake_explains_is_offered_the_step_before(instructor):
    screen = instructor.get(
        "practice", **link(instructor.get("practice", **B4), "skip") | {"at": "", "tried": "neighborhood:1.23"}
    )
    assert verdict(screen).startswith("1.23 is not right.") and link(screen, "step-before")["at"] == "neighbor"


def test_an_answer_that_follows_from_an_earlier_slip_costs_nothing_more(instructor):
    assert link(instructor.get("practice", **B4, tried="mean:3"), "go-on")["at"] == "user-bias"
    screen = instructor.get("practice", **B4, tried="mean:3|user-bias:1")
    assert verdict(screen).startswith("1 follows from your earlier answer.")
    assert "Mean ✕ 0 of 1 right" in words(screen) and "User bias ✓ 1 of 1 right" in words(screen)


def test_what_is_not_a_number_stays_text_and_is_not_counted(instructor):
    screen = instructor.get("practice", **B4, tried='mean:"><b>x')
    assert "Type a number" in verdict(screen) and '"><b>x' not in screen and "Mean not tried" in words(screen)


def test_only_first_tries_count_and_the_next_exercise_favors_what_went_wrong(instructor):
    for tried in ("mean:3.5|user-bias:4", "mean:3.5|user-bias:4", "mean:3.5|user-bias:0.5"):
        instructor.get("practice", **B4, tried=tried)
    screen = instructor.get("practice", topic="mean", on="table", tried="mean:3.5")
    assert "User bias ✕ 0 of 1 right" in words(screen) and link(screen, "next")["topic"] == "baseline"


def test_answers_are_never_marked_against_a_table_that_has_changed(instructor):
    place = link(instructor.get("practice", **B4), "skip") | {"at": "", "tried": "mean:3.5"}
    instructor.rate(0, 0, "1")
    screen = instructor.get("practice", **place)
    assert "The table has changed" in verdict(screen) and "Mean not tried" in words(screen)


def test_a_student_has_a_tab_with_their_own_place_and_progress(join):
    first, second = join(), join()
    assert 'id="tab-practice"' in first.get("/class/follow")
    first.get("/class/practice", **B4, tried="mean:3.5")
    assert "B, Movie 4" in first.get("/class/practice") and "Mean ✓" in words(first.get("/class/practice"))
    assert "Mean not tried" in words(second.get("/class/practice"))
    assert first.http.post("/homework").status_code == first.http.get("/homework/file").status_code == 403


def test_a_table_whose_numbers_the_class_is_asked_for_cannot_be_practiced(instructor, join):
    student = join()
    student.act("/class/copies?reuse")
    instructor.get(mode="learn", step="mean")
    for path in ("/class/practice", f"{student.path}/practice"):
        screen = student.get(path, topic="mean", on="table", tried="mean:?")
        assert "closed until they are revealed" in screen and "3.5" not in screen
    instructor.get(mode="learn", step="mean", shown=1)
    assert "Why 3.50?" in student.get("/class/practice", topic="mean", on="table", tried="mean:?")


def test_answers_that_come_in_a_link_are_not_counted_as_ones_own(instructor):
    place = {"topic": "mean", "seed": 1, "on": "lecture", "tried": "mean:1"}
    instructor.http.get(f"{instructor.path}/practice", params=place, headers={"HX-Request": ""})
    assert "Mean not tried" in words(instructor.get("practice", **place))


def shown(table, topic, tried=""):
    place = Place(topic, 1, "table", tried)
    return words(practice_html(Frame(), place, Practice(place, table), Progress(), table))


def test_a_class_sized_table_gives_its_mean_and_says_how_large_it_is():
    screen = shown(awkward.table("twenty-users", "lecture"), "neighborhood")
    assert "The mean is 3.39." in screen and "earlier movie. The table has 20 users and 5 movies." in screen
    assert "The mean is" not in shown(awkward.table("twenty-users", "lecture"), "mean")


def test_the_later_of_two_tied_neighbors_is_named_as_that():
    screen = shown(awkward.table("ties", "lecture"), "neighborhood", "neighbor:2")
    assert "Jaws is what you get by giving a tie to the later one." in screen


@pytest.mark.parametrize("topic", ["baseline", "neighborhood"])
def test_another_books_baseline_is_stated(topic):
    screen = shown(replace(EXAMPLES["lecture"].table(), method=PRESETS["jannach"]), topic)
    assert "The baseline is the mean plus the user bias, and is not clipped." in screen


def walk(place, table):
    """Ask to be shown every step, and check that each is marked right as it is shown."""
    while step := (practice := Practice(place, table)).attempt.current:
        answer = practice.work(step.question)
        assert Practice(replace(place, tried=f"{place.tried}|{step.name}:{answer:.2f}"), table).attempt.last.settled
        place = replace(place, tried=f"{place.tried}|{step.name}:?")
        screen = practice_html(Frame(), place, Practice(place, table), Progress(), table)
        assert 'id="how"' in screen and not re.search(r"\b(nan|None)\b", words(screen))


@pytest.mark.parametrize("preset", PRESETS)
def test_every_topic_can_be_worked_to_the_end_under_every_method(preset):
    tables = [replace(EXAMPLES["lecture"].table(), method=PRESETS[preset]), awkward.table("ties", preset)]
    for topic in TOPICS:
        walk(Place.parse({"topic": topic, "on": preset, "seed": "2"}, None), None)
        for table in tables:
            try:
                walk(Place(topic, 2, "table"), table)
            except InputError as error:
                assert "to ask about" in str(error)


def test_homework_is_made_in_batches_and_then_downloaded(instructor):
    assert "Homework and exams" in instructor.get(f"/homework/{instructor.table}")
    form = {"count": 3, "seed": "", "skills": ["mean", "rmse"], "preset": "lecture", "format": "json"}
    reply = instructor.act("/homework", **form)
    while found := re.search(r"hx-vals='([^']*)'", reply):
        reply = instructor.act("/homework", **json.loads(found[1]))
    file = instructor.http.get(html.unescape(re.search(r'href="([^"]+)"', reply)[1]))
    assert [len(each["questions"]) for each in file.json()] == [3, 3, 3]
    assert "at least one skill" in instructor.refusal("/homework", **form | {"skills": []})


def test_the_homework_form_as_it_opens_works_under_a_method_that_lacks_a_skill(instructor):
    ticked = re.findall(r'name="skills" value="([^"]+)" checked', instructor.get(f"/homework/{instructor.table}"))
    assert "movie-bias" in ticked
    assert "ready" in instructor.act("/homework", count=1, seed=1, skills=ticked, preset="jannach", format="print")


def test_export_offers_the_starter_notebook(instructor):
    assert "download/notebook" in instructor.get("export")
    assert "[4, 3, 5, 3, 4]" in instructor.get("download/notebook")
