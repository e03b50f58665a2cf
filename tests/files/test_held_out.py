"""A test set from a second file."""

import pytest

from tests.files.helpers import grid_of, reading_of, table_of, zipped
from webapp.files.held_out import with_test_file
from webapp.files.reader import open_source
from webapp.model.errors import InputError

TRAINING = "user,Up,Heat\nAda,5,\nBela,3*,2\n"


def with_test(training, test, **options):
    return with_test_file(table_of(training), open_source(test.encode(), "test.csv"), **options)


@pytest.mark.parametrize(
    "test", ["Ada,Heat,4", "user,movie,rating\nADA,heat,4", "user,Heat\nAda,4", ",Ada\nHeat,4", "Heat,Ada,4"]
)
def test_the_second_file_becomes_the_whole_test_set(test):
    assert grid_of(with_test(TRAINING, test)) == ["5 4*", "3 2"]


def test_the_tables_names_settle_which_column_is_the_user_and_how_the_file_is_encoded():
    assert grid_of(with_test(TRAINING, "a,b,c\nHeat,Ada,4\nHeat,Bela,2\n")) == ["5 4*", "3 2*"]
    source = open_source("user,movie,rating\nИван,Heat,4\n".encode("cp1251"), "test.csv")
    assert grid_of(with_test_file(table_of(TRAINING.replace("Ada", "Иван")), source)) == ["5 4*", "3 2"]


def test_the_tables_names_settle_which_way_round_a_grid_lies():
    training = "user,Big,Heat,Jaws\nAino,5,,\nEero,3,2,1\n"
    assert grid_of(with_test(training, ",Heat,Jaws\nAino,4,3\n")) == ["5 4* 3*", "3 2 1"]


def test_new_names_go_at_the_end_and_are_reported():
    notes = []
    table = with_test(TRAINING, "Chidi,Up,1\nAda,Coco,2\nBela,Heat,2", note=notes.append)
    assert (table.users, table.movies) == (("Ada", "Bela", "Chidi"), ("Up", "Heat", "Coco"))
    assert grid_of(table) == ["5 - 2*", "3 2* -", "1* - -"]
    assert "“Chidi”" in notes[-2] and "“Coco”" in notes[-1]


def test_a_tiny_file_is_read_on_the_tables_scale_and_by_its_ids():
    assert grid_of(with_test("user,1,2\n1,7,\n2,6,2\n", "1,2,7")) == ["7 7*", "6 2"]


def test_ids_find_their_titles():
    members = {"ratings.csv": "userId,movieId,rating\n1,7,4\n2,3,5\n", "movies.csv": "3,Heat\n7,Up\n"}
    reading, test = reading_of(zipped(members)), open_source(b"1\t3\t2\t881250949", "u1.test")
    table = with_test_file(reading.table, test, movie_ids=reading.movie_ids)
    assert (table.movies, grid_of(table)) == (("Up", "Heat"), ["4 2*", "- 5"])
    with pytest.raises(InputError, match="ids in both or titles in both"):
        with_test_file(reading.table, test)


@pytest.mark.parametrize(
    ("training", "test", "message"),
    [
        (TRAINING + "Ada,1,1\n", "Ada,Heat,4", "The table has more than one user named “Ada”"),
        (TRAINING, "user,Heat\nAda,4\nAda,3", "The test file has more than one user"),
        (TRAINING, "a,b,c,d\nAda,Heat,4,1\nAda,Up,5,2\nBela,Up,3,5\nBela,Heat,2,3", "ratings in column 3"),
        (TRAINING, "Ada,Up,4", "5 in the table but 4 in the test file"),
        (TRAINING, "user,movie,rating\nAda,Heat,7", "Row 2, column 3 .* outside the scale"),
    ],
)
def test_an_ambiguous_test_rating_is_refused(training, test, message):
    with pytest.raises(InputError, match=message):
        with_test(training, test)
