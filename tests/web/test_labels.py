import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import awkward
from tests.harness import words
from webapp.files.formats.table_file import read_table_file
from webapp.model.errors import InputError
from webapp.model.limits import MAX_LABEL
from webapp.page.names import _labels, spoken
from webapp.store.tables import Tables
from webapp.web.classroom.names import friendly_name

PIECES = [
    "The",
    "Maria",
    "maria",
    "Fernanda",
    "of",
    ":",
    "-",
    "(1999)",
    "(2)",
    "1",
    "User",
    "@",
    "千尋の神隠し",
    "x" * 20,
]
names = st.lists(st.sampled_from(PIECES), max_size=6).map(" ".join)


def headings(screen, axis):
    return [words(each) for each in re.findall(rf'data-{axis}="\d+"[^>]*>(<span.*?</span>)', screen)]


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(st.sampled_from(["user", "movie"]), st.lists(names, max_size=8), st.sampled_from([(), ((0, "Maria"),)]))
def test_any_names_get_short_labels_that_all_differ(axis, given_names, chosen):
    labels = _labels(axis, ("first", *given_names), chosen)
    assert all(0 < len(label) <= MAX_LABEL for label in labels)
    assert len({spoken(axis, label).casefold() for label in labels}) == len(given_names) + 1


def test_students_who_join_relabel_nobody():
    room = ("Alexandra Konstantinopoulos", "Alexander Konstantinidis", "Otter")
    students = tuple(map(friendly_name, range(1, 1001)))
    assert _labels("user", room + students) == (*_labels("user", room), "Otter (2)", *students[1:])


def test_addresses_are_told_apart_by_what_stands_before_the_domain():
    addresses = tuple(f"{name}@example.edu" for name in ("ann", "student.number.2041", "student.number.2042"))
    assert _labels("user", addresses) == ("ann@example.edu", "student.…er.2041", "student.…er.2042")


def test_a_class_with_long_names_is_labeled_by_what_tells_them_apart(instructor):
    instructor.load(awkward.FILES["long-names"].read_bytes())
    screen = instructor.get(order="table")
    assert headings(screen, "user")[:4] == ["Alexandra K", "Alexander K", "Maria L", "Maria G"]
    assert headings(screen, "movie")[:4] == ["Fellowship", "Return…King", "Prisoner", "Goblet of Fire"]
    instructor.edit("label", axis="movie", movie=1, name="LOTR 3")
    assert headings(instructor.get(order="table"), "movie")[:2] == ["Fellowship", "LOTR 3"]


def test_a_chosen_label_stays_with_its_line_and_is_stored_and_undone(app, instructor):
    assert instructor.edit("label", axis="movie", movie=2, name=" Jaws ") == []
    instructor.edit("remove", axis="movie", movie=0)
    assert headings(instructor.get(), "movie") == ["Movie 2", "Jaws", "Movie 4", "Movie 5"]
    assert "Jaws" in words(instructor.get("handout/worksheet")) and "Jaws" not in instructor.csv()
    instructor.edit("remove", axis="movie", movie=2)
    instructor.edit("undo")
    assert Tables(app.extensions["lab"].database).get(instructor.table).table.movie_labels == {1: "Jaws"}
    instructor.edit("reset")
    assert "Jaws" not in headings(instructor.get(), "movie")
    for _ in range(2):
        instructor.edit("undo")
    assert headings(instructor.get(), "movie")[2] == "Jaws"
    instructor.edit("undo")
    assert headings(instructor.get(), "movie")[2] == "Movie 3"


def test_a_label_that_is_too_long_or_anothers_is_refused(instructor):
    assert "already stands for B" in instructor.edit("label", axis="user", user=0, name="b")[0]
    assert "room for 16" in instructor.edit("label", axis="user", user=0, name="x" * 17)[0]
    assert headings(instructor.get(), "user") == list("ABCDEF")


def test_the_table_file_carries_labels_and_opens_without_them(instructor):
    instructor.edit("label", axis="user", user=1, name="Bea")
    text = instructor.get("download/file")
    instructor.load(text.encode(), "copy.ratings.json")
    assert headings(instructor.get(), "user")[:2] == ["A", "Bea"]
    parts = json.loads(text)
    with pytest.raises(InputError, match="label 9"):
        read_table_file(json.dumps({**parts, "labels": {"users": {"9": "Zed"}}}))
    del parts["labels"]
    assert read_table_file(json.dumps({**parts, "version": 1})).user_labels == {}
