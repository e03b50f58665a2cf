"""The contract that every predictor keeps with the page."""

from dataclasses import replace
from typing import get_args

import pytest

from tests.harness import words
from webapp.examples import EXAMPLES
from webapp.model.evaluation import evaluate
from webapp.model.fit import Predictor, predictors
from webapp.model.method import PRESETS
from webapp.page.lesson import STEPS, Lesson
from webapp.page.predictors import UNITS, prediction
from webapp.page.render import TEMPLATES
from webapp.page.scene import Scene
from webapp.page.screen import Frame, table_screen
from webapp.page.view import View
from webapp.practice.marking import answer_key

# A predictor that is off until asked for needs a method here that switches it on.
METHODS = [PRESETS["lecture"], replace(PRESETS["lecture"], factors=2)]


@pytest.fixture(params=UNITS)
def scene(request):
    method = next(method for method in METHODS if request.param in predictors(method))
    table = replace(EXAMPLES["lecture"].table(), method=method)
    view = View(predictor=request.param, user=5, movie=4)
    return replace(Scene.of(table, evaluate(table.ratings, table.scale, method), view), links=True)


def test_the_page_has_the_models_predictors_in_their_order():
    assert tuple(UNITS) == get_args(Predictor)


def test_no_two_steps_share_a_key():
    assert len({step.key for step in STEPS}) == len(STEPS)


def test_a_predictor_has_its_words(scene):
    unit = TEMPLATES.get_template(f"predictors/{scene.view.predictor}/words.html").module
    screen = words(table_screen(scene, Frame()))
    worked = prediction(scene.evaluation, scene.fit, scene.cell, scene.view.predictor, most_terms=5)
    for text in (unit.caption(scene), unit.why(scene, worked)):
        assert words(text) and words(text) in screen
    assert words(unit.rule(scene))


def test_a_predictors_parts_add_up_to_its_prediction(scene):
    for cell in [(user, movie) for user in range(6) for movie in range(5)]:
        worked = prediction(scene.evaluation, scene.fit, cell, scene.view.predictor, most_terms=5)
        assert worked.steps[-2].end == pytest.approx(worked.value)


def test_a_predictor_has_lesson_steps_that_reveal_its_score(scene):
    unit, slides = UNITS[scene.view.predictor], ""
    for step in (step for step in unit.lesson if step.applies(scene)):
        for shown in range(step.covers + 1):
            slide = table_screen(replace(scene, view=replace(scene.view, step=step.key, shown=shown)), Frame())
            assert f'data-step="{step.key}"' in slide
            slides += words(slide)
    assert f"{scene.evaluation.rmse[unit.name]['test']:.4f}" in slides


def test_what_a_predictors_steps_ask_the_room_can_be_marked(scene):
    steps = UNITS[scene.view.predictor].lesson
    lessons = [Lesson(replace(scene, view=replace(scene.view, step=step.key))) for step in steps]
    assert all(answer_key(scene.table, lesson.question, scene.fit) for lesson in lessons if lesson.question)
