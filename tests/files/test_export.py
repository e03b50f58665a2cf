"""What goes out comes back."""

import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.files.helpers import grid_of, reading_of, table_of
from webapp.files.export import predictions_csv, table_csv, table_file
from webapp.model.errors import InputError
from webapp.model.evaluation import evaluate
from webapp.model.method import PRESETS
from webapp.model.ratings import Ratings
from webapp.model.scale import Scale
from webapp.model.table import Table

SMALL = "user,Up,Heat\r\nAda,5,4*\r\nBela,3.5,\r\n"
AWKWARD = [
    "Average",
    "ID",
    "Timestamp",
    "user",
    "rating",
    "1917",
    "001",
    "NA",
    "=1+1",
    "'=x",
    "'Til",
    "-",
    "@a",
]
AWKWARD += [
    '{"a',
    "a,b",
    "1;2;3",
    "a::b",
    '"Up"',
    "two\nlines",
    "Amélie",
    "千と千尋",
    "# x",
    "Up (2009)",
    "Q [a]",
    "---",
]
NAMES = st.sampled_from(AWKWARD) | st.text(st.characters(exclude_categories=["C"]), max_size=8).map(str.strip).filter(
    bool
)
SCALES = [Scale(), Scale(0.5, 5, 0.5), Scale(0, 10), Scale(1, 10), Scale(-10, 10, 0.01), Scale(0, 100, 5)]


@st.composite
def tables(draw):
    users, movies = (draw(st.lists(NAMES, min_size=1, max_size=5)) for _ in range(2))
    scale = draw(st.sampled_from(SCALES))
    values = st.integers(int(np.ceil(scale.low)), int(scale.high)) | st.floats(scale.low, scale.high)
    entry = st.tuples(st.integers(0, len(users) - 1), st.integers(0, len(movies) - 1), values, st.booleans())
    entries = np.array(draw(st.lists(entry, max_size=20))).reshape(-1, 4)
    ratings = Ratings.of((len(users), len(movies)), *entries.T)
    method = draw(st.sampled_from(list(PRESETS.values())))
    return Table(draw(NAMES), tuple(users), tuple(movies), ratings, scale, method)


def contents(table):
    ratings = table.ratings
    return (
        table.users,
        table.movies,
        table.scale,
        [part.tolist() for part in (ratings.cells, ratings.values, ratings.test)],
    )


@settings(derandomize=True, deadline=None, max_examples=400)
@given(tables())
def test_a_csv_comes_back_as_the_same_table(table):
    assert contents(table_of(table_csv(table))) == contents(table)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(tables())
def test_a_table_file_also_brings_back_the_name_and_method(table):
    reading = reading_of(table_file(table))
    assert contents(reading.table) == contents(table)
    assert (reading.table.name, reading.table.method, reading.carries_method) == (
        table.name,
        table.method,
        True,
    )


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("scale", SCALES[:3], ids=str)
def test_an_awkward_name_comes_back_from_any_place(name, scale):
    table = replace(table_of(SMALL), users=(name, name), movies=(name, name), scale=scale)
    assert contents(table_of(table_csv(table))) == contents(table)


def test_an_ordinary_table_gives_an_ordinary_csv():
    assert table_csv(table_of(SMALL)) == SMALL.encode()


def test_a_spreadsheet_sees_accents_and_no_formulas():
    table = replace(table_of(SMALL), users=("=1+1", "@Émile"), movies=("+x", "-y"))
    evaluation = evaluate(table.ratings, table.scale, table.method)
    assert table_csv(table).decode().startswith("\ufeffuser,'+x,'-y\r\n'=1+1,")
    text = b"".join(predictions_csv(table, evaluation)).decode()
    assert text.startswith("\ufeffuser,") and "\n'@Émile,'+x,3.5,train," in text


@pytest.mark.parametrize("all_cells", [False, True])
def test_predictions_are_written_in_full(all_cells):
    table = table_of(SMALL + "Chidi,1,2\n")
    evaluation = evaluate(table.ratings, table.scale, table.method)
    rows = list(csv.DictReader(io.StringIO(b"".join(predictions_csv(table, evaluation, all_cells)).decode())))
    assert list(rows[0]) == ["user", "movie", "rating", "set", "mean", "baseline", "neighborhood"]
    assert [row["set"] for row in rows] == ["train", "test", "train", *[""] * all_cells, "train", "train"]
    for predictor, predictions in evaluation.predictions.items():
        assert [float(row[predictor]) for row in rows if row["rating"]] == predictions.tolist()


def test_exported_predictions_keep_two_users_of_one_name_apart_and_say_what_they_lack():
    table = table_of(SMALL + "Ada,1,2\n")
    reading = reading_of(b"".join(predictions_csv(table, evaluate(table.ratings, table.scale, table.method))))
    assert (reading.table.users, grid_of(reading.table)) == (("Ada", "Bela", "Ada (2)"), grid_of(table))
    assert "its scale, the order of its movies" in reading.caveats[0]


def test_with_no_training_rating_predictions_are_empty():
    table = table_of("user,Up\nAda,4*\n")
    evaluation = evaluate(table.ratings, table.scale, table.method)
    assert b"".join(predictions_csv(table, evaluation, True)).endswith(b"\nAda,Up,4,test,,,\n")


def test_a_stated_scale_survives_a_spreadsheet_that_saves_with_semicolons():
    table = replace(table_of(SMALL), scale=Scale(0, 10))
    copy = table_of(table_csv(table).replace(b",", b";").replace(b"3.5", b"3,5"))
    assert (copy.scale, grid_of(copy)) == (table.scale, grid_of(table))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2"),
        ({"format": "other"}, "not a table file"),
        ({"users": ["Ada"]}, "no such user"),
        ({"users": "Ada"}, "wrong kind"),
        ({"name": "x" * 201}, "limit is 200"),
        ({"scale": {"low": 1, "high": 4, "step": 1}}, "outside the scale"),
        ({"scale": {"low": 1}}, "no “high”"),
        ({"method": {"k": 0}}, "whole number"),
        ({"ratings": {"user": [0], "movie": [0], "value": [float("nan")], "test": [False]}}, "outside"),
        ({"ratings": {"user": [0, 0], "movie": [0, 0], "value": [1, 2], "test": [False] * 2}}, "two ratings"),
    ],
)
def test_a_damaged_table_file_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        reading_of(json.dumps(json.loads(table_file(table_of(SMALL))) | change))
