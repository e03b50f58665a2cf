"""The `surprise` preset, against Surprise itself."""

import pytest
from numpy.testing import assert_allclose
from surprise import SVD, Dataset, KNNBaseline, Reader, Trainset

from tests.benchmarks.tables import generate
from tests.model.tables import example
from webapp.model.evaluation import evaluate
from webapp.model.factor_working import factors_of
from webapp.model.method import PRESETS
from webapp.model.scale import Scale


@pytest.mark.parametrize(
    "ratings",
    [
        example()[2],
        generate(30, 20, 360, seed=1),
        generate(60, 160, 4_000, seed=2),
        generate(200, 300, 3_000, seed=3),
    ],
    ids=["lecture", "a class", "more than 40 neighbors", "sparse"],
)
def test_the_test_predictions_are_those_of_surprise(ratings):
    training, test = ratings.training, ratings.where(ratings.test)
    lines = zip(training.users.tolist(), training.movies.tolist(), training.values.tolist(), strict=True)
    trainset = Dataset(Reader(rating_scale=(1, 5))).construct_trainset([(*line, None) for line in lines])
    model = KNNBaseline(sim_options={"name": "pearson_baseline", "user_based": False}, verbose=False).fit(trainset)
    expected = [model.predict(*cell).est for cell in zip(test.users.tolist(), test.movies.tolist(), strict=True)]
    found = evaluate(ratings, Scale(), PRESETS["surprise"]).predictions["neighborhood"][ratings.test]
    assert_allclose(found, expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("ratings", [example()[2], generate(40, 30, 500, seed=1)], ids=["lecture", "a class"])
def test_plain_factorization_learns_the_tastes_and_traits_of_surprises_svd(either_way, ratings):
    training, (users, movies) = ratings.training, ratings.shape
    rows = {user: [] for user in range(users)}
    for user, movie, value in zip(training.users, training.movies, training.values, strict=True):
        rows[user].append((movie, value))
    trainset = Trainset(rows, {}, users, movies, len(training), (1, 5), {}, {})
    model = SVD(n_factors=3, n_epochs=40, biased=False, lr_all=0.02, reg_all=0.12, random_state=5).fit(trainset)
    method = PRESETS["surprise"].with_options({"factors": 3, "factor_target": "ratings", "factor_seed": 5})
    state = factors_of(evaluate(ratings, Scale(), method).fit).learned()
    assert_allclose(state.tastes, model.pu, rtol=0, atol=1e-9)
    assert_allclose(state.traits, model.qi, rtol=0, atol=1e-9)
