from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.benchmarks.tables import generate
from tests.model.tables import PREDICTORS, example, grid_of, ratings_of
from webapp.model import neighborhood
from webapp.model.evaluation import evaluate
from webapp.model.fit import UNITS, Predictor
from webapp.model.method import OPTIONS, Method
from webapp.model.ratings import Ratings
from webapp.model.scale import Scale
from webapp.model.scores import gain

LECTURE = example()[2]


def edited(cell, value, is_test):
    grid, test = grid_of(LECTURE)
    grid[cell[0]][cell[1]] = value
    return ratings_of(grid, test | {cell} if is_test else test - {cell})


@pytest.mark.parametrize(
    "ratings",
    [
        *(Ratings.of(shape, [], [], [], []) for shape in [(0, 0), (0, 3), (3, 0), (2, 2)]),
        ratings_of([[4]], {(0, 0)}),
    ],
)
def test_with_no_training_rating_there_is_no_score(ratings):
    evaluation = evaluate(ratings, Scale(), Method())
    assert evaluation.fit is None
    assert evaluation.rmse == {predictor: {"train": None, "test": None} for predictor in PREDICTORS}
    assert np.isnan(evaluation.errors("baseline")).sum() == len(ratings)
    assert evaluation.revised(ratings, Scale(), Method()).rmse == evaluation.rmse


@pytest.mark.parametrize(("cell", "value"), [((2, 0), 1), ((2, 0), None), ((3, 1), 5), ((0, 1), 2), ((2, 3), 4)])
def test_editing_adding_or_clearing_a_test_rating_needs_no_new_fit(cell, value):
    before, ratings = evaluate(LECTURE, Scale(), Method()), edited(cell, value, is_test=True)
    revised, fresh = before.revised(ratings, Scale(step=0.5), Method()), evaluate(ratings, Scale(), Method())
    assert revised.fit is before.fit
    assert revised.scale.step == 0.5
    for predictor in PREDICTORS:
        assert_allclose(revised.errors(predictor), fresh.errors(predictor), rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    ("ratings", "scale", "method"),
    [
        (edited((0, 0), 1, is_test=False), Scale(), Method()),
        (edited((0, 0), 5, is_test=True), Scale(), Method()),
        (replace(LECTURE, shape=(7, 5)), Scale(), Method()),
        (LECTURE, Scale(1, 7), Method()),
        (LECTURE, Scale(), Method(k=2)),
    ],
)
def test_any_other_change_needs_a_new_fit(ratings, scale, method):
    assert evaluate(LECTURE, Scale(), Method()).revised(ratings, scale, method) is None


def test_rounding_noise_is_neither_a_gain_nor_something_to_gain_on():
    assert gain(0.1 + 0.2, 0.3) == 0
    assert gain(0.0, 1e-16) is None
    assert gain(1.5, 1.0) == -0.5


def test_a_watch_hears_rising_progress(either_way, monkeypatch):
    ratings, heard = generate(20, 60, 300, seed=0), []
    monkeypatch.setattr(neighborhood, "MOST", 1)
    evaluate(ratings, Scale(), Method(factors=2, rounds=5), heard.append)
    assert heard == sorted(heard)
    assert (heard[0], heard[-1]) == (0, 1)
    assert len(heard) > len(set(ratings.movies.tolist()))


def test_another_method_refits_only_the_predictors_that_it_changes():
    before = evaluate(LECTURE, Scale(), Method(factors=2))
    for options, kept in [({"k": 2}, ["factors"]), ({"rounds": 7}, ["neighborhood"]), ({"clip": "never"}, [])]:
        after = before.under(before.method.with_options(options))
        assert after.rmse == evaluate(LECTURE, Scale(), after.method).rmse
        assert [each for each in ("neighborhood", "factors") if after.fit.unit(each) is before.fit.unit(each)] == kept


def test_every_option_belongs_to_a_predictor():
    assert {option for unit in UNITS.values() for option in unit.options} == set(OPTIONS)
    assert tuple(UNITS) == get_args(Predictor)


def test_the_lectures_mae():
    mae = evaluate(LECTURE, Scale(), Method()).mae
    assert [mae[predictor]["test"] for predictor in PREDICTORS] == pytest.approx([0.9, 0.57, 0.5533], abs=5e-5)


@pytest.mark.parametrize(
    ("threshold", "counts", "scores"),
    [
        (4, [1, 0, 2, 2], (1, 1 / 3, 0.5)),
        (3.5, [2, 1, 1, 1], (2 / 3, 2 / 3, 2 / 3)),
        (6, [0, 0, 0, 5], (None, None, None)),
    ],
)
def test_precision_and_recall_count_the_test_cells_that_reach_a_threshold(threshold, counts, scores):
    hits = evaluate(LECTURE, Scale(), Method()).hits("baseline", threshold)
    assert [hits.cells(liked, offered).sum() for offered in (True, False) for liked in (True, False)] == counts
    assert (hits.precision, hits.recall, hits.f1) == pytest.approx(scores)


def test_recommendations_rank_before_clipping_and_ties_keep_the_tables_order():
    ratings = ratings_of([[5] + [None] * 42, [1] + [4] * 40 + [4.5, 5]])
    movies, values = evaluate(ratings, Scale(), Method()).recommend("baseline", 0)
    assert movies.tolist() == [42, 41, *range(1, 41)]
    assert values[0] > values[1] > values[2] == values[-1] > 5
