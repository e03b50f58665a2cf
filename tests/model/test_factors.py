"""Latent factors. test_fit.py holds them to the reference, and test_surprise.py to Surprise."""

import numpy as np
import pytest
from pytest import approx

from tests.model.tables import PREDICTORS, example, ratings_of
from webapp.model.errors import InputError
from webapp.model.evaluation import evaluate
from webapp.model.factor_working import factor_working, factors_of, learning_curves, one_step
from webapp.model.method import FACTOR_OPTIONS, OPTIONS, PRESETS, Method
from webapp.model.scale import Scale

LECTURE = example()[2]


def learning_curve(evaluation):
    return list(learning_curves(evaluation, evaluation.method))[-1]


def evaluated(ratings=LECTURE, **options):
    return evaluate(ratings, Scale(), Method(**{"factors": 2, **options}))


@pytest.mark.parametrize(
    ("options", "train", "test"),
    [
        ({}, 0.280562, 0.715439),
        ({"factor_penalty": 0}, 0.211224, 0.702065),
        ({"factor_penalty": 0, "rounds": 400}, 0.060158, 1.015114),
        ({"factor_target": "ratings"}, 0.308942, 0.671705),
    ],
)
def test_the_figures_on_the_lectures_table(either_way, options, train, test):
    assert evaluated(**options).rmse["factors"] == approx({"train": train, "test": test}, abs=1e-6)


def test_they_are_off_until_asked_for():
    evaluation = evaluated(factors=0)
    assert tuple(evaluation.rmse) == PREDICTORS
    with pytest.raises(InputError, match="“factors” is not among them"):
        evaluation.fit.predict("factors", [0], [0])


@pytest.mark.parametrize("name", PRESETS)
def test_a_method_stored_without_their_options_keeps_its_preset_when_they_are_turned_on(name):
    stored = {option: getattr(PRESETS[name], option) for option in OPTIONS if option not in FACTOR_OPTIONS}
    assert Method.stored(stored) == PRESETS[name]
    assert Method.stored(stored).with_options({"factors": 50}).preset == name


@pytest.mark.parametrize("options", [{"factors": 201}, {"factors": -1}, {"rounds": 1e9}, {"factor_seed": 2**32}])
def test_an_option_past_its_limit_is_refused(options):
    with pytest.raises(InputError, match="whole number from 0 to"):
        Method(**options)


@pytest.mark.parametrize("clip", ["always", "never"])
def test_too_large_a_step_diverges_in_a_known_round_and_predicts_nothing(either_way, clip):
    evaluation = evaluated(step=2, clip=clip)
    number = factors_of(evaluation.fit).learned().round
    assert evaluation.rmse["factors"] == evaluation.mae["factors"] == {"train": None, "test": None}
    assert evaluation.rmse["baseline"]["test"] > 0
    assert evaluation.hits("factors", 4) is None
    assert len(evaluation.recommend("factors", 0)[0]) == 0
    with pytest.raises(InputError, match=f"round {number}.*smaller step"):
        factor_working(evaluation.fit, 0, 0)
    curve = learning_curve(evaluation)
    assert curve.diverged == len(curve.train) == number
    assert evaluated(step=2, clip=clip, rounds=number - 1).rmse["factors"]["test"] == curve.test[-1]


def test_each_point_of_the_learning_curve_is_the_table_at_that_round():
    evaluation = evaluated(factor_penalty=0, rounds=400)
    curve = learning_curve(evaluation)
    for number in (0, 1, 37, 400):
        scores = evaluation.under(evaluation.method.with_options({"rounds": number})).rmse["factors"]
        assert scores == {"train": curve.train[number], "test": curve.test[number]}
    assert curve.overfits
    assert not learning_curve(evaluated(factor_penalty=0, rounds=curve.best_round)).overfits


def test_with_no_test_rating_the_curve_has_one_line():
    curve = learning_curve(evaluated(LECTURE.training, rounds=3))
    assert (len(curve.train), curve.test, curve.best_round, curve.overfits) == (4, [], None, False)


@pytest.mark.parametrize("target", ["errors", "ratings"])
def test_the_working_adds_up_and_a_step_follows_the_rule(target):
    fit = evaluated(factor_target=target).fit
    step = one_step(fit, 0, 0)
    working, tastes, traits = step.before, step.before.tastes, step.before.traits
    assert working.base + working.products.sum() == approx(working.raw)
    assert working.prediction == fit.predict("factors", [0], [0])[0]
    assert step.miss == approx(fit.training.at(0, 0)[0] - working.raw)
    assert step.tastes == approx(tastes + 0.05 * (step.miss * traits - 0.1 * tastes))
    assert step.traits == approx(traits + 0.05 * (step.miss * tastes - 0.1 * traits))
    assert not np.allclose(step.tastes, factor_working(fit, 0, 0).tastes)
    with pytest.raises(InputError, match="training rating"):
        one_step(fit, 2, 0)


def test_someone_with_no_training_rating_keeps_the_baseline_and_shows_no_tastes():
    fit = evaluated(ratings_of([[5, 2], [None, None]]), factor_target="ratings").fit
    working = factor_working(fit, 1, 0)
    assert (working.prediction, len(working.tastes), len(working.traits)) == (5, 0, 0)
