"""Generated exercises, checked with the plain reference rather than the engine."""

import hashlib
from itertools import combinations

import pytest

from tests.reference import Loops, reference
from webapp.model.errors import InputError
from webapp.model.method import PRESETS
from webapp.model.scale import Scale
from webapp.practice.exercises import exercise
from webapp.practice.skills import PRACTICED

WORKABLE = ["lecture", "networked-life", "jannach", "aggarwal", "mmds"]


def parts(made):
    grid = [[None if cell == "." else float(cell.rstrip("*")) for cell in row] for row in made.rows]
    test = {(r, c) for r, row in enumerate(made.rows) for c, cell in enumerate(row) if "*" in cell}
    training = {(r, c): v for r, row in enumerate(grid) for c, v in enumerate(row) if v and (r, c) not in test}
    return grid, test, Loops(training, len(grid), len(grid[0]), Scale(), made.table.method)


def test_a_seed_gives_the_same_exercise_for_good():
    """Links and printed keys name seeds. If this fails, mend the generator rather than these figures."""
    assert [" ".join(row) for row in exercise(1).rows] == ["3 5 2 1", "5 5 3* .", "5 5* . 4", "4 4 1* 1*", "5 4 1 1"]
    digests = {}
    for preset in WORKABLE:
        made = [exercise(seed, PRESETS[preset]) for seed in (0, 1, 2, 4172, 999_999_999)]
        text = repr([(each.rows, [tuple(question)[:5] for question in each.questions[:13]]) for each in made])
        digests[preset] = hashlib.sha256(text.encode()).hexdigest()[:12]
    assert digests == {
        "lecture": "d0f46ad99021",
        "networked-life": "56a52e6e39b3",
        "jannach": "9d516fc7e5ed",
        "aggarwal": "81afd9919769",
        "mmds": "02bb1b0d89ff",
    }


@pytest.mark.parametrize("seed", range(12))
def test_a_table_has_clean_numbers_clear_neighbors_and_every_kind_of_test_cell(seed):
    grid, test, loops = parts(exercise(seed))
    assert (len(grid), len(grid[0])) == (5, 4)
    assert loops.mean * 2 == round(loops.mean * 2)
    assert all(bias == pytest.approx(round(bias, 2)) for bias in loops.user_bias + loops.movie_bias)
    assert all(len(first.keys() & second.keys()) >= 2 for first, second in combinations(loops.columns, 2))
    for movie in range(4):
        (_, nearest), (_, following), *_ = loops.neighbors(0, movie)
        assert abs(nearest) - abs(following) >= 0.05
    kinds = set()
    for user, movie in test:
        neighbor, similarity = loops.neighbors(user, movie)[0]
        kinds.add("keep" if (user, neighbor) not in loops.training else "add" if similarity > 0 else "subtract")
    assert kinds == {"add", "subtract", "keep"}
    assert any(not 1 <= loops.mean + loops.user_bias[user] + loops.movie_bias[movie] <= 5 for user, movie in test)
    assert {question.skill for question in exercise(seed).questions} == set(PRACTICED)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("preset", WORKABLE)
def test_answers_are_the_references_and_mistakes_and_rounding_keep_their_distance(preset, seed):
    made = exercise(seed, PRESETS[preset])
    grid, test, loops = parts(made)
    for key in made.answer_keys():
        q = key.question
        expected = {
            "mean": lambda q: loops.mean,
            "user-bias": lambda q: loops.user_bias[q.user],
            "movie-bias": lambda q: loops.movie_bias[q.movie],
            "baseline": lambda q: loops.predict("baseline", q.cell),
            "error": lambda q: loops.training[q.cell] - loops.start(q.cell),
            "similarity": lambda q: loops.similarity(*q.pair),
            "neighbor": lambda q: max(
                (abs(value) if loops.method.rank == "absolute" else value, other)
                for other, value in enumerate(loops.similarities[q.line])
                if value
            )[1],
            "neighborhood": lambda q: loops.predict("neighborhood", q.cell),
            "rmse": lambda q: reference(grid, test, Scale(), loops.method).rmse[q.predictor]["test"],
        }[q.skill](q)
        assert key.answer == pytest.approx(expected)
        assert all(abs(value - key.answer) >= 0.05 for value in key.mistakes.values())
        assert all(abs(value - key.answer) <= 0.02 + 1e-9 for value in key.accepted)


def test_a_method_that_cannot_be_worked_by_hand_is_refused():
    with pytest.raises(InputError, match="shrinks every similarity"):
        exercise(1, PRESETS["surprise"])
