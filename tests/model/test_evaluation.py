from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.model.tables import PREDICTORS, example, grid_of, ratings_of
from webapp.model.evaluation import evaluate
from webapp.model.method import Method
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
