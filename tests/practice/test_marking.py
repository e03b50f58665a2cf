"""Skills, mistakes and marking, against figures worked out on the lecture's table."""

from dataclasses import replace

import numpy as np
import pytest

from webapp.examples import EXAMPLES
from webapp.model.errors import InputError
from webapp.model.evaluation import evaluate
from webapp.model.method import PRESETS
from webapp.page.lesson import Lesson
from webapp.page.scene import Scene
from webapp.page.view import View
from webapp.practice.calculation import Calculation
from webapp.practice.marking import answer_key, followed
from webapp.practice.mistakes import MISTAKES
from webapp.practice.numbers import parse_number
from webapp.practice.question import Question
from webapp.practice.wording import feedback, label, prompt

LECTURE = EXAMPLES["lecture"].table()
A, B, C, D, E, F = range(6)
B4 = Question("neighborhood", B, 3)
SCORE = Question("rmse", predictor="neighborhood")

FIGURES = [
    (Question("mean"), 3.5, {3.52: "test-included", 2.3333: "blanks-counted"}),
    (Question("user-bias", F), 0.25, {0.28: "test-included", 0.3: "test-included", 3.75: "average-only"}),
    (Question("user-bias", F), 0.25, {-0.25: "wrong-sign"}),
    (Question("baseline", D, 1), 1, {0.8333: "unclipped", 2: "one-bias", 2.3333: "one-bias"}),
    (Question("error", F, 1), -0.5833, {0.5833: "wrong-sign"}),
    (
        Question("similarity", movie=1, other=4),
        0.8824,
        {0.9985: "raw-ratings", 0.3342: "whole-lengths", -0.6841: "test-included"},
    ),
    (Question("neighbor", movie=3), 1, {2: "positive-only"}),
    (B4, 3.3333, {3.6667: "wrong-sign", 3.75: "positive-only", 3.5: "baseline-only"}),
    (Question("neighborhood", F, 4), 3.2667, {3.3353: "times-similarity"}),
    (Question("neighborhood", C, 0), 2.8, {2.4: "next-neighbor"}),
    (Question("neighborhood", D, 1), 1.5, {1.3333: "unclipped"}),
    (
        Question("rmse", predictor="mean"),
        1.0247,
        {1.05: "no-root", 0.9: "absolute", 0.4583: "root-then-divide", 1.1619: "training-cells"},
    ),
    (Question("square", D, 1, predictor="mean"), 2.25, {1.5: "absolute", -2.25: "wrong-sign"}),
    (Question("mean-square", predictor="mean"), 1.05, {0.9: "absolute", 5.25: "not-divided"}),
    (Question("rmse", predictor="mean", cells="training"), 1.1619, {1.35: "no-root"}),
    (SCORE, 0.6839, {0.7118: "unclipped", 0.8415: "positive-only", 0.8317: "next-neighbor"}),
    (SCORE, 0.6839, {0.8273: "raw-ratings", 0.7657: "whole-lengths", 0.3658: "test-included"}),
]


def names(verdict):
    return [mistake.name for mistake in verdict.mistakes]


@pytest.mark.parametrize(("question", "answer", "wrong"), FIGURES)
def test_each_mistake_gives_its_figure_and_is_named(question, answer, wrong):
    key = answer_key(LECTURE, question)
    assert key.answer == pytest.approx(answer, abs=5e-5)
    assert key.mark(answer).right and key.mark(round(answer, 2)).right
    for value, name in wrong.items():
        assert (name, value) in [(mistake.name, round(each, 4)) for mistake, each in key.mistakes.items()]
        assert names(key.mark(value))[0] == name
        assert name in names(key.mark(round(value, 2)))


def test_the_lecturers_rounding_is_right():
    key = answer_key(LECTURE, SCORE)
    assert 0.6826 in [round(each, 4) for each in key.accepted]
    assert key.mark(0.6826).right and key.mark(0.67).right and not key.mark(0.65).right


def test_an_answer_within_the_tolerance_but_nearer_to_a_mistake_is_that_mistake():
    key = answer_key(LECTURE, Question("mean"))
    assert key.mark(3.48).right
    assert names(key.mark(3.52)) == ["test-included"]


def test_the_wording_says_what_gives_an_answer_and_names_two_that_fit():
    def said(question, value):
        return feedback(LECTURE, question, answer_key(LECTURE, question).mark(value)).headline

    assert said(B4, 3.67).startswith("3.67 is what you get by adding the error")
    assert said(B4, 1.23) == "1.23 is not right."
    assert said(Question("neighbor", movie=3), 1) == "Movie 2 is right."
    assert "moving on to the next neighbor" in said(SCORE, 0.83) and "the ratings themselves" in said(SCORE, 0.83)
    assert prompt(LECTURE, B4) == "What does the neighborhood predict for B, Movie 4?"
    assert label(LECTURE, Question("error", B, 1)) == "The baseline's error for B, Movie 2"


def test_an_answer_that_follows_from_an_earlier_wrong_one_is_marked_so():
    work, bias = Calculation(LECTURE), Question("user-bias", F)
    assert answer_key(LECTURE, bias).mark(0.75, followed(work, bias, {Question("mean"): 3})).follows
    own = {Question("baseline", B, 3): 4, Question("error", B, 1): 1}
    key = answer_key(LECTURE, B4)
    assert key.mark(3, followed(work, B4, own)).follows
    assert key.mark(3.33, followed(work, B4, own)).right
    assert not key.mark(2, followed(work, B4, own)).follows


def test_a_mistake_in_a_step_that_was_given_is_ruled_out():
    key = answer_key(LECTURE, B4)
    assert "positive-only" not in names(key.without({"neighbor"}).mark(3.75))


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("example", EXAMPLES)
def test_every_answer_is_the_models_and_a_books_own_rule_is_no_mistake(example, preset):
    table = replace(EXAMPLES[example].table(), method=PRESETS[preset])
    user, movie = EXAMPLES[example].cell
    work = Calculation(table)
    for skill in ("baseline", "neighborhood"):
        key = answer_key(table, Question(skill, user, movie))
        assert key.answer == work.fit.predict(skill, np.array([user]), np.array([movie])).item()
        assert key.mark(round(key.answer, 2)).right
        for mistake in key.mistakes:
            assert not mistake.options or table.method.with_options(mistake.options) != table.method


def test_a_question_with_no_answer_has_no_key():
    untested = replace(LECTURE, ratings=LECTURE.ratings.training)
    assert answer_key(untested, SCORE) is None
    assert answer_key(LECTURE, Question("error", A, 1)) is None
    assert answer_key(replace(LECTURE, ratings=LECTURE.ratings.where(LECTURE.ratings.test)), Question("mean")) is None


def test_no_hint_holds_a_number_that_could_be_an_answer():
    assert not [each.name for each in MISTAKES if set(each.hint) & set("123456789")]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (" +.5 ", 0.5),
        ("3.", 3),
        ("= 3.5 − (−0.5)", 4),
        ("2 × 3 ÷ 4", 1.5),
        ("-2^2", -4),
        ("３．５", 3.5),
        ("-1½", -1.5),
    ],
)
def test_numbers_are_read_as_people_type_them(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    "text", ["", "three", "3 5", "1/0", "(1", "1)", "nan", "1e999", "9^9^9", "√(-1)", "abs(1)", "(" * 120, "1,2,3"]
)
def test_anything_else_is_refused_with_a_message(text):
    with pytest.raises(InputError):
        parse_number(text)


@pytest.mark.parametrize("tested", [True, False])
def test_each_step_of_a_lessons_rmse_can_be_asked(tested):
    ratings = LECTURE.ratings if tested else LECTURE.ratings.training
    table = replace(LECTURE, ratings=ratings, method=replace(LECTURE.method, factors=2))
    evaluation, which = evaluate(ratings, table.scale, table.method), "test" if tested else "train"

    def answer(step):
        return answer_key(table, Lesson(Scene.of(table, evaluation, View(step=step))).question).answer

    assert answer("square") == pytest.approx(answer("error") ** 2)
    assert answer("average") == pytest.approx(evaluation.rmse["mean"][which] ** 2)
    for predictor in ("baseline", "neighborhood", "factors"):
        assert answer(f"{predictor}-rmse") == pytest.approx(evaluation.rmse[predictor][which])


def test_work_from_the_two_decimals_on_a_screen_is_right_though_a_mistake_gives_it_too():
    """The errors that are shown give −0.1197, the exact ones −0.1129, and training on the test ratings −0.12."""
    assert answer_key(LECTURE, Question("similarity", movie=0, other=1)).mark(-0.12).right


@pytest.mark.parametrize("preset", ["networked-life", "surprise"])
def test_a_plain_average_is_named_where_the_biases_are_fitted(preset):
    key = answer_key(replace(LECTURE, method=PRESETS[preset]), Question("user-bias", F))
    assert names(key.mark(0.25)) == ["plain-averages"]


def test_a_regularized_bias_plus_the_mean_is_not_called_an_average():
    key = answer_key(replace(LECTURE, method=PRESETS["surprise"]), Question("user-bias", F))
    assert names(key.mark(key.answer + 3.5)) == []
