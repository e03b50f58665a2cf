import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.benchmarks.tables import generate
from tests.model.tables import example, ratings_of, repeatable, tables
from webapp.model.errors import InputError
from webapp.model.splits import hold_out_one_per_user, hold_out_percent

SPARSE = generate(80, 120, 700, seed=0)


def present(ratings, entries=slice(None)):
    return set(ratings.users[entries].tolist()), set(ratings.movies[entries].tolist())


@pytest.mark.parametrize("split", [hold_out_one_per_user, lambda ratings, seed: hold_out_percent(ratings, 20, seed)])
def test_the_seed_and_the_rated_cells_alone_decide_a_split(split):
    other = replace(SPARSE, values=6 - SPARSE.values, test=~SPARSE.test)
    assert split(SPARSE, 7).test.tolist() == split(other, 7).test.tolist() != split(SPARSE, 8).test.tolist()


@pytest.mark.parametrize(("percent", "count"), [(0.001, 1), (20, 140), (50, 350), (72, 504)])
def test_the_share_is_held_out_and_everyone_keeps_a_training_rating(percent, count):
    split = hold_out_percent(SPARSE, percent, seed=1)
    assert split.test.sum() == count
    assert present(split.training) == present(SPARSE)


@repeatable
@given(ratings=tables(), percent=st.sampled_from([20, 40, 50, 60, 75, 99]), seed=st.integers(0, 9))
def test_nobody_loses_their_last_training_rating_while_there_is_room_for_one_each(ratings, percent, seed):
    training, (users, movies) = hold_out_percent(ratings, percent, seed).training, present(ratings)
    assert present(training) == (users, movies) or len(training) < len(users) + len(movies) - 1


@repeatable
@given(ratings=tables(), seed=st.integers(0, 9))
def test_each_user_with_two_ratings_gives_up_one(ratings, seed):
    users = ratings.users.tolist()
    held = ratings.users[hold_out_one_per_user(ratings, seed).test].tolist()
    assert held == sorted({user for user in users if users.count(user) > 1})


@pytest.mark.parametrize("seed", range(5))
def test_one_per_user_spares_a_movies_only_rating(seed):
    ratings = ratings_of([[1, 2, None, None], [3, None, 4, None], [5, None, None, None]])
    assert hold_out_one_per_user(ratings, seed).test.tolist() == [True, False, True, False, False]


@pytest.mark.parametrize("percent", [0, 100, -5, math.nan, math.inf])
def test_a_bad_percentage_is_refused(percent):
    with pytest.raises(InputError, match="percentage"):
        hold_out_percent(example()[2], percent, 0)


@pytest.mark.parametrize("seed", [-1, 2**32, 1.5])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(InputError, match="seed"):
        hold_out_one_per_user(example()[2], seed)
