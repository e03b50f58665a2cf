"""One step of gradient descent, as a skill."""

import pytest

from webapp.practice.calculation import cells_of
from webapp.practice.exercises import exercise
from webapp.practice.progress import Progress
from webapp.practice.question import Question


@pytest.mark.parametrize("seed", range(1, 5))
def test_a_step_worked_from_the_numbers_given_is_right_and_each_slip_is_named(seed):
    made = exercise(seed)
    for cell in cells_of(made.work.fit.training):
        given = made.work.descent(cell)
        taste, trait = given.taste, given.trait
        miss = round(given.rating - round(given.baseline, 2) - taste * trait, 2)
        new_taste = taste + 0.2 * (miss * trait - 0.5 * taste)
        for skill, value, names in (
            ("miss", miss, None),
            ("miss", -miss, ["wrong-sign"]),
            ("taste", new_taste, None),
            ("taste", taste + 0.2 * miss * trait, ["no-penalty"]),
            ("trait", trait + 0.2 * (miss * taste - 0.5 * trait), None),
            ("trait", trait - 0.2 * (miss * taste - 0.5 * trait), ["wrong-sign"]),
            ("trait", trait + 0.2 * (-miss * taste - 0.5 * trait), ["wrong-sign"]),
            ("trait", trait + 0.2 * miss * taste, ["no-penalty"]),
            ("trait", trait + 0.2 * (miss * new_taste - 0.5 * trait), ["new-taste"]),
        ):
            key = made.key(Question(skill, *cell)).without({"miss"})
            verdict = key.mark(round(value, 2))
            assert (None if verdict.right else [each.name for each in verdict.mistakes]) == names, (cell, skill)


def test_nobody_is_led_to_the_next_lectures_topic_without_a_slip_in_it():
    assert Progress().next_topic("neighborhood") == "mean"
    assert Progress({"trait": [False]}).next_topic("mean") == "factors"
