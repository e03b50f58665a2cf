"""The model's calculation, one step at a time, with room to change any step.

Each step is the model's own number, moved by however far the steps before it were changed. So with no change it is
exactly the model's, and a mistake, rounding by hand and a student's own earlier answers are all just changes.
"""

import math
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import replace
from functools import cache, cached_property
from typing import cast

import numpy as np

from webapp.model.baseline import Baseline
from webapp.model.bias_working import bias_working
from webapp.model.fit import Fit, Predictor
from webapp.model.ratings import Ratings, Vector
from webapp.model.scores import rmse
from webapp.model.table import Table
from webapp.model.working import Term
from webapp.practice.descent import Descent
from webapp.practice.question import Cell, Question

Change = Callable[["Calculation", Question, float], float]
# Changed steps are followed cell by cell, which is too slow for an RMSE over more cells than this.
MOST_CELLS = 400
EARLY = ("mean", "user-bias", "movie-bias")


class Calculation:
    """The steps on one table, which must have a training rating. A step with no answer gives NaN."""

    def __init__(self, table: Table, fit: Fit | None = None) -> None:
        self.table, self.method = table, table.method
        self.fit = fit or Fit(table.ratings.training, table.scale, table.method)
        self.working, self.pair = cache(self.fit.working), cache(self.fit.pair)
        self.descent = cache(self._descent)
        self.plain = self
        self._predicted = cache(lambda predictor, cells: self.plain.fit.predict(predictor, cells.users, cells.movies))
        self._changes: Mapping[str, Change] = {}
        self._known: dict[Question, float] = {}
        self._refits: dict[object, Calculation] = {}

    def changed(self, changes: Mapping[str, Change]) -> "Calculation":
        """Return this calculation with the results of some skills passed through a function."""
        other = copy(self)
        other._changes, other._known = changes, {}
        return other

    def altered(self, options: Mapping[str, object], changes: Mapping[str, Change], with_test: bool) -> "Calculation":
        """Return this calculation with changed steps, under other options, or with the test ratings trained on."""
        if not (options or with_test):
            return self.changed(changes)
        key = (*options.items(), with_test)
        if key not in self._refits:
            table = replace(self.table, method=self.method.with_options(options))
            everything = replace(table.ratings, test=np.zeros_like(table.ratings.test))
            self._refits[key] = Calculation(table, Fit(everything, table.scale, table.method) if with_test else None)
        return self._refits[key].changed(changes)

    def rebuilt(self) -> "Calculation":
        """Fit again from the changed mean and biases, so that they reach the similarities and the neighbors too."""
        training, (users, movies) = self.fit.training, self.fit.training.shape
        first = Fit(training, self.table.scale, self.method)
        baseline = first.unit("baseline")
        assert isinstance(baseline, Baseline)
        baseline.mean = self(Question("mean"))
        baseline.user_bias = np.array([self(Question("user-bias", user)) for user in range(users)])
        baseline.movie_bias = np.array([self(Question("movie-bias", movie=movie)) for movie in range(movies)])
        later = {skill: change for skill, change in self._changes.items() if skill not in EARLY}
        return Calculation(self.table, Fit(training, self.table.scale, self.method, like=first)).changed(later)

    def __call__(self, question: Question) -> float:
        """Answer a question, by the method of this class that is named after its skill."""
        if question not in self._known:
            value = float(getattr(self, "_" + question.skill.replace("-", "_"), self._prediction)(question))
            change = self._changes.get(question.skill)
            self._known[question] = change(self, question, value) if change and not math.isnan(value) else value
        return self._known[question]

    def drift(self, skill: str, user: int | None = None, movie: int | None = None) -> float:
        """Return how far the changes have moved an earlier step."""
        question = Question(skill, user, movie)
        return self(question) - self.plain(question) if self._changes else 0.0

    def _mean(self, question: Question) -> float:
        return self.fit.mean

    def _user_bias(self, question: Question) -> float:
        bias = (self.fit.movie_bias if question.user is None else self.fit.user_bias)[question.line]
        if not self.drift("mean"):
            return float(bias)
        working = bias_working(self.fit, "movie" if question.user is None else "user", question.line)
        return float(bias) - self.drift("mean") * (working.used * working.count / max(working.divisor, 1))

    _movie_bias = _user_bias

    def _baseline(self, question: Question) -> float:
        user, movie = question.cell
        raw = self.fit.unclipped("baseline", np.array([user]), np.array([movie])).item()
        return self.clip(
            raw + self.drift("mean") + self.drift("user-bias", user) + self.drift("movie-bias", None, movie)
        )

    def _error(self, question: Question) -> float:
        user, movie = question.cell
        rating = self.rating(question.cell)
        if question.predictor:
            return rating - self(prediction(question.predictor, question.cell))
        return rating - self.fit.start(np.array([user]), np.array([movie])).item() - self.drift("baseline", user, movie)

    def _similarity(self, question: Question) -> float:
        pair = self.pair(*question.pair)
        if pair.similarity is None:
            return math.nan
        first, second = self.vectors(question)
        lengths = self.lengths(question)
        moved = self._changes and min(lengths) > 0
        return float(first @ second) / (lengths[0] * lengths[1]) * pair.shrink if moved else pair.similarity

    def _neighbor(self, question: Question) -> float:
        nearest = int(self.fit.similarities(np.array([question.line])).nearest[0])
        return nearest if nearest >= 0 else math.nan

    def _neighborhood(self, question: Question) -> float:
        return self.recombined(question, lambda term, part: part)

    def _prediction(self, question: Question) -> float:
        """Answer for a predictor that has no steps of its own here, such as the factors."""
        user, movie = question.cell
        return self.fit.predict(cast(Predictor, question.skill), np.array([user]), np.array([movie])).item()

    def _miss(self, question: Question) -> float:
        return self.descent(question.cell).miss

    def _taste(self, question: Question) -> float:
        return self.descent(question.cell).moved(self(question._replace(skill="miss")))[question.skill]

    _trait = _taste

    def _descent(self, cell: Cell) -> Descent:
        baseline = self.fit.start(np.array(cell[:1]), np.array(cell[1:])).item()
        return Descent.of(self.rating(cell), baseline, 5 * cell[0] + 11 * cell[1] + round(self.fit.mean * 14))

    def _rmse(self, question: Question) -> float:
        score = rmse(self.errors(question))
        return math.nan if score is None else score

    def _square(self, question: Question) -> float:
        return self(question._replace(skill="error")) ** 2

    def _mean_square(self, question: Question) -> float:
        if "square" not in self._changes or not 0 < len(self.scored(question)) <= MOST_CELLS:
            return self._rmse(question) ** 2
        cells = cells_of(self.scored(question))
        return sum(self(Question("square", *cell, predictor=question.predictor)) for cell in cells) / len(cells)

    def rating(self, cell: Cell) -> float:
        return self.table.ratings.at(*cell)[0].item()

    def clip(self, value: float) -> float:
        return self.fit.clip(np.array([value])).item()

    def shared_cells(self, question: Question) -> list[list[Cell]]:
        """Return the cells behind each of a similarity's two vectors."""
        shared = self.pair(*question.pair).shared.tolist()
        by_movie = self.method.between == "movies"
        return [[(each, line) if by_movie else (line, each) for each in shared] for line in question.pair]

    def vectors(self, question: Question) -> list[Vector]:
        """Return a similarity's two vectors."""
        vectors = self.pair(*question.pair).vectors
        if self.method.center != "baseline" or not self._changes:
            return list(vectors)
        return list(vectors + [[self.drift("error", *cell) for cell in cells] for cells in self.shared_cells(question)])

    def lengths(self, question: Question) -> list[float]:
        """Return the lengths of a similarity's two vectors."""
        pair = self.pair(*question.pair)
        return [
            math.sqrt(max(length**2 + now @ now - before @ before, 0))
            for length, before, now in zip(pair.lengths, pair.vectors, self.vectors(question), strict=True)
        ]

    def recombined(self, question: Question, change: Callable[[Term, float], float]) -> float:
        """Return a neighborhood prediction in which each neighbor's part has been passed through a function."""
        working, by_errors = self.working(*question.cell), self.method.combine == "errors"
        used = [term for term in working.terms if term.rating is not None]
        value = working.raw_neighborhood + (self.drift("baseline", *question.cell) if by_errors or not used else 0)
        weights = [self._weight(question, term) if len(used) > 1 else term.similarity for term in used]
        divisor = working.divisor + (sum(map(abs, weights)) - sum(abs(term.similarity) for term in used))
        for term, weight in zip(used, weights, strict=True):
            drift = self.drift("error", term.user, term.movie) if by_errors else 0
            share = (weight / term.similarity) * (working.divisor / divisor)
            value += change(term, term.contribution * share + weight * drift / divisor) - term.contribution
        return self.clip(value)

    def _weight(self, question: Question, term: Term) -> float:
        if "similarity" not in self._changes:
            return term.similarity
        line = question.cell[self.method.between == "movies"]
        return self(Question.about("similarity", self.method, line, term.neighbor)) or term.similarity

    @cached_property
    def test(self) -> Ratings:
        return self.table.ratings.where(self.table.ratings.test)

    def scored(self, question: Question) -> Ratings:
        return self.table.ratings.training if question.cells else self.plain.test

    def errors(self, question: Question, scored: Ratings | None = None) -> Vector:
        """Return the errors that an RMSE is taken over: by default, those of the cells that it asks about."""
        scored, predictor = self.scored(question) if scored is None else scored, question.predictor
        assert predictor
        if self._changes.keys() <= {"rmse"}:
            errors: Vector = scored.values - self._predicted(predictor, scored)
            return errors
        if len(scored) > MOST_CELLS:
            return np.array([math.nan])
        return np.array([self(Question("error", *cell, predictor=predictor)) for cell in cells_of(scored)])


def prediction(predictor: Predictor, cell: Cell) -> Question:
    """Return the question whose answer is a predictor's prediction for a cell."""
    return Question("mean") if predictor == "mean" else Question(predictor, *cell)


def cells_of(ratings: Ratings) -> list[Cell]:
    return list(zip(ratings.users.tolist(), ratings.movies.tolist(), strict=True))
