import itertools
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.harness import cell, part, words
from tests.web.arithmetic import checked_results
from webapp.examples import EXAMPLES
from webapp.model.bias_working import bias_working
from webapp.model.evaluation import evaluate
from webapp.model.method import OPTIONS, PRESETS, Method
from webapp.model.ratings import Ratings
from webapp.model.table import Table
from webapp.page.lesson import STEPS
from webapp.page.numbers import Numbers
from webapp.page.predictors import prediction
from webapp.page.scene import Scene
from webapp.page.screen import Frame, table_screen
from webapp.page.view import View

NUMBERS = {
    "k": [1, 1, 2, 9],
    "min_shared": [1, 2],
    "factors": [0, 1, 2, 7],
    "step": [0.05, 0.05, 1e9],
    "factor_penalty": [0, 0.1],
    "rounds": [20, 30],
    "factor_seed": [0, 1],
}


@st.composite
def tables(draw):
    users, movies = draw(st.integers(1, 7)), draw(st.integers(1, 8))
    values = draw(
        st.lists(st.sampled_from([np.nan, 1, 2, 3.5, 4, 5]), min_size=users * movies, max_size=users * movies)
    )
    test = draw(st.lists(st.sampled_from([False, False, False, True]), min_size=len(values), max_size=len(values)))
    options = {
        name: draw(st.sampled_from(getattr(kind, "__args__", NUMBERS.get(name, [0, 0, 2.5]))))
        for name, kind in OPTIONS.items()
    }
    options["rank"] = "positive" if options["combine"] == "ratings" else options["rank"]
    method = draw(st.sampled_from([Method(**options), Method(**options), PRESETS["lecture"]]))
    ratings = Ratings.of((users, movies), *np.divmod(np.arange(len(values)), movies), values, test)
    return Table("T", tuple("ABCDEFG"[:users]), tuple("stuvwxyz"[:movies]), ratings, method=method)


def working(evaluation):
    return [name for name in evaluation.predictors if evaluation.fit and not evaluation.problem(name)]


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(tables())
def test_the_steps_add_up_to_the_prediction_in_the_grid(table):
    evaluation = evaluate(table.ratings, table.scale, table.method)
    cells = list(itertools.product(*map(range, table.ratings.shape)))
    for predictor in working(evaluation):
        grid = evaluation.fit.predict(predictor, *np.transpose(cells))
        for place, expected in zip(cells, grid, strict=True):
            steps = prediction(evaluation, evaluation.fit, place, predictor, most_terms=3).steps
            assert sum(step.value for step in steps if step.moves or step.kind == "mean") == pytest.approx(
                expected, abs=1e-8
            )
            assert steps[-1].value == pytest.approx(expected, abs=1e-12)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(tables())
def test_the_shares_of_a_bias_add_up_to_it(table):
    fit = evaluate(table.ratings, table.scale, table.method).fit
    for axis, count in zip(("user", "movie"), table.ratings.shape if fit else (0, 0), strict=True):
        for bias in (bias_working(fit, axis, line) for line in range(count)):
            assert (bias.shares.sum() if bias.used else 0) == pytest.approx(bias.value, abs=1e-9)


@pytest.mark.parametrize("text", ["1 + 1 = 3", "1 ÷ 3 = 0.33", "2 − 1 ≈ 1", "√4 ≈ 3", "(2 × 3) ÷ (2) = 2", "3² = 6"])
def test_the_check_of_arithmetic_catches_what_is_false(text):
    with pytest.raises(AssertionError):
        checked_results(text)


def promised_results(table, evaluation, user, movie):
    """Yield views, each with the model's numbers that its arithmetic must arrive at."""
    fit, rating = evaluation.fit, float(table.ratings.at(user, movie)[0])
    for step in ({"why": "mean"}, {"step": "mean", "shown": 1}):
        yield step, [fit.mean]
    for predictor in working(evaluation):
        error = rating - fit.predict(predictor, [user], [movie])[0]
        yield {"predictor": predictor}, [] if np.isnan(error) else [error]
        yield {"predictor": predictor, "panel": "train"}, [evaluation.rmse[predictor]["train"]]
    for axis, line in (("user", user), ("movie", movie)):
        bias = bias_working(fit, axis, line)
        yield {"why": f"{axis}.{line}"}, [bias.value] if bias.used and bias.count else []
        yield {"why": f"{axis}-average.{line}"}, [bias.average] if bias.count else []
    if table.ratings.shape[table.method.between == "movies"] > 1 and (pair := fit.pair(0, 1)).cosine is not None:
        yield {"why": "pair.0.1"}, [pair.cosine, pair.similarity, *pair.lengths, *np.square(pair.lengths)]


@settings(derandomize=True, deadline=None, max_examples=30, database=None, suppress_health_check=list(HealthCheck))
@given(table=tables(), data=st.data())
def test_every_screen_holds_true_arithmetic_under_any_method(app, instructor, table, data):
    instructor.path = "/tables/" + app.extensions["lab"].tables.create(table, "instructor").id
    user, movie = (data.draw(st.integers(0, size - 1)) for size in table.ratings.shape)
    views = [{"panel": panel} for panel in ("test", "similarity", "compare", "plots")]
    views += [{"why": why} for why in (f"error.{user}.{movie}", "pair.0.1", "shared-average.0.1", f"recommend.{user}")]
    views += [{"step": step.key, "shown": shown} for step in STEPS for shown in {0, step.covers}]
    last = data.draw(st.sampled_from(["neighborhood", "factors"]))
    for view in views:
        checked_results(instructor.get(user=user, movie=movie, predictor=last, **view))
    evaluation = evaluate(table.ratings, table.scale, table.method)
    if evaluation.fit:
        for view, promised in promised_results(table, evaluation, user, movie):
            results = checked_results(instructor.get(user=user, movie=movie, **view))
            for number in promised:
                assert any(abs(result - number) < 0.00501 for result in results), (view, number, results)
        assert checked_results(instructor.get("handout/solution"))
        for path in ("handout/worksheet", "plots/sweep", "plots/loses"):
            checked_results(instructor.get(path))


@pytest.mark.parametrize("example", EXAMPLES)
def test_a_similarity_lists_every_number_behind_its_lengths_with_links_to_their_sources(instructor, example):
    instructor.act(f"/examples/{example}")
    table = EXAMPLES[example].table()
    pair = evaluate(table.ratings, table.scale, table.method).fit.pair(0, 2)
    panel = instructor.get(why="pair.0.2", decimals=6)
    entries = re.findall(
        r'<a href="\?user=[^>]*>([\d.]+)</a>\s+− <a href="\?why=([^"]+)">([^<]+)</a> . <b>(.+?)<', panel
    )
    assert len(entries) == sum(pair.counts)
    squares = sum(float(value.replace("−", "-")) ** 2 for *_, value in entries)
    assert squares == pytest.approx(sum(np.square(pair.lengths)), abs=1e-4)
    for _, source, center, _ in entries:
        assert center in part(instructor.get(why=source, decimals=6), "why")


def test_a_square_is_marked_where_the_error_in_sight_does_not_give_it(instructor):
    text = part(instructor.get(panel="test"), "scoring")
    assert "+1.20 1.4400" in text and "−0.33 ≈ 0.1111" in text


def test_several_neighbors_are_put_into_the_formula(instructor):
    instructor.act("/examples/mmds")
    assert "(0.59 × 3 + 0.41 × 2) ÷ (0.59 + 0.41) = 2.59" in part(instructor.get(user=4, movie=0), "why")


@pytest.mark.parametrize(
    ("view", "sentence"),
    [
        (
            {"user": 5, "movie": 4},
            "with similarity +0.88. F gave it 2 where the baseline said 2.58: an error of −0.58."
            " The similarity is positive, so that error is added.",
        ),
        ({"user": 3, "movie": 1}, "comes to 0.83, which is outside the scale, so the baseline is clipped to 1."),
        ({"user": 3, "movie": 1}, "−1.00, which rests on one shared rater."),
        ({"user": 3, "movie": 1}, "negative, so that error is subtracted."),
        ({"user": 2, "movie": 0}, "C has no training rating for Movie 3, so the baseline stands."),
        ({"user": 4, "movie": 2}, "That makes 5.63, which is outside the scale, so it is clipped to 5."),
        ({"user": 0, "movie": 1}, "A has not rated this movie"),
        ({"why": "mean"}, "70 ÷ 20 = 3.50"),
        ({"why": "user.5"}, "3.75 − 3.50 = +0.25"),
        ({"why": "error.5.1"}, "2 − 2.58 = −0.58"),
        ({"why": "pair.4.1"}, "0.2500 ÷ (0.4123 × 0.6872) ≈ +0.88"),
        ({"why": "recommend.2"}, "1. Movie 3 3.25 2. Movie 4 1.33"),
        ({"user": 5, "movie": 4, "decimals": 4}, "Why 3.2667?"),
    ],
)
def test_the_lectures_numbers_explain_themselves(instructor, view, sentence):
    assert sentence in part(instructor.get(**view), "why")


@pytest.mark.parametrize(
    ("grid", "options", "sentence"),
    [
        (
            "u,x,y,z\nA,,5,5\nB,2,2,2\nC,4,4,4",
            {"center": "none", "min_shared": 1},
            "z is just as near as y, but a tie goes to the earlier column",
        ),
        ("u,x,y\nA,,5\nB,,2\nC,,4", {}, "x has no training rating, so that bias is 0. x has no neighbor"),
        (
            "u,x,y\nA,,\nB,1,2\nC,5,3",
            {"pool": "rated"},
            "x has 1 possible neighbor, but none with a training rating from A",
        ),
        ("u,x,y,z\nA,,,4\nB,1,2,5\nC,5,3,1", {"k": 2}, "Only 1 of them has a training rating from A."),
        ("u,x,y\nA,,4\nB,1,2\nC,5,3", {"damping": 1}, "after damping has cut it to"),
        (
            "u,x,y\nA,,4\nB,1,2\nC,5,3",
            {"center": "none", "rank": "positive", "combine": "ratings"},
            "with one neighbor that is the prediction",
        ),
    ],
)
def test_each_branch_has_its_own_sentence(instructor, grid, options, sentence):
    instructor.act("/tables", users=3, movies=grid.partition("\n")[0].count(","))
    header, *rows = (line.split(",") for line in grid.splitlines())
    instructor.edit("paste", user=0, movie=0, text="\n".join("\t".join(row[1:]) for row in rows))
    instructor.edit("rename", axis="user", user=0, name="A")
    instructor.send(
        *({"kind": "rename", "axis": "movie", "movie": n, "name": name} for n, name in enumerate(header[1:]))
    )
    instructor.send(*({"kind": "option", "option": name, "value": value} for name, value in options.items()))
    assert sentence in part(instructor.get(user=0, movie=0), "why")


def test_the_cells_behind_a_number_light_up_with_what_they_gave(instructor):
    assert cell(instructor.get(user=3, movie=1), 3, 3).endswith("gives +0.50")
    screen = instructor.get(why="user.5")
    assert [cell(screen, 5, column).rpartition(" ")[2] for column in range(4)] == ["+0.13", "−0.38", "+0.38", "+0.13"]
    assert "gives" not in cell(screen, 5, 4)


def test_a_long_rmse_lists_its_largest_terms_and_the_total_of_the_rest(instructor):
    text = part(instructor.get(panel="train", predictor="mean"), "scoring")
    assert "Squared D, Movie 4 1 3.50 −2.50 6.25" in text
    assert "and 11 more, together 2.75 Sum = 27.00 Mean: 27.00 ÷ 20 = 1.35 Root: √1.35 ≈ 1.1619" in text


@pytest.mark.parametrize(
    ("example", "place", "answer"),
    [
        ("networked-life", (2, 3), "2.35"),
        ("jannach", (0, 4), "4.87"),
        ("aggarwal", (2, 0), "3.35"),
        ("mmds", (4, 0), "2.59"),
    ],
)
def test_each_example_opens_with_its_books_method_and_answer(instructor, example, place, answer):
    instructor.act(f"/examples/{example}")
    assert EXAMPLES[example].source in words(instructor.get())
    assert f"Why {answer}?" in part(instructor.get(user=place[0], movie=place[1]), "why")
    slide = instructor.get(step="neighborhood", shown=1)
    assert "rule:" not in slide and f"The neighborhood predicts {answer} for" in words(slide)


def test_a_loss_is_put_down_only_to_what_was_measured(instructor):
    assert "Loses to the baseline" not in instructor.get()
    instructor.rate(2, 0, "3")
    instructor.rate(3, 1, "1")
    assert "Loses to the baseline" in instructor.get()
    text = words(instructor.get("plots/loses"))
    assert "Few shared raters" in text and "Few test cells" in text and "weak similarity" not in text
    offered, promised = (
        re.search(r"preset=([\w-]+)", instructor.get("plots/loses"))[1],
        re.search(r"RMSE of ([\d.]+)", text)[1],
    )
    instructor.edit("preset", preset=offered)
    assert promised in part(instructor.get(), "scoreboard")


def test_the_plots_pass_through_the_current_scores(instructor):
    assert "4 1.0247 0.7365 0.6839" in words(instructor.get("plots/whatif", user=1, movie=0))
    assert "1 0.7365 0.6839 0.3662" in words(instructor.get("plots/sweep"))
    assert "over 30 random splits" in instructor.get("plots/splits")


def test_plots_that_refit_are_refused_on_a_large_table(app, instructor):
    ratings = Ratings.of(
        (101, 100), *np.divmod(np.arange(10_100), 100), np.arange(10_100) % 5 + 1, np.arange(10_100) % 7 == 0
    )
    table = replace(EXAMPLES["lecture"].table(), users=("u",) * 101, movies=("m",) * 100, ratings=ratings)
    path = "/tables/" + app.extensions["lab"].tables.create(table, "instructor").id
    for plot in ("whatif?user=0&movie=0", "splits"):
        assert "up to 10,000 ratings" in instructor.http.get(f"{path}/plots/{plot}").text


def test_a_worksheet_holds_none_of_the_solutions_answers(instructor):
    worksheet, solution = (words(instructor.get(f"handout/{kind}")) for kind in ("worksheet", "solution"))
    for answer in ("3.50", "+0.25", "3.85", "−0.58", "+0.88", "3.27", "0.6839"):
        assert answer in solution and answer not in worksheet


@pytest.mark.parametrize(("value", "text"), [(2.675, "2.68"), (0.125, "0.13"), (-1e-16, "0.00"), (-0.005, "−0.01")])
def test_a_half_is_rounded_as_by_hand(value, text):
    assert Numbers(2)(value) == text


def test_a_watched_grid_counts_the_cells_of_a_sum_that_it_does_not_show():
    ratings = Ratings.of((20, 2), *np.divmod(np.arange(40), 2), np.arange(40) % 5 + 1, np.zeros(40, bool))
    table = Table("T", tuple("ABCDEFGHIJKLMNOPQRST"), ("x", "y"), ratings)
    for why, more in (("mean", 20), ("movie.0", 10)):
        scene = Scene.of(table, evaluate(ratings, table.scale, table.method), View(why=why))
        assert f"what it adds, and {more} more" in words(table_screen(scene, Frame()))
    assert "and 14 more, together 44" in words(table_screen(scene, Frame()))
