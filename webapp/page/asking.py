"""What the room can be asked: a covered number of the lesson, or some hidden ratings.

Each gives the phones items to answer, reads and marks the answers, and sums them up. That outcome is plain data, which
is stored, so that nothing done to the table afterwards can change it.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from webapp.model.errors import InputError
from webapp.model.fit import Fit, predictors
from webapp.model.ratings import Ratings
from webapp.model.scores import rmse
from webapp.model.table import Table
from webapp.page.edits import read_rating
from webapp.page.numbers import Numbers
from webapp.page.predictors import prediction
from webapp.page.scene import Cell, Scene
from webapp.practice import wording
from webapp.practice.marking import Key, Verdict, answer_key
from webapp.practice.numbers import parse_number, written
from webapp.practice.question import Question
from webapp.practice.skills import SKILLS
from webapp.store.document import Document

BARS = 4  # of mistakes: the rest count as "Other"
CHOICES = 12
HINTS = 6

Given = dict[str, float]  # one student's answers, by item
Outcome = dict[str, Any]


class Item(NamedTuple):
    key: str
    prompt: str
    choices: list[tuple[float, str]]  # with none, a number is typed
    hints: list[tuple[str, str]]
    owner: int | None = None  # the user whose own rating it is


class Mark(NamedTuple):
    skill: str
    question: str
    answer: str
    right_answer: str
    correct: bool
    mistakes: str = ""


@dataclass(frozen=True)
class CoveredNumber:
    document: Document
    question: Question

    @cached_property
    def _table(self) -> Table:
        return Scene.of(self.document.table).spoken_table

    def key(self, fit: Fit | None) -> Key:
        if key := _key(self.document, self.question, fit):
            return key
        raise InputError("This number is undefined on this table, so there is nothing to ask.")

    def items(self, scene: Scene) -> list[Item]:
        choices: list[tuple[float, str]] = []
        if SKILLS[self.question.skill].choice and scene.fit:
            key, names = self.key(scene.fit), wording.compared_names(self._table)
            likely = [int(line) for line in (key.answer, *key.mistakes.values())]
            lines = [line for line in dict.fromkeys([*likely, *range(len(names))]) if line != self.question.line]
            choices = [(line, names[line]) for line in sorted(lines[:CHOICES])]
        return [Item("answer", wording.prompt(self._table, self.question), choices, [])]

    def read(self, item: str, text: str) -> float:
        value = parse_number(text)
        choice, names = SKILLS[self.question.skill].choice, wording.compared_names(self.document.table)
        if item != "answer" or (choice and not (value.is_integer() and 0 <= value < len(names))):
            raise InputError("Choose one of the answers.")
        return value

    def marks(self, scene: Scene, given: Given) -> list[Mark]:
        key = self.key(scene.fit)
        verdict = _verdict(key, given["answer"])
        answer, right = (
            wording.answer_text(self.document.table, self.question, each, 4) for each in (verdict.value, key.answer)
        )
        asked, mistakes = wording.prompt(self.document.table, self.question), (each.name for each in verdict.mistakes)
        return [Mark(self.question.skill, asked, answer, right, verdict.right, " ".join(mistakes))]

    def outcome(self, scene: Scene, rounds: list[list[Given]]) -> Outcome:
        """Count the right answers and each mistake, in the first round and the latest."""
        key, table, question = self.key(scene.fit), self._table, self.question
        shown = [[_verdict(key, given["answer"]) for given in each] for each in (rounds[0], rounds[-1])[: len(rounds)]]
        counts = [Counter(verdict.mistakes[:2] for verdict in each if not verdict.right) for each in shown]
        common = [named for named, _ in sum(counts, Counter()).most_common() if named][:BARS]

        def bar(kind: str, value: float | None, label: str, heights: list[int]) -> dict[str, object]:
            choice = SKILLS[question.skill].choice
            text = "" if value is None else wording.answer_text(table, question, value) if choice else f(value)
            return {"kind": kind, "value": text, "label": label, "counts": heights}

        predicted = question.skill in ("baseline", "neighborhood", "factors")
        f = Numbers(4) if question.skill == "rmse" else scene.numbers  # as on the slide
        f = f.fitting([key.answer]) if question.skill in ("square", "mean-square") else f
        f = f.similarities(scene.method) if question.skill == "similarity" else f
        bars = [bar("right", key.answer, self._working(scene), [sum(v.right for v in each) for each in shown])]
        for named in common:
            label = ", or ".join([named[0].label, *(each.clause for each in named[1:])])
            bars.append(bar("mistake", key.mistakes[named[0]], label, [each[named] for each in counts]))
        if any(others := [each.total() - sum(each[named] for named in common) for each in counts]):
            bars.append(bar("other", None, "", others))
        return {
            "about": scene.cell_name(*question.cell)
            if predicted
            else re.sub("^The ", "the ", wording.label(table, question)),
            "rounds": [1, len(rounds)][: len(rounds)],
            "answered": [len(each) for each in shown],
            "bars": bars,
            "verdicts": {
                repr(verdict.value): [verdict.right, *wording.feedback(table, question, verdict)]
                for verdict in set(shown[-1])
            },
        }

    def _working(self, scene: Scene) -> str:
        """Write the sum that gives a prediction, where that is short."""
        asked = [each for each in predictors(scene.method) if each == self.question.skill and each != "mean"]
        if not (asked and scene.evaluation and scene.fit):
            return ""
        worked = prediction(scene.evaluation, scene.fit, self.question.cell, asked[0], most_terms=3)
        total = worked.unclipped_sum(scene.numbers).work
        return f"{total}, clipped" if worked.last_clip else total if " " in total else ""


@lru_cache(maxsize=1)
def _key(document: Document, question: Question, fit: Fit | None) -> Key | None:
    return answer_key(document.table, question, fit)


@lru_cache(maxsize=256)
def _verdict(key: Key, value: float) -> Verdict:
    """The slide gives the earlier steps, so a slip in one of them is named only if no slip in this one fits."""
    verdict = key.without(SKILLS).mark(value)
    return verdict if verdict.mistakes else key.mark(value)


@dataclass(frozen=True)
class HiddenRatings:
    document: Document  # with the ratings
    ids: list[list[int]]  # [user, movie], by identity

    @cached_property
    def _cells(self) -> dict[str, tuple[Cell, float]]:
        """Each item's cell and rating."""
        cells = {f"{user}.{movie}": self.document.position(user, movie) for user, movie in self.ids}
        rated = {key: (cell, self.document.table.ratings.at(*cell)) for key, cell in cells.items() if cell}
        return {key: (cell, float(rating)) for key, (cell, (rating, test)) in rated.items() if test}

    def items(self, scene: Scene) -> list[Item]:
        training, items = scene.table.ratings.training, []
        choices = [(value, Numbers.exact(value)) for value in scene.table.scale.choices()]
        for key, ((row, column), _) in self._cells.items():
            theirs = training.where(training.users == row)
            others = zip(theirs.movies[:HINTS].tolist(), theirs.values[:HINTS].tolist(), strict=True)
            hints = [(scene.name("movie", movie), Numbers.exact(rating)) for movie, rating in others]
            prompt = f"What did {scene.name('user', row)} give {scene.name('movie', column)}?"
            items.append(Item(key, prompt, choices, hints, scene.identity("user", row)))
        return items

    def read(self, item: str, text: str) -> float:
        value, _ = read_rating(text, self.document.table.scale, "Your guess")
        if value is None or item not in self._cells:
            raise InputError("Choose one of the answers.")
        return value

    def marks(self, scene: Scene, given: Given) -> list[Mark]:
        table = self.document.table
        return [
            Mark(
                "guess",
                f"{table.users[row]}, {table.movies[column]}",
                written(given[key], 4),
                written(rating, 4),
                given[key] == rating,
            )
            for key, ((row, column), rating) in self._cells.items()
            if key in given
        ]

    def outcome(self, scene: Scene, rounds: list[list[Given]]) -> Outcome:
        """Tally each cell's guesses, and score their average beside the predictors on the same cells."""
        choices, cells, errors = np.array(scene.table.scale.choices()), [], {}
        for key, (cell, rating) in self._cells.items():
            guesses = [given[key] for given in rounds[-1] if key in given]
            nearest = np.abs(np.subtract.outer(guesses, choices)).argmin(axis=1)
            tally = list(zip(choices.tolist(), np.bincount(nearest, minlength=len(choices)).tolist(), strict=True))
            average = float(np.mean(guesses)) if guesses else None
            names = {"user": scene.name("user", cell[0]), "movie": scene.name("movie", cell[1])}
            cells.append({"key": key, **names, "rating": rating, "average": average, "tally": tally})
            if average is not None:
                errors[key] = rating - average
        scores = {"class": rmse(np.array(list(errors.values())))} if errors else {}
        if errors and scene.fit:
            rows, columns = np.array([self._cells[key][0] for key in errors]).T
            ratings = np.array([self._cells[key][1] for key in errors])
            for predictor in predictors(scene.method):
                missed = ratings - scene.fit.predict(predictor, rows, columns)
                scores[predictor] = rmse(missed) if np.isfinite(missed).all() else None  # factors may diverge
        return {"answered": [len(rounds[-1])], "cells": cells, "scored": len(errors), "scores": scores}


def own_rmse(outcome: Outcome, given: Given) -> float | None:
    """Score one student's guesses."""
    return rmse(np.array([cell["rating"] - given[cell["key"]] for cell in outcome["cells"] if cell["key"] in given]))


def namesakes(cells: tuple[tuple[int, int], ...], guessed: Document, other: Document) -> tuple[tuple[int, int], ...]:
    """Return those hidden cells that another table has under the same names, as a copy of a duplicate does."""

    def names(document: Document, user: int, movie: int) -> tuple[str, str] | None:
        cell = document.position(user, movie)
        return cell and (document.table.users[cell[0]], document.table.movies[cell[1]])

    return tuple(cell for cell in cells if names(guessed, *cell) == names(other, *cell))


def draw_fresh(ratings: Ratings, count: int) -> Ratings:
    """Pick training ratings to hide, leaving each user and movie another where possible."""
    training = ratings.training
    users, movies = np.bincount(training.users), np.bincount(training.movies)
    picked = np.zeros(len(training), np.bool_)
    luck = np.random.default_rng().random(len(training))
    for _ in range(min(count, len(training) - 1)):
        spare = (users[training.users] > 1) & (movies[training.movies] > 1)
        entry = np.argmax(np.where(picked, -1, luck + spare))
        picked[entry] = True
        users[training.users[entry]] -= 1
        movies[training.movies[entry]] -= 1
    return training.where(picked)
