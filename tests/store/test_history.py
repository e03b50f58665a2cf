import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webapp.examples import EXAMPLES
from webapp.model.errors import InputError
from webapp.model.method import PRESETS
from webapp.model.scale import Scale
from webapp.store.change import Change
from webapp.store.database import MIGRATIONS, Database, InUseError
from webapp.store.document import make_cells
from webapp.store.history import Author, History
from webapp.store.tables import Tables

ME, OTHER = Author("me"), Author("other")
LECTURE = EXAMPLES["lecture"].table()


class Desk:
    def __init__(self, path):
        self.database = Database(path)
        self.tables = Tables(self.database)
        self.history = History(self.database, self.tables)
        self.id = self.tables.create(LECTURE, "me").id
        self.count = 0

    def close(self):
        self.database.close()

    def edit(self, change, author=ME, edit_id=None):
        self.count += 1
        return self.history.edit(self.id, author, edit_id or str(self.count), lambda _: ("edit", change))

    def step(self, direction, author=ME, edit_id=None):
        self.count += 1
        return self.history.step(self.id, author, edit_id or str(self.count), direction)

    def state(self, tables=None):
        document = (tables or self.tables).get(self.id)
        table = document.table
        cells = document.cells(table.ratings).tolist()
        return table.name, table.users, table.movies, cells, table.scale, table.method

    def rating(self, user, movie):
        return self.tables.get(self.id).current(make_cells(user, movie, 0, False))["value"].item()


def setting(user, movie, value, test=False):
    return Change(make_cells(user, movie, value, test))


@pytest.fixture
def desk(tmp_path):
    with closing(Desk(tmp_path / "lab.sqlite")) as made:
        yield made


lines, names = st.integers(0, 7), st.one_of(st.none(), st.text(min_size=1, max_size=3))
changes = st.one_of(
    st.builds(setting, lines, lines, st.sampled_from([np.nan, 1, 2.5, 5, 9]), st.booleans()),
    st.builds(
        Change, users=st.dictionaries(lines, names, max_size=2), movies=st.dictionaries(lines, names, max_size=2)
    ),
    st.builds(Change, scale=st.sampled_from([Scale(1, 5), Scale(0, 10), Scale(2, 3)])),
    st.builds(Change, method=st.sampled_from(list(PRESETS.values())), name=names),
)


@settings(derandomize=True, deadline=None, max_examples=120, database=None)
@given(st.lists(changes, max_size=8))
def test_undo_and_redo_retrace_every_change_and_the_file_keeps_up(sequence):
    with closing(Desk(":memory:")) as desk:
        states = [desk.state()]
        for change in sequence:
            problem = desk.edit(change)
            assert desk.state(Tables(desk.database)) == desk.state()
            assert not problem or desk.state() == states[-1]
            if desk.state() != states[-1]:
                states.append(desk.state())
        for direction, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
            for state in expected:
                assert desk.step(direction) is None
                assert desk.state() == desk.state(Tables(desk.database)) == state
            assert desk.history.label(desk.id, "me", direction) is None


def test_an_edit_or_undo_that_is_sent_twice_counts_once(desk):
    desk.edit(setting(0, 0, 1), edit_id="first")
    desk.edit(setting(0, 0, 2))
    desk.edit(setting(0, 0, 3))
    desk.edit(setting(0, 0, 1), edit_id="first")
    desk.step("undo", edit_id="back")
    desk.step("undo", edit_id="back")
    assert desk.rating(0, 0) == 2


def test_a_refused_edit_stays_refused_when_it_is_sent_again(desk):
    problem = desk.edit(setting(0, 0, 7), edit_id="seven")
    desk.edit(Change(scale=Scale(1, 10)))
    assert desk.edit(setting(0, 0, 7), edit_id="seven") == problem == "A, Movie 1: 7 is outside the scale 1 to 5."
    assert desk.rating(0, 0) == 5


def test_undo_takes_back_only_its_own_authors_ratings(desk):
    desk.edit(Change(make_cells(0, [0, 1], 1, False)))
    desk.edit(Change(movies={5: "New"}))
    desk.edit(setting(0, 0, 2), OTHER)
    desk.edit(setting(1, 5, 3), OTHER)
    desk.step("undo")
    desk.step("undo")
    assert (desk.rating(0, 0), desk.rating(1, 5)) == (2, 3)
    assert np.isnan(desk.rating(0, 1))


def test_an_identity_is_never_given_out_twice(desk):
    desk.edit(Change(users={6: "G"}))
    desk.edit(Change(users={6: None}))
    assert Tables(desk.database).get(desk.id).users.next_id == 7
    assert desk.edit(setting(6, 0, 3)) == "That user or movie has been removed."


def test_undo_reaches_back_only_as_far_as_the_author_is_allowed(desk):
    author = replace(ME, depth=2)
    for value in (1, 2, 3, 4):
        desk.edit(setting(0, 0, value), author)
    for _ in range(4):
        desk.step("undo", author)
    assert desk.rating(0, 0) == 2


def test_a_failed_transaction_leaves_no_trace(desk):
    with pytest.raises(OSError), desk.database.transaction():
        desk.edit(setting(0, 0, 1))
        raise OSError
    assert desk.rating(0, 0) == 5


def test_undo_spares_another_authors_rating_that_equals_its_own(desk):
    desk.edit(Change(make_cells(0, [0, 1], 2, False)))
    desk.edit(setting(0, 1, 2), OTHER)
    desk.step("undo")
    assert (desk.rating(0, 0), desk.rating(0, 1)) == (5, 2)


def test_a_file_that_is_open_is_refused_to_a_second_program(desk, tmp_path):
    with pytest.raises(InUseError):
        Database(tmp_path / "lab.sqlite")


def test_the_file_has_a_format_version_and_a_newer_one_is_refused(desk, tmp_path):
    desk.close()
    with closing(sqlite3.connect(tmp_path / "lab.sqlite")) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),)
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer Ratings Lab"):
        Database(tmp_path / "lab.sqlite")
