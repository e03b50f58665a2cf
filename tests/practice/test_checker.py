"""`result.check`, and the diagnosis of solutions that share no code with the product."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ratings_lab
from tests.practice.diagnosing import arrays, tally
from tests.practice.solutions import BUGS, solve
from webapp.examples import EXAMPLES
from webapp.page.notebook import EMPTY, starter_notebook

LECTURE = EXAMPLES["lecture"].table()
RESULT = ratings_lab.example("lecture").evaluate()


def solved(*bugs):
    return solve(*arrays(LECTURE), *bugs)[0]


def test_a_sound_solution_is_right_as_it_is_rounded_or_for_the_test_cells_alone():
    verdict = RESULT.check(**solved())
    assert verdict.right and verdict.stage is None and verdict.mistakes == []
    assert RESULT.check(**{stage: np.round(value, 2) for stage, value in solved().items()}).right
    assert RESULT.check(neighborhood=np.where(arrays(LECTURE)[1], solved()["neighborhood"], np.nan)).right
    assert RESULT.check(rmse=0.6826).right and RESULT.check(rmse=RESULT.rmse).right
    assert RESULT.check(baseline=solved()["baseline"], rmse=0.7365).right and not RESULT.check(rmse=0.7365).right


@pytest.mark.parametrize("bug", BUGS)
def test_the_first_wrong_stage_and_its_mistake_are_named(bug):
    (stage, name), verdict = BUGS[bug], RESULT.check(**solved(bug))
    assert (verdict.right, verdict.stage, verdict.mistakes[:1]) == (False, stage, [name] if name else [])


def test_it_prints_a_few_sentences_with_one_cell():
    assert str(RESULT.check(**solved("always adds"))).startswith(
        "mean, user_bias, movie_bias, baseline and similarity are right. neighborhood is not right. It differs in"
    )
    said = str(RESULT.check(baseline=solved("no clip anywhere")["baseline"]))
    assert "The baseline for D, Movie 2 is 1, and yours is 0.8333. That is what you get by not clipping." in said


def test_two_mistakes_at_once_are_both_named():
    verdict = RESULT.check(neighborhood=solved("blank errors are zero", "skips unrated neighbors")["neighborhood"])
    assert verdict.mistakes == ["whole-lengths", "next-neighbor"]


def test_a_transposed_array_is_noticed_even_when_it_is_square():
    assert RESULT.check(baseline=solved()["baseline"].T).mistakes == ["transposed"]
    square = ratings_lab.table(arrays(LECTURE)[0][:5]).evaluate()
    assert square.check(baseline=square.predictions("baseline").T).mistakes == ["transposed"]


def test_a_data_frame_is_read_by_its_labels():
    frame = pd.DataFrame(solved()["baseline"], LECTURE.users, LECTURE.movies)
    biases = pd.Series(solved()["user_bias"], LECTURE.users)
    assert RESULT.check(baseline=frame.iloc[::-1, ::-1], user_bias=biases.sort_values()).right
    assert RESULT.check(rmse=pd.DataFrame(RESULT.rmse)).right
    assert RESULT.check(baseline=frame.T).mistakes == ["transposed"]


@pytest.mark.parametrize(
    ("stages", "message"),
    [
        ({"mean": None}, "Does your function return"),
        ({"mean": "high"}, "not a number"),
        ({"mean": np.nan}, "yours is nan"),
        ({"user_bias": np.zeros(5)}, "should be 6 users"),
        ({"similarity": np.zeros((6, 6))}, "should be 5 movies × 5 movies"),
        ({"baseline": np.full((6, 5), np.nan)}, "yours is nan"),
    ],
)
def test_what_cannot_be_compared_is_wrong_and_says_why(stages, message):
    verdict = RESULT.check(**stages)
    assert not verdict.right and [verdict.stage] == list(stages) and message in str(verdict)


def test_an_unknown_stage_is_refused():
    with pytest.raises(ValueError, match="user_bias"):
        RESULT.check(bias=1)


def test_on_generated_tables_the_mistake_is_nearly_always_named_and_sound_work_is_always_right():
    counts = tally(range(100, 104))
    assert set(counts["sound, by hand", True]) == {"right"}
    assert set(counts["code, every stage", True]) == {"named"}
    by_hand = counts["by hand, at its step", True]
    assert by_hand["named"] >= 0.95 * by_hand.total()


def run_notebook(table, stages=None):
    """Run the starter notebook, with each function made to return its stage, and return what each check said."""
    names, verdicts = {"stages": stages}, []
    data, *tasks = ("".join(cell["source"]) for cell in json.loads(starter_notebook(table))["cells"][1::2])
    exec(data, names)
    for task, stage in zip(tasks, solved(), strict=False):
        body, _, check = task.replace(EMPTY, f"    return stages['{stage}']" if stages else EMPTY).rpartition("\n")
        exec(body, names)
        verdicts.append(eval(check, names))
    return verdicts


def test_the_starter_notebook_runs_empty_right_and_wrong():
    assert all("Does your function return" in str(each) for each in run_notebook(LECTURE))
    assert [each.right for each in run_notebook(LECTURE, solved())] == [True] * 7
    verdicts = run_notebook(LECTURE, solved("cosine of ratings"))
    assert [each.stage for each in verdicts] == [None] * 4 + ["similarity"] * 3
    assert verdicts[-1].mistakes == ["raw-ratings"]


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_notebook_carries_the_tables_scale_and_method_and_keeps_names_as_text(example):
    table, own = EXAMPLES[example].table(), ratings_lab.example(example).evaluate(k=3)
    table = replace(table, users=("'\"\n]; 1/0 #", *table.users[1:]), method=replace(table.method, k=3))
    stages = {stage: getattr(own, stage) for stage in ("mean", "user_bias", "movie_bias", "similarity")}
    stages |= {stage: own.predictions(stage) for stage in ("baseline", "neighborhood")}
    assert all(run_notebook(table, stages | {"rmse": own.rmse["neighborhood"]["test"]}))


def test_the_notebooks_checks_use_the_tables_names():
    verdicts = run_notebook(LECTURE, solved("no clip anywhere"))
    assert "The baseline for D, Movie 2 is 1" in str(verdicts[3])


def test_a_bias_may_be_a_dictionary_by_name():
    assert RESULT.check(user_bias=dict(reversed([*zip(LECTURE.users, solved()["user_bias"], strict=True)]))).right


TEST_CELLS, HALF = arrays(LECTURE)[1], np.triu(np.ones((5, 5), bool))


@pytest.mark.parametrize(
    ("stages", "sentence"),
    [
        ({"mean": np.nan}, "One NaN makes a sum NaN"),
        ({"movie_bias": np.sort(solved()["movie_bias"])}, "the right numbers in another order"),
        ({"neighborhood": np.where(TEST_CELLS, solved()["neighborhood"], 0)}, "Every test cell is right"),
        ({"similarity": np.where(HALF, solved()["similarity"], np.nan)}, "is −1, and yours is nan"),
        ({"similarity": np.triu(solved()["similarity"])}, "One side of the diagonal is right"),
    ],
)
def test_a_slip_in_handling_arrays_is_described(stages, sentence):
    verdict = RESULT.check(**stages)
    assert not verdict.right and sentence in str(verdict)


def test_an_undefined_similarity_is_not_called_0():
    result = ratings_lab.table([[5, np.nan], [1, np.nan], [np.nan, 3]]).evaluate()
    assert "is undefined, and yours is 1." in str(result.check(similarity=np.ones((2, 2))))
