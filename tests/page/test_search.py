"""Find puts the name that was typed first, reaches a cell, and counts what it does not show."""

import numpy as np
import pytest

from webapp.model.ratings import Ratings
from webapp.model.table import Table
from webapp.page.scene import Scene
from webapp.page.search import search

USERS = ("142", "420", "42", "Ada Brook", "Heather")
LONGER = [
    f"{word} {number} (2001)" for word in ("Another Mother", "Little Item", "Matrix Reloaded") for number in range(9)
]
MOVIES = (*LONGER, "42 (2013)", "Her (2013)", "It (2017)", "M (1931)", "Matrix, The (1999)", "Amélie", "Ocean's 8")


def found(text):
    ratings = Ratings.of((len(USERS), len(MOVIES)), *np.array([[0], [0], [4], [0]]))
    return search(Scene.of(Table("Class", USERS, MOVIES, ratings)), text)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Her", "Her (2013)"),
        ("it", "It (2017)"),
        ("M", "M (1931)"),
        ("the matrix", "Matrix, The (1999)"),
        ("user 42", "42"),
        ("movie 42", "42 (2013)"),
        ("amelie", "Amélie"),
        ("oceans 8", "Ocean's 8"),
    ],
)
def test_an_exact_name_comes_first(text, name):
    assert found(text)[0].links[0][2] == name


@pytest.mark.parametrize(
    ("text", "user"), [("user 42, her", "42"), ("her ada", "Ada Brook"), ("ada brook Her", "Ada Brook")]
)
def test_a_user_and_a_title_find_their_cell(text, user):
    assert found(text)[0].links[0][:2] == (USERS.index(user), MOVIES.index("Her (2013)"))


def test_the_matches_that_are_not_shown_are_counted():
    (movies,) = found("matrix")
    assert (len(movies.links), movies.count) == (8, 10)
