"""One prediction as a run of steps that add up to it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from webapp.model.bias_working import BiasWorking, bias_working
from webapp.model.evaluation import Evaluation
from webapp.model.fit import Fit, Predictor
from webapp.model.scores import TINY
from webapp.model.working import Term, Working
from webapp.page.axis import NumberLine
from webapp.page.equations import Equation, total
from webapp.page.numbers import Numbers
from webapp.page.scene import Cell

Kind = Literal["mean", "user", "movie", "clip", "baseline", "term", "rest", "prediction"]


@dataclass(frozen=True, eq=False)
class Step:
    kind: Kind
    start: float
    end: float
    term: Term | None = None
    count: int = 0  # how many neighbors "rest" stands for

    @property
    def moves(self) -> bool:
        """Whether it adds something. The others mark a value that has been reached."""
        return self.kind not in ("mean", "baseline", "prediction")

    @property
    def value(self) -> float:
        return self.end - self.start if self.moves else self.end


@dataclass(frozen=True)
class Prediction:
    predictor: Predictor
    working: Working
    value: float
    steps: list[Step]
    line: NumberLine
    rating: float | None
    test: bool
    user: BiasWorking
    movie: BiasWorking
    used: list[Term]  # the chosen neighbors that have a rating
    averages_ratings: bool  # the result is built from ratings, and not on the baseline

    @property
    def error(self) -> float | None:
        return None if self.rating is None else self.rating - self.value

    @property
    def baseline_error(self) -> float | None:
        return None if self.rating is None else self.rating - self.working.baseline

    @property
    def baseline_outside(self) -> bool:
        return abs(self.working.baseline - self.working.raw_baseline) >= TINY

    @property
    def result_clipped(self) -> bool:
        return abs(self.working.neighborhood - self.working.raw_neighborhood) >= TINY

    @property
    def last_clip(self) -> Step | None:
        """The step that clips the result, which gives the result away."""
        return next((step for step in self.steps[-2:-1] if step.kind == "clip"), None)

    def unclipped_sum(self, f: Numbers) -> Equation:
        """Write out the sum that leads to the prediction, before any last clipping."""
        clip = self.last_clip
        return self._sum(clip or self.steps[-1], clip.start if clip else self.value, f)

    def sum_for(self, reached: Step, f: Numbers) -> Equation:
        """Write out the sum that leads to the baseline or the prediction, from the last value reached."""
        return self._sum(reached, reached.value, f)

    def _sum(self, until: Step, value: float, f: Numbers) -> Equation:
        before = self.steps[: self.steps.index(until)]
        first = max((place for place, step in enumerate(before) if not step.moves), default=0)
        return total(f(value), *(f(step.value) for step in before[first:]))


def prediction(evaluation: Evaluation, fit: Fit, cell: Cell, predictor: Predictor, most_terms: int) -> Prediction:
    working = fit.working(*cell)
    used = [term for term in working.terms if term.rating is not None]
    averages_ratings = predictor == "neighborhood" and fit.method.combine == "ratings" and bool(used)
    value = {"mean": working.mean, "baseline": working.baseline, "neighborhood": working.neighborhood}[predictor]
    steps: list[Step] = []

    def add(kind: Kind, amount: float, term: Term | None = None, count: int = 0) -> None:
        start = steps[-1].end if steps else 0
        if kind != "clip" or abs(amount) >= TINY:
            steps.append(Step(kind, start, start + amount, term, count))

    user, movie = bias_working(fit, "user", cell[0]), bias_working(fit, "movie", cell[1])
    if not averages_ratings:
        add("mean", working.mean)
        if predictor != "mean" and user.used:
            add("user", working.user_bias)
        if predictor != "mean" and movie.used:
            add("movie", working.movie_bias)
        if predictor == "baseline":
            add("clip", working.baseline - working.raw_baseline)
        if predictor == "neighborhood":
            add("clip", working.start - working.raw_baseline)
            add("baseline", 0)
    if predictor == "neighborhood":
        listed = used if len(used) <= most_terms else used[: most_terms - 1]
        for term in listed:
            add("term", term.contribution, term)
        if rest := used[len(listed) :]:
            add("rest", sum(term.contribution for term in rest), count=len(rest))
        add("clip", working.neighborhood - working.raw_neighborhood)
    steps.append(Step("prediction", value, value))

    stored, test = evaluation.ratings.at(*cell)
    rating = None if np.isnan(stored) else float(stored)
    marks = [step.end for step in steps] + [step.start for step in steps if step.moves]
    line = NumberLine.around(marks if rating is None else [*marks, rating], (fit.scale.high - fit.scale.low) / 4)
    return Prediction(predictor, working, value, steps, line, rating, bool(test), user, movie, used, averages_ratings)
