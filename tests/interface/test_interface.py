import doctest
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ratings_lab
from tests.harness import COMMAND, words

LECTURE = ratings_lab.example("lecture")
WIDE = pd.DataFrame(LECTURE.ratings, index=LECTURE.users, columns=LECTURE.movies)
MASK = pd.DataFrame(LECTURE.test, index=LECTURE.users, columns=LECTURE.movies)
SCORES = [1.0247, 0.7365, 0.6839]


def scores(table):
    return [round(each["test"], 4) for each in table.evaluate().rmse.values()]


def long_frame(*headings):
    """The lecture's ratings movie by movie, so that the movies first appear in the table's order."""
    movies, users = np.nonzero(~np.isnan(LECTURE.ratings.T))
    frame = pd.DataFrame(dict(zip(headings, (users + 101, movies + 11, LECTURE.ratings[users, movies]), strict=True)))
    return frame, LECTURE.test[users, movies]


LONG, LONG_TEST = long_frame("user", "item", "score")


def test_the_manuals_examples_run():
    page = Path(__file__).parents[2] / "docs" / "python.md"
    outcome = doctest.testfile(str(page), False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert outcome.attempted > 5 and not outcome.failed


def test_a_result_has_the_lectures_figures():
    result = LECTURE.evaluate()
    assert result.mean == 3.5 and result.user_bias[5] == 0.25 and result.movie_bias[4] == pytest.approx(0.1)
    assert result.similarity[1].round(4) == pytest.approx([-0.1129, np.nan, -0.7372, -1, 0.8824], nan_ok=True)
    assert result.predictions("baseline")[LECTURE.test] == pytest.approx([3.5, 2.8, 1, 5, 3.85])
    assert [round(each["test"], 4) for each in result.mae.values()] == [0.9, 0.57, 0.5533]
    assert result.hits(4)["baseline"] == {"precision": 1, "recall": pytest.approx(1 / 3), "f1": 0.5}
    assert result.recommend("A") == [("Movie 4", pytest.approx(23 / 6)), ("Movie 2", pytest.approx(19 / 6))]
    assert round(LECTURE.evaluate(factors=2).rmse["factors"]["test"], 6) == 0.715439


def test_changing_a_returned_array_changes_no_result():
    result = LECTURE.evaluate()
    result.user_bias[:] = result.movie_bias[:] = LECTURE.ratings[:] = 0
    assert result.predictions("baseline")[5, 4] == pytest.approx(3.85)


@pytest.mark.parametrize(
    "make",
    [
        lambda: ratings_lab.table(LECTURE.ratings, test=LECTURE.test),
        lambda: ratings_lab.table(np.ma.masked_invalid(LECTURE.ratings), test=LECTURE.test.astype(int)),
        lambda: ratings_lab.table(WIDE, test=MASK),
        lambda: ratings_lab.table(WIDE.astype("Int64"), test=LECTURE.test),
        lambda: ratings_lab.table(pd.DataFrame(LECTURE.ratings), test=LECTURE.test),
        lambda: ratings_lab.table(WIDE.reset_index(names="student"), test=LECTURE.test),
        lambda: ratings_lab.table(WIDE.fillna(0), test=LECTURE.test, blank=0),
        lambda: ratings_lab.table(*long_frame("userId", "movieId", "rating")),
        lambda: ratings_lab.table(*long_frame("a", "b", "c"), column={"a": "name", "b": "movie", "c": "rating"}),
        lambda: ratings_lab.table(LONG.set_index(["user", "item"])["score"], LONG_TEST),
        lambda: ratings_lab.table(LONG.set_axis(range(50, 0, -2)), LONG_TEST),
    ],
)
def test_arrays_and_frames_give_the_lectures_table(make):
    assert scores(make()) == SCORES


def test_a_wide_frame_keeps_its_names_and_its_empty_lines():
    table = ratings_lab.table(WIDE.reindex(index=[*WIDE.index, "Average"], columns=[*WIDE.columns, 1917]))
    assert (table.users[-1], table.movies[-1], table.ratings.shape) == ("Average", "1917", (7, 6))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ratings_lab.example("netflix"), "The examples are lecture"),
        (lambda: ratings_lab.read("missing.csv"), "Cannot read missing.csv"),
        (lambda: ratings_lab.table([[5, 0], [3, 4]]), "User 1, Movie 2: 0 leaves the scale in doubt"),
        (lambda: ratings_lab.table([[5, 9], [9, 4]]), "User 1, Movie 2: 9 leaves the scale in doubt"),
        (lambda: ratings_lab.table([[5, 6]], scale=(1, 5)), "User 1, Movie 2: 6 is outside the scale, 1 to 5"),
        (lambda: ratings_lab.table([[5, np.inf]]), "Movie 2: inf"),
        (lambda: ratings_lab.table([[5, "good"]]), "rows of numbers"),
        (lambda: ratings_lab.table([5, 4]), r"shape is \(2,\)"),
        (lambda: ratings_lab.table(LECTURE.ratings, test=LECTURE.test.T), r"test has the shape \(5, 6\)"),
        (lambda: ratings_lab.table(WIDE, test=MASK[::-1]), "another order"),
        (lambda: ratings_lab.table(WIDE, test=LECTURE.ratings), "True for each test rating"),
        (lambda: ratings_lab.table(long_frame("a", "b", "c")[0]), "More than one choice of columns fits"),
        (lambda: LECTURE.hold_out(120), "above 0 and below 100"),
        (lambda: LECTURE.evaluate("book"), "The presets are lecture"),
        (lambda: LECTURE.evaluate(baseline="least_squares"), "baseline is one of"),
        (lambda: LECTURE.evaluate(neighbours=2), "no option “neighbours”"),
        (lambda: LECTURE.evaluate().predictions("factors"), "“factors” is not among them"),
        (lambda: LECTURE.evaluate().explain("F", "Movie5"), "Did you mean “Movie 5”"),
        (lambda: LECTURE.evaluate().explain(6, 0), "0 to 5"),
        (lambda: LECTURE.evaluate(factors=2, step=2).predictions("factors"), r"diverged in round \d+"),
        (lambda: LECTURE.evaluate().hits(9), "on the scale"),
        (lambda: ratings_lab.table([[np.nan]]).evaluate().mean, "no training rating"),
    ],
)
def test_bad_input_is_a_value_error_that_says_why(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_command_and_the_interface_agree(tmp_path):
    path = tmp_path / "zeros.csv"
    WIDE.fillna(0).to_csv(path)
    flags = "--blank 0 --holdout 20 --seed 4 --preset mmds --set k=3 --mae --liked 4 --json"
    printed = subprocess.run([*COMMAND, "evaluate", path, *flags.split()], capture_output=True, check=True).stdout
    result = ratings_lab.read(path, blank="0").hold_out(20, seed=4).evaluate("mmds", k=3)
    assert json.loads(printed) == result.summary(mae=True, liked=4)
    assert set(result.summary()) == {"users", "movies", "scale", "ratings", "mean", "rmse"}


def test_a_printed_result_says_when_the_factors_diverged():
    printed = repr(LECTURE.evaluate(factors=2, step=2))
    assert re.search(r"Factors +none +none", printed) and "A smaller step helps." in printed


def test_an_explanation_prints_as_sentences_and_names_stay_text():
    table = ratings_lab.table(WIDE.rename(index={"F": "<b>F</b>"}), test=LECTURE.test)
    explanation = table.evaluate().explain("<b>F</b>", "Movie 5")
    assert "Movie 5's nearest neighbor is Movie 2, with similarity +0.88." in str(explanation)
    assert "<b>F</b>, Movie 5" in str(explanation)
    for shown in (table, table.evaluate(), explanation):
        assert "<b>F</b>" not in shown._repr_html_() and "<b>F</b>" in words(shown._repr_html_())


def test_importing_and_evaluating_load_no_web_stack():
    loaded = "print(*sys.modules)"
    code = f"import ratings_lab, sys; r = ratings_lab.example().evaluate(); {loaded}; r.explain(0, 0); {loaded}"
    before, after = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.splitlines()
    assert not re.search(r"\b(flask|werkzeug|uvicorn|sqlite3|pandas|numba)\b", after)
    assert "jinja2" in after and "jinja2" not in before


def test_an_array_takes_names_a_code_for_blank_and_a_mask_of_floats():
    names = {"users": LECTURE.users, "movies": np.arange(5)}
    table = ratings_lab.table(np.nan_to_num(LECTURE.ratings), test=LECTURE.test * 1.0, blank=0, **names)
    assert (table.users, table.movies) == (LECTURE.users, ("0", "1", "2", "3", "4"))
    assert table.evaluate().rmse == LECTURE.evaluate().rmse


def test_a_stacked_frame_is_a_table():
    stacked = pd.DataFrame(LECTURE.ratings, LECTURE.users, LECTURE.movies).stack().dropna()
    assert ratings_lab.table(stacked).users == LECTURE.users


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: LECTURE.hold_out("20"), "is a number"),
        (lambda: LECTURE.evaluate(3), "There is no preset “3”"),
        (lambda: LECTURE.evaluate().explain(1.5, 2), "There is no user 1.5"),
        (lambda: LECTURE.evaluate().recommend("A", -1), "from 1"),
        (lambda: ratings_lab.table(np.nan_to_num(LECTURE.ratings)), "If it means not rated, give blank=0"),
        (lambda: ratings_lab.table(LECTURE.ratings, users=["A"]), "users has 1 name, and the table has 6"),
        (lambda: ratings_lab.table("class.csv"), "ratings_lab.read"),
    ],
)
def test_a_habit_from_another_library_is_refused_with_the_way_to_do_it(call, message):
    with pytest.raises(ValueError, match=message):
        call()
