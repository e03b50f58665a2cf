import pytest
from hypothesis import assume, given
from pytest import approx

from tests.benchmarks.tables import generate
from tests.model.tables import example, methods, ratings_of, repeatable, tables
from webapp.model import limits
from webapp.model.diagnosis import better_preset, diagnose
from webapp.model.evaluation import evaluate
from webapp.model.method import PRESETS, Method
from webapp.model.scale import Scale


def assert_matches_each_cells_working(evaluation):
    test = evaluation.ratings.where(evaluation.ratings.test)
    better, added = 0, {"few_shared": [], "weak": [], "other": []}
    for user, movie, rating in zip(test.users.tolist(), test.movies.tolist(), test.values.tolist(), strict=True):
        working = evaluation.fit.working(user, movie)
        before, after = abs(rating - working.baseline), abs(rating - working.neighborhood)
        better += after < before - 1e-9
        if after > before + 1e-9:
            used = [term for term in working.terms if term.rating is not None]
            sizes = [abs(term.similarity) for term in used]
            weak = round(max(sizes), 9) < 0.5 and sum(sizes) >= 0.9 * working.divisor
            cause = "few_shared" if all(term.shared <= 2 for term in used) else "weak" if weak else "other"
            added[cause].append(after**2 - before**2)
    diagnosis, total = diagnose(evaluation), sum(map(sum, added.values()))
    assert (diagnosis.test_cells, diagnosis.better) == (len(test), better)
    assert diagnosis.worse == sum(map(len, added.values()))
    for name in ("few_shared", "weak"):
        assert getattr(diagnosis, name).cells == len(added[name])
        assert getattr(diagnosis, name).share == approx(sum(added[name]) / (total or 1))
    return diagnosis


@repeatable
@given(ratings=tables(), method=methods)
def test_the_counts_are_those_of_each_cells_working(either_way, ratings, method):
    assume(len(ratings.training))
    assert_matches_each_cells_working(evaluate(ratings, Scale(), method))


@pytest.mark.parametrize(
    ("shape", "cause", "other"),
    [((300, 10, 2_400), "weak", "few_shared"), ((40, 200, 900), "few_shared", "weak")],
)
def test_a_full_table_and_a_sparse_one_lose_for_different_reasons(shape, cause, other):
    diagnosis = assert_matches_each_cells_working(evaluate(generate(*shape, seed=0), Scale(), Method()))
    assert diagnosis.loses
    assert not diagnosis.few_test_cells
    assert getattr(diagnosis, cause).share > 0.5 > getattr(diagnosis, other).share


def test_the_lectures_neighborhood_wins_on_few_test_cells():
    diagnosis = diagnose(evaluate(example()[2], Scale(), Method()))
    assert (diagnosis.loses, diagnosis.few_test_cells) == (False, True)
    assert (diagnosis.better, diagnosis.worse, diagnosis.unchanged) == (2, 1, 2)


@pytest.mark.parametrize("ratings", [ratings_of([[1, 2]]), ratings_of([[1]], {(0, 0)})])
def test_with_no_test_score_there_is_nothing_to_diagnose_or_offer(ratings):
    evaluation = evaluate(ratings, Scale(), Method())
    assert not diagnose(evaluation).loses
    assert better_preset(evaluation) is None


def test_the_best_preset_is_offered_and_nothing_beats_it():
    ratings = generate(30, 20, 360, seed=0)
    evaluations = {name: evaluate(ratings, Scale(), method) for name, method in PRESETS.items()}
    scores = {name: each.rmse["neighborhood"]["test"] for name, each in evaluations.items()}
    best = min(scores, key=scores.get)
    assert better_preset(evaluations["lecture"]) == (best, scores[best])
    assert better_preset(evaluations[best]) is None


def test_a_large_table_tries_only_real_data(monkeypatch):
    monkeypatch.setattr(limits, "MAX_REFIT_RATINGS", 10)
    ratings = generate(30, 20, 360, seed=0)
    assert better_preset(evaluate(ratings, Scale(), Method()))[0] == "real-data"
    assert better_preset(evaluate(ratings, Scale(), PRESETS["real-data"])) is None
