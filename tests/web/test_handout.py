"""A student who has only the worksheet must reach the answers of the solution."""

import math
import re
from statistics import fmean

import pytest

from tests import awkward
from tests.harness import part, words
from webapp.model.method import PRESETS
from webapp.page.handout import handout_page
from webapp.page.scene import Scene
from webapp.page.view import View


def sheet(table, solved=False, ticked=(), **view):
    return handout_page(Scene.of(table, view=View(**view)), solved, ticked)


def number(text):
    return float(re.findall(r"[−+]?\d+(?:\.\d+)?", text)[-1].replace("−", "-"))


def rows(page, section):
    """Return the text of each cell in each row of a section's tables."""
    found = re.search(rf'<section id="{section}".*?</section>', page, re.S)
    bodies = "".join(re.findall(r"<tbody>.*?</tbody>", found[0], re.S)) if found else ""
    return [
        [words(cell) for cell in re.findall(r"<t[hd]\b.*?</t[hd]>", row, re.S)]
        for row in re.findall(r"<tr.*?</tr>", bodies, re.S)
    ]


class Student:
    """Knows arithmetic, and takes every number and every rule from the worksheet."""

    def __init__(self, page):
        self.page, self.text = page, words(page)
        problem = re.search(r'<section id="problem".*?</section>', page, re.S)[0]
        self.users, self.movies = (
            [words(name) for name in re.findall(rf'data-{axis}="\d+"[^>]*>(<span.*?</span>)', problem)]
            for axis in ("user", "movie")
        )
        self.low, self.high = map(float, re.search(r"Ratings run from ([\d.]+) to ([\d.]+\d|\d)", self.text).groups())
        self.training, self.test = {}, {}
        for row, column, rating, held in re.findall(
            r'id="cell-(\d+)-(\d+)"[^>]*aria-label="([\d.]+)(, test)?', problem
        ):
            (self.test if held else self.training)[self.users[int(row)], self.movies[int(column)]] = float(rating)
        self.mean = number(part(page, "mean")) if self.says("Given: the mean") else fmean(self.training.values())
        self.by_users = self.says("the user that comes first")
        self.items = self.users if self.by_users else self.movies

    def says(self, phrase):
        return phrase in self.text

    def clip(self, value):
        return min(max(value, self.low), self.high) if self.says("clipped to the scale") else value

    def average(self, name):
        return fmean([rating for cell, rating in self.training.items() if name in cell] or [self.mean])

    def bias(self, name):
        listed = dict(rows(self.page, "biases"))
        if name not in listed:
            return 0
        return number(listed[name]) if self.says("Given: the biases") else self.average(name) - self.mean

    def baseline(self, cell):
        return self.clip(self.mean + sum(map(self.bias, cell)))

    def start(self, cell):
        return self.mean + sum(map(self.bias, cell)) if self.says("before clipping") else self.baseline(cell)

    def cell(self, item, other):
        return (item, other) if self.by_users else (other, item)

    def vector(self, item, shared):
        own = {cell[self.by_users]: rating for cell, rating in self.training.items() if item in cell}
        centers = {
            "baseline errors, over": lambda cell: self.start(cell),
            "each user's average": lambda cell: self.average(cell[0]),
            "each movie's average": lambda cell: self.average(cell[1]),
            "averages over the shared cells": lambda cell: fmean(own[other] for other in shared),
        }
        (center,) = [center for phrase, center in centers.items() if self.says(phrase)]
        counted = own if self.says("shared or not") else shared
        return {other: own[other] - center(self.cell(item, other)) for other in counted}

    def similarity(self, first, second):
        if self.says("Given: the similarities"):
            text = rows(self.page, "similarities")[self.items.index(first)][1 + self.items.index(second)]
            return 0 if "—" in text else number(text)
        others = self.movies if self.by_users else self.users
        shared = [each for each in others if {self.cell(first, each), self.cell(second, each)} <= set(self.training)]
        least = re.search(r"fewer than (\d+) shared", self.text)
        if len(shared) < (int(least[1]) if least else 1):
            return 0
        a, b = self.vector(first, shared), self.vector(second, shared)
        lengths = math.hypot(*a.values()) * math.hypot(*b.values())
        shrinkage = re.search(r"\(n − 1 \+ ([\d.]+)\)", self.text)
        shrink = (len(shared) - 1) / (len(shared) - 1 + float(shrinkage[1])) if shrinkage else 1
        return shrink * sum(a[each] * b[each] for each in shared) / lengths if lengths > 1e-9 else 0

    def neighborhood(self, cell):
        item, other = cell if self.by_users else cell[::-1]
        similar = {each: round(self.similarity(item, each), 9) for each in self.items if each != item}
        size = abs if self.says("in size") else float
        assert self.says("A tie goes to the")
        least = 0 if self.says("Only a positive similarity counts") else -math.inf
        allowed = [each for each, value in similar.items() if value and value > least]
        ranked = sorted(allowed, key=lambda each: -size(similar[each]))
        rated = [each for each in ranked if self.cell(each, other) in self.training]
        k = int(re.search(r"Take the (\d*) ?nearest", self.text)[1] or 1)
        used = rated[:k] if self.says("among those") else [each for each in ranked[:k] if each in rated]
        if not used:
            return self.baseline(cell)
        of_ratings, damping = self.says("similarity × rating"), re.search(r"\| \+ ([\d.]+)\)", self.text)
        total = sum(
            similar[each] * (self.training[theirs] - (0 if of_ratings else self.start(theirs)))
            for each in used
            for theirs in [self.cell(each, other)]
        )
        divisor = sum(abs(similar[each]) for each in used) + (float(damping[1]) if damping else 0)
        return self.clip(total / divisor + (0 if of_ratings else self.start(cell)))


def check(table, ticked=()):
    student, key = Student(sheet(table, ticked=ticked)), sheet(table, solved=True, ticked=ticked)
    near = {"abs": 0.0061}
    assert student.mean == pytest.approx(number(part(key, "mean")), **near)
    for name, answer in rows(key, "biases"):
        assert student.bias(name) == pytest.approx(number(answer), **near)
    for first, (_, *answers) in zip(student.items, rows(key, "similarities"), strict=True):
        for second, answer in zip(student.items, answers, strict=True):
            if first != second:
                expected = 0 if "—" in answer else number(answer)
                assert student.similarity(first, second) == pytest.approx(expected, **near), (first, second)
    predictors = {"mean": lambda cell: student.mean, "baseline": student.baseline, "neighborhood": student.neighborhood}
    assert rows(key, "neighborhood")
    for name, predict in predictors.items():
        for cell, answer in rows(key, name):
            assert predict(tuple(cell.split(", "))) == pytest.approx(number(answer), **near), (name, cell)
        if lines := rows(key, f"{name}-rmse"):
            assert len(lines) == len(student.test)
            rmse = math.sqrt(fmean((rating - predict(cell)) ** 2 for cell, rating in student.test.items()))
            assert rmse == pytest.approx(number(part(key, f"{name}-rmse")), abs=0.001)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("name", awkward.NAMES)
def test_a_worksheet_can_be_solved_from_what_it_prints(name, preset):
    check(awkward.table(name, preset))


@pytest.mark.parametrize("name", awkward.NAMES)
def test_one_chapter_can_be_solved_from_what_is_given(name):
    check(awkward.table(name), ["neighborhood", "rmse", "rules"])


def test_the_solution_works_each_similarity():
    table = awkward.table("jannach")
    worked = dict(rows(sheet(table, solved=True), "pairs"))
    assert len(worked) == 10 and worked["Alice and User 1"] == "2.00 ÷ (1.41 × 1.66) ≈ +0.85"
    assert not rows(sheet(table), "pairs")


def test_only_ticked_chapters_are_asked_and_rules_can_be_left_out():
    page = sheet(awkward.table("lecture"), ticked=["baseline", "mean"])
    assert re.findall(r'id="([\w-]+)" class="task"', page) == ["mean", "biases", "baseline"]
    assert "minus the mean" not in page and "minus the mean" in sheet(awkward.table("lecture"))


def test_biases_that_are_fitted_are_given_and_not_asked():
    assert 'id="biases" class="given"' in sheet(awkward.table("networked-life"))


def test_a_selection_does_not_change_the_questions():
    table = awkward.table("long-names")
    assert sheet(table, user=39, movie=11) == sheet(table)
    assert "part of a larger table" in sheet(table) and rows(sheet(table), "mean-rmse")


def test_without_test_cells_the_books_own_cell_is_asked_and_no_rmse(instructor):
    instructor.act("/examples/mmds")
    page = instructor.get("handout/worksheet")
    assert rows(page, "neighborhood")[0][0] == "User 5, Movie 1" and not rows(page, "mean-rmse")
