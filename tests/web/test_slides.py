"""What the lesson says."""

import re
from dataclasses import replace

import pytest

from tests import awkward
from tests.harness import cell, part, words
from webapp.model.evaluation import evaluate
from webapp.model.method import PRESETS
from webapp.model.ratings import Ratings
from webapp.page.lesson import STEPS, Lesson
from webapp.page.numbers import Numbers
from webapp.page.scene import Scene
from webapp.page.screen import Frame, table_screen
from webapp.page.view import View
from webapp.practice.marking import answer_key
from webapp.practice.skills import SKILLS


def scene(name, preset=None):
    table = awkward.table(name, preset)
    evaluation = evaluate(table.ratings, table.scale, table.method)
    return lambda **view: Scene.of(table, evaluation, View(**view))


def slide(name, step, user, movie, preset=None, shown=2):
    return table_screen(scene(name, preset)(step=step, user=user, movie=movie, shown=shown), Frame())


@pytest.mark.parametrize(
    ("step", "sentence"),
    [
        ("mean", "5 + 4 + 4 + 4 + 3 + 5 + 4 + 2 + 3 + 2 + 3 + 1 + 2 + 4 + 4 + 5 + 4 + 2 + 5 + 4 = 70"),
        ("error", "Root mean squared error: work from the last word to the first."),
        ("error", "4 − 3.50 = +0.50"),
        ("square", "0.50² = 0.25"),
        ("root", "Test RMSE 1.0247, training RMSE 1.1619"),
        ("user-bias", "4 + 2 + 5 + 4 = 15 15 ÷ 4 = 3.75"),
        ("baseline", "D, Movie 2 comes to 0.83. No rating is below 1, so we clip it to 1."),
        ("baseline-rmse", "Test RMSE 0.7365, training RMSE 0.4709"),
        ("length", "(−0.10)² + 0.40² = 0.1700 √0.1700 ≈ 0.4123"),
        ("neighborhood", "This cell got worse. The rating is 4, so the miss grew from the baseline's 0.15 to 0.73."),
        ("neighborhood-rmse", "Test RMSE 0.6839, training RMSE 0.3662"),
        ("compare", "does not always win. Even here, the neighborhood is further off than the baseline in 1 test cell"),
    ],
)
def test_the_lesson_says_what_the_lecture_does(step, sentence):
    assert sentence in part(slide("lecture", step, 5, 4), "slide-working")


def test_blank_cells_get_the_mean_and_then_the_neighborhoods_prediction():
    assert cell(slide("lecture", "mean", 5, 4), 0, 1) == "blank, predicted 3.50"
    assert cell(slide("lecture", "predictions", 5, 4), 0, 1) == "blank, predicted 3.17"


def test_the_recommendation_is_for_the_chosen_user_and_says_when_it_is_a_tie():
    assert "Recommend Movie 3 to C" in slide("lecture", "recommend", 2, 0)
    assert "It is a tie" not in slide("lecture", "recommend", 2, 0)
    table = replace(awkward.table("ties"), ratings=Ratings.of((5, 4), [0, 0, 1], [0, 1, 2], [4, 4, 2], [False] * 3))
    tied = Scene.of(table, evaluate(table.ratings, table.scale, table.method), View("learn", user=1, movie=0))
    text = words(table_screen(replace(tied, view=replace(tied.view, step="recommend", shown=1)), Frame()))
    assert "Recommend Up to Bob" in text and "It is a tie, which goes to the earlier column" in text


@pytest.mark.parametrize(
    ("name", "step", "place", "sentence"),
    [
        ("mmds", "neighborhood", (4, 0), "(0.59 × 3 + 0.41 × 2) ÷ (0.59 + 0.41) = 2.59"),
        ("jannach", "similarity", (0, 4), "Pearson's correlation"),
        ("ties", "neighbors", (3, 1), "A tie: Jaws is as near as Up. The earlier column of the table wins."),
        ("long-names", "user-bias", (5, 3), "and 4 more make 21 21 ÷ 7 = 3.00"),
        ("long-names", "compare", (5, 3), "Here the neighborhood loses to the baseline."),
        ("ties", "compare", (3, 1), "Here the baseline loses to the mean."),
        ("ties", "length", (3, 1), "(−0.2778)² ≈ 0.0772"),
        ("long-names", "length", (5, 3), "(−0.31)² + (−0.52)² + 0.42²"),  # as the grid has them
        ("jannach", "formula", (0, 4), "Only a positive similarity counts."),
        ("jannach", "recommend", (0, 4), "Alice has 1 unrated movie, so there is no choice."),
        ("jannach", "recommend", (0, 4), "No predictor has a lower training RMSE"),
    ],
)
def test_other_books_and_tables_get_their_own_words(name, step, place, sentence):
    assert sentence in part(slide(name, step, *place), "slide-working")


def test_the_number_line_does_not_point_at_a_covered_baseline():
    assert [slide("lecture", "baseline", 5, 4, shown=shown).count("<rect") for shown in (0, 1)] == [0, 2]


def test_a_slide_counts_only_what_it_cuts():
    assert "Showing 9 of 20 users." in words(slide("twenty-users", "mean", 0, 0))
    assert "Showing 9 of 40 users and 4 of 12 movies." in words(slide("long-names", "mean", 0, 0))


def test_a_penalty_is_added_in_sight():
    assert "plus the penalty: 3 + 15 = 18." in words(slide("order-matters", "user-bias", 7, 9, "surprise"))


def test_the_formula_is_written_out_with_many_neighbors_and_can_be_worked_from_the_covered_slide():
    covered, revealed = (words(slide("long-names", "neighborhood", 0, 6, "surprise", shown)) for shown in (0, 1))
    above, below = re.search(r"other 2 neighbors, .* add up to (\S+) and the similarities to (\S+)\.", covered).groups()
    assert re.search(rf"3.55 \+ \(0.0812 × 0.31 .* \+ \(?{above}\)?\) ÷ \(0.0812 .* \+ {below}\) ≈ 3.65", revealed)


def test_a_wide_window_shows_more_movies_but_asks_what_its_followers_are_asked():
    looking = scene("long-names")
    wide = looking(step="mean", wide="on")
    assert [len(Lesson(replace(wide, links=own)).grid.movies) for own in (True, False)] == [6, 4]
    for user in range(40):
        both = looking(step="error", user=user, movie=2, wide="on")
        narrow, wide = (Lesson(replace(both, links=own)) for own in (False, True))
        assert narrow.question == wide.question and narrow.worked.example == wide.worked.example


def test_every_neighbor_is_marked_but_only_after_the_reveal():
    assert [slide("mmds", "neighbors", 4, 0, shown=shown).count(" nearest</span>") for shown in (0, 1)] == [0, 2]


@pytest.mark.parametrize("name", awkward.NAMES)
def test_a_sums_terms_are_the_cells_in_sight_and_it_counts_the_rest(name):
    looking = scene(name)
    for step in ("mean", "user-bias"):
        screen = table_screen(looking(step=step), Frame())
        worked = Lesson(looking(step=step)).worked
        count, lit = (worked.mean.count, "") if step == "mean" else (worked.bias.count, "[ \\w]* lit")
        in_sight = re.findall(rf'class="cell train{lit}[^>]*aria-label="([\d.]+)', screen)
        written = words(re.search(r'<p class="sum">.*?</p>', screen, re.S)[0])
        assert written.startswith(" + ".join(in_sight)) or name == "networked-life"  # whose biases are fitted
        assert (f"and {count - len(in_sight)} more" in written) == (count > len(in_sight))


@pytest.mark.parametrize("preset", PRESETS)
def test_a_covers_question_has_the_answer_that_the_slide_reveals(preset):
    looking, asked = scene("lecture", preset), set()
    for step in STEPS:
        revealed = looking(step=step.key, shown=2)
        if question := Lesson(revealed).question:
            answer, text = answer_key(revealed.table, question).answer, words(table_screen(revealed, Frame()))
            if not SKILLS[question.skill].choice:
                assert any(Numbers(decimals)(answer) in text for decimals in (2, 4)), step.key
            asked.add(question.skill)
    assert asked >= {"mean", "error", "rmse", "user-bias", "baseline", "similarity", "neighbor", "neighborhood"}
