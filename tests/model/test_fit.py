"""Predictions, against the plain-loop reference and at the edges."""

import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Barrier

import numpy as np
import pytest
from hypothesis import assume, given
from numpy.testing import assert_allclose, assert_array_equal

from tests.benchmarks.tables import generate
from tests.model.tables import PREDICTORS, all_cells, example, grid_of, methods, ratings_of, repeatable, tables
from tests.reference import reference
from webapp.model import neighborhood
from webapp.model.errors import InputError
from webapp.model.evaluation import evaluate
from webapp.model.fit import Fit
from webapp.model.method import PRESETS, Method
from webapp.model.ratings import Ratings
from webapp.model.scale import Scale


def assert_agrees_with_the_reference(ratings, method, scale=Scale()):  # noqa: B008
    expected = reference(*grid_of(ratings), scale, method)
    evaluation = evaluate(ratings, scale, method)
    assert list(evaluation.rmse) == list(expected.rmse)
    for predictor in expected.rmse:
        assert evaluation.rmse[predictor] == pytest.approx(expected.rmse[predictor], abs=1e-9)
    if evaluation.fit:
        for predictor in evaluation.predictors:
            values = evaluation.fit.predict(predictor, *all_cells(ratings.shape))
            assert_allclose(values, np.ravel(expected.predictions[predictor]), rtol=0, atol=1e-9)


@repeatable
@given(ratings=tables(), method=methods)
def test_any_table_and_options_agree_with_the_reference(either_way, ratings, method):
    assert_agrees_with_the_reference(ratings, method)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(
    "grid",
    [
        [[3.7] * 4] * 3,
        [[None, None, None], [None, 2, None]],
        [[1, 5, None, 2, 4]],
        [[1], [5], [None], [2]],
        [[5, 1, None, None], [4, 4, None, None], [None, None, 2, 3], [None, None, 1, 5]],
    ],
    ids=["constant", "nearly empty", "one row", "one column", "two islands"],
)
def test_odd_tables_agree_with_the_reference(either_way, grid, preset):
    assert_agrees_with_the_reference(ratings_of(grid), PRESETS[preset])


@pytest.mark.parametrize("preset", PRESETS)
def test_a_table_of_light_and_heavy_raters_agrees_with_the_reference(either_way, preset):
    shape = (130, 12) if PRESETS[preset].between == "users" else (12, 130)
    assert_agrees_with_the_reference(generate(*shape, 750, seed=3), PRESETS[preset])


@repeatable
@given(ratings=tables(), method=methods)
def test_changing_test_ratings_changes_no_prediction(ratings, method):
    changed = replace(ratings, values=np.where(ratings.test, 6 - ratings.values, ratings.values))
    before, after = (evaluate(each, Scale(), method).predictions for each in (ratings, changed))
    for predictor in before:
        assert_array_equal(before[predictor], after[predictor])


@repeatable
@given(ratings=tables(), method=methods)
def test_a_prediction_does_not_depend_on_what_else_is_asked(either_way, ratings, method):
    assume(len(ratings.training))
    users, movies = all_cells(ratings.shape)
    together = Fit(ratings.training, Scale(), method).predict("neighborhood", users, movies)
    some = np.random.default_rng(0).integers(len(users), size=3)
    apart = Fit(ratings.training, Scale(), method).predict("neighborhood", users[some], movies[some])
    assert_allclose(apart, together[some], rtol=0, atol=1e-12)


def test_threads_can_share_a_fit(either_way):
    """They start together on a new fit, and Python switches between them as often as it can."""
    training, method = generate(24, 30, 300, seed=1).training, replace(PRESETS["real-data"], k=3)
    alone, fit, together = Fit(training, Scale(), method), Fit(training, Scale(), method), Barrier(8)

    def ask(fit, user):
        return fit.predict("neighborhood", np.full(30, user), np.arange(30)).tolist(), fit.working(user, user)

    def ask_together(user):
        together.wait()
        return ask(fit, user)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            found = list(pool.map(ask_together, range(24)))
    finally:
        sys.setswitchinterval(interval)
    assert found == [ask(alone, user) for user in range(24)]


@pytest.mark.parametrize("value", [3, 3.3, 10 / 3, 999.99])
def test_a_vector_that_is_constant_over_the_shared_raters_has_no_correlation(either_way, value):
    ratings = ratings_of([[value, 1], [value, 2], [value, 4], [1, None]])
    fit = Fit(ratings, Scale(0, 1000), Method(center="shared-mean"))
    assert fit.pair(0, 1).similarity is None
    assert fit.pair(1, 0).similarity is None


def test_a_nearly_constant_vector_keeps_its_correlation(either_way):
    ratings = ratings_of([[4.000001, 1], [4.000002, 2], [1, None]])
    assert Fit(ratings, Scale(), Method(center="shared-mean")).pair(0, 1).similarity == pytest.approx(1, abs=1e-12)


def test_errors_that_are_zero_on_paper_give_no_similarity(either_way):
    additive = [[1.1 + user * 0.7 + movie * 0.3 for movie in range(4)] for user in range(3)]
    for baseline in ("averages", "least-squares"):
        found = Fit(ratings_of(additive), Scale(), Method(baseline=baseline)).similarities(np.arange(4))
        assert np.isnan(found.values).all()
        assert (found.nearest == -1).all()


def test_least_squares_is_exact_on_a_long_chain_of_ratings():
    links = np.arange(1200)
    values = np.random.default_rng(0).integers(1, 6, len(links))
    ratings = Ratings.of((600, 601), links // 2, (links + 1) // 2, values, links < 0)
    fit = Fit(ratings, Scale(), Method(baseline="least-squares", clip="never"))
    assert_allclose(fit.start(ratings.users, ratings.movies), values, rtol=0, atol=1e-11)
    assert fit.user_bias.sum() == pytest.approx(fit.movie_bias.sum(), abs=1e-8)


@pytest.mark.parametrize("option", ["k", "min_shared", "shrinkage", "damping", "user_penalty"])
@pytest.mark.parametrize("preset", ["lecture", "real-data"])
def test_huge_options_work(either_way, preset, option):
    assert_agrees_with_the_reference(example()[2], PRESETS[preset].with_options({option: "1e300"}))


def test_no_cells_give_no_predictions():
    fit = Fit(example()[2].training, Scale(), Method())
    assert [len(fit.predict(each, np.arange(0), np.arange(0))) for each in PREDICTORS] == [0, 0, 0]
    assert fit.similarities(np.arange(0)).values.shape == (0, 0)


@pytest.mark.parametrize("preset", ["lecture", "jannach", "real-data"])
def test_a_large_table_gives_the_same_in_many_blocks_as_in_one(preset, monkeypatch):
    ratings = generate(260, 210, 12_000, seed=4)
    monkeypatch.setattr(neighborhood, "BLOCK", 10**9)
    in_one = evaluate(ratings, Scale(), PRESETS[preset]).predictions["neighborhood"]
    monkeypatch.setattr(neighborhood, "MOST", 7)
    assert_array_equal(evaluate(ratings, Scale(), PRESETS[preset]).predictions["neighborhood"], in_one)


@pytest.mark.parametrize("preset", ["lecture", "jannach"])
def test_the_far_corner_of_the_largest_table_is_predicted_like_a_small_table(preset):
    small = example()[2]
    large = replace(small, shape=(10_000, 10_000), users=small.users + 9_994, movies=small.movies + 9_995)
    expected, found = (evaluate(each, Scale(), PRESETS[preset]).rmse for each in (small, large))
    assert found["neighborhood"] == pytest.approx(expected["neighborhood"], abs=1e-12)


def test_a_predictor_is_fitted_only_when_asked_for():
    fit = Fit(example()[2].training, Scale(), Method())
    fit.predict("baseline", [0], [0])
    assert list(fit.units) == ["baseline"]


@pytest.mark.parametrize(
    "options",
    [{"baseline": "least_squares"}, {"k": 0}, {"k": 1.5}, {"damping": -1}, {"shrinkage": np.inf}, {"k": None}],
)
def test_a_method_refuses_a_bad_option_by_name(options):
    with pytest.raises(InputError, match=f"^{next(iter(options))} is"):
        Method(**options)
