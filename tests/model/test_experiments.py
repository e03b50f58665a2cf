from dataclasses import replace

import pytest
from pytest import approx

from tests.benchmarks.tables import generate
from tests.model.tables import PREDICTORS, example, grid_of, ratings_of
from tests.reference import reference
from webapp.model import experiments
from webapp.model.errors import InputError
from webapp.model.evaluation import evaluate
from webapp.model.experiments import LADDERS, affordable, over_splits, sweep, what_if
from webapp.model.method import CHOICES, PRESETS, Method
from webapp.model.scale import Scale
from webapp.model.splits import hold_out_percent

LECTURE = example()[2]


def by_neighbors(ratings, scale, method):
    return list(sweep(evaluate(ratings, scale, method), "k", affordable(ratings, method)))


EXPERIMENTS = [
    lambda ratings: what_if(ratings, Scale(), Method(), 0, 0),
    lambda ratings: by_neighbors(ratings, Scale(), Method(k=2)),
    lambda ratings: over_splits(ratings, Scale(), Method(), 20, 0),
]


@pytest.mark.parametrize("cell", [(0, 0), (2, 0), (0, 1)], ids=["training", "test", "blank"])
def test_what_if_scores_the_table_with_each_rating_in_the_cell(cell):
    points = what_if(LECTURE, Scale(), Method(), *cell)
    assert [value for value, _ in points] == [1 + step / 4 for step in range(17)]
    grid, test = grid_of(LECTURE)
    for value, scores in points:
        grid[cell[0]][cell[1]] = value
        assert scores["neighborhood"] == approx(reference(grid, test, Scale(), Method()).rmse["neighborhood"])


def test_the_neighbors_run_up_to_all_the_others_and_include_the_methods_own():
    method = Method(k=9)
    points = by_neighbors(LECTURE, Scale(), method)
    assert [k for k, _ in points] == [1, 2, 3, 4, 9]
    for k, scores in points:
        assert scores == evaluate(LECTURE, Scale(), replace(method, k=k)).rmse


def test_the_splits_are_those_of_the_seed_and_the_next_ones():
    expected = [evaluate(hold_out_percent(LECTURE, 20, seed), Scale(), Method()).rmse for seed in range(5, 35)]
    assert over_splits(LECTURE, Scale(), Method(), 20, seed=5) == expected


@pytest.mark.parametrize("experiment", EXPERIMENTS)
def test_a_large_table_is_refused_by_naming_the_limit(experiment):
    with pytest.raises(InputError, match="10,000 ratings"):
        experiment(generate(200, 100, 10_001, seed=0))


@pytest.mark.parametrize("experiment", EXPERIMENTS)
def test_a_costly_table_gets_fewer_fits(experiment, monkeypatch):
    monkeypatch.setattr(experiments, "BUDGET", 10)
    assert len(experiment(LECTURE)) == 3


def test_a_blank_table_is_no_error():
    blank, nothing = ratings_of([[None, None]]), {name: {"train": None, "test": None} for name in PREDICTORS}
    perfect = {name: {"train": 0, "test": None} for name in PREDICTORS}
    what_ifs, neighbors, splits = (experiment(blank) for experiment in EXPERIMENTS)
    assert what_ifs == [(1 + step / 4, perfect) for step in range(17)]
    assert neighbors == [(1, nothing), (2, nothing)]
    assert splits == [nothing] * 30


@pytest.mark.parametrize("option", [name for name, choices in CHOICES.items() if not choices])
def test_every_numeric_option_can_be_swept_and_each_point_is_a_fresh_fits(option):
    method = replace(PRESETS["real-data"], factors=2, rounds=3)
    points = list(sweep(evaluate(LECTURE, Scale(), method), option, points=4))
    values = [value for value, _ in points]
    assert values == sorted({*values, LADDERS[option][0], getattr(method, option)})
    for value, scores in points:
        assert scores == evaluate(LECTURE, Scale(), replace(method, **{option: value})).rmse


def test_a_sweep_takes_a_large_table_yields_as_it_goes_and_can_be_stopped():
    def watch(fraction):
        heard.append(fraction)
        if found:
            raise TimeoutError

    heard, found = [], []
    with pytest.raises(TimeoutError):
        found.extend(sweep(evaluate(generate(200, 100, 10_001, seed=0), Scale(), Method()), "k", watch=watch))
    assert [k for k, _ in found] == [1]
    assert heard[-1] == approx(1 / 13)


@pytest.mark.parametrize("option", ["clip", "user_penalty", "rounds", "nothing"])
def test_only_a_number_that_applies_can_be_swept(option):
    with pytest.raises(InputError, match="min_shared, shrinkage, k, damping, and not"):
        next(sweep(evaluate(LECTURE, Scale(), Method()), option))
