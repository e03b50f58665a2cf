"""The figures that the books and the lecture give."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from tests.model.tables import PREDICTORS, example, grid_of
from tests.reference import reference
from webapp.model.evaluation import evaluate
from webapp.model.fit import Fit
from webapp.model.method import PRESETS, Method
from webapp.model.scale import Scale

EXPECTED = json.loads(Path(__file__).with_name("expected.json").read_text("utf-8"))


@pytest.mark.parametrize("file", EXPECTED)
def test_each_example_gives_its_books_answers(file, either_way):
    expected, (users, movies, ratings) = EXPECTED[file], example(file)
    evaluation = evaluate(ratings, Scale(*expected["scale"]), PRESETS[expected["preset"]])
    for predictor in PREDICTORS:
        assert evaluation.rmse[predictor] == approx(expected["rmse"][predictor], abs=1e-6)
    for cell in expected["cells"]:
        working = evaluation.fit.working(users.index(cell["user"]), movies.index(cell["movie"]))
        assert (working.baseline, working.neighborhood) == approx((cell["baseline"], cell["neighborhood"]), abs=1e-6)


@pytest.mark.parametrize("file", EXPECTED)
def test_the_reference_gives_them_too(file):
    expected = EXPECTED[file]
    answer = reference(*grid_of(example(file)[2]), Scale(*expected["scale"]), PRESETS[expected["preset"]])
    for predictor in PREDICTORS:
        assert answer.rmse[predictor] == approx(expected["rmse"][predictor], abs=1e-6)


def test_the_lectures_similarities_and_nearest_neighbors():
    found = Fit(example()[2].training, Scale(), Method()).similarities(np.arange(5))
    spoken = [-0.1129, -0.8205, 0.0108, -0.7441, -0.7372, -1, 0.8824, 0.4961, 0.7929, 0.4763]
    assert found.values[np.triu_indices(5, 1)] == approx(spoken, abs=5e-5)
    assert (found.nearest + 1).tolist() == [3, 4, 1, 2, 2]
    assert found.shared[1, 3] == 1


@pytest.mark.parametrize(
    ("preset", "train", "test"), [("surprise", 0.706032, 0.647279), ("real-data", 0.676558, 0.439975)]
)
def test_the_lectures_table_under_the_presets_for_real_data(preset, train, test):
    scores = evaluate(example()[2], Scale(), PRESETS[preset]).rmse["neighborhood"]
    assert scores == approx({"train": train, "test": test}, abs=1e-6)
