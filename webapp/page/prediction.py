"""One prediction as a run of steps that add up to it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from webapp.model.bias_working import BiasWorking, bias_working
from webapp.model.evaluation import Evaluation
from webapp.model.fit import Fit, Predictor
from webapp.model.scores import TINY
from webapp.model.working import Term, Working
from webapp.page.axis import NumberLine
from webapp.page.equations import Equation, total, weighted
from webapp.page.numbers import Numbers
from webapp.page.scene import Cell

# The kinds of step that mark a value that has been reached. The others add something.
REACHED = ("mean", "baseline", "prediction")


class Part(NamedTuple):
    """An amount that a predictor adds. A kind of its own is labeled, from `about`, in its words.html."""

    kind: str  # mean, user, movie, clip and baseline are common to all
    amount: float
    about: object = None


@dataclass(frozen=True, eq=False)
class Step:
    kind: str
    start: float
    end: float
    about: object = None

    @property
    def moves(self) -> bool:
        return self.kind not in REACHED

    @property
    def value(self) -> float:
        return self.end - self.start if self.moves else self.end


@dataclass(frozen=True, eq=False)
class Prediction:
    """Each piece is worked out only if it is asked for."""

    predictor: Predictor
    parts: Callable[["Prediction"], Iterable[Part]]
    evaluation: Evaluation
    fit: Fit
    cell: Cell
    most_terms: int

    @cached_property
    def value(self) -> float:
        return float(self.fit.predict(self.predictor, np.array(self.cell[:1]), np.array(self.cell[1:]))[0])

    @cached_property
    def steps(self) -> list[Step]:
        steps: list[Step] = []
        for kind, amount, about in self.parts(self):
            start = steps[-1].end if steps else 0
            if kind != "clip" or abs(amount) >= TINY:
                steps.append(Step(kind, start, start + amount, about))
        return [*steps, Step("prediction", self.value, self.value)]

    @cached_property
    def line(self) -> NumberLine:
        marks = [step.end for step in self.steps] + [step.start for step in self.steps if step.moves]
        least = (self.fit.scale.high - self.fit.scale.low) / 4
        return NumberLine.around(marks if self.rating is None else [*marks, self.rating], least)

    @cached_property
    def rating(self) -> float | None:
        stored = self.evaluation.ratings.at(*self.cell)[0]
        return None if np.isnan(stored) else float(stored)

    @property
    def test(self) -> bool:
        return bool(self.evaluation.ratings.at(*self.cell)[1])

    @property
    def error(self) -> float | None:
        return None if self.rating is None else self.rating - self.value

    @cached_property
    def user(self) -> BiasWorking:
        return bias_working(self.fit, "user", self.cell[0])

    @cached_property
    def movie(self) -> BiasWorking:
        return bias_working(self.fit, "movie", self.cell[1])

    @cached_property
    def working(self) -> Working:
        return self.fit.working(*self.cell)

    @cached_property
    def used(self) -> list[Term]:
        """The chosen neighbors that have a rating."""
        return [term for term in self.working.terms if term.rating is not None]

    @property
    def listed(self) -> list[Term]:
        """The neighbors that are written out one by one, which leaves room for the others together."""
        return self.used if len(self.used) <= self.most_terms else self.used[: self.most_terms - 1]

    def lent(self, term: Term) -> float:
        return (term.rating if self.averages_ratings else term.error) or 0

    def others(self, f: Numbers) -> tuple[str, ...]:
        """Write what the neighbors that are not listed add above the formula's line, and below it."""
        rest = self.used[len(self.listed) :]
        sums = sum(term.similarity * self.lent(term) for term in rest), sum(abs(term.similarity) for term in rest)
        return tuple(map(f.similarities(self.fit.method), sums)) if rest else ()

    @property
    def averages_ratings(self) -> bool:
        """Whether the result is built from ratings, and not on the baseline."""
        return self.steps[0].kind != "mean"

    @property
    def baseline_error(self) -> float | None:
        return None if self.rating is None else self.rating - self.working.baseline

    @property
    def baseline_outside(self) -> bool:
        return abs(self.working.baseline - self.working.raw_baseline) >= TINY

    @property
    def last_clip(self) -> Step | None:
        """The step that clips the result, which gives the result away."""
        return next((step for step in self.steps[-2:-1] if step.kind == "clip"), None)

    def formula(self, f: Numbers) -> Equation | None:
        """Write out the neighborhood's formula with its numbers in, before clipping, if it has a neighbor to use."""
        method, working = self.fit.method, self.working
        if not self.used:
            return None
        values = [(f.exact if self.averages_ratings else f)(self.lent(term)) for term in self.listed]
        start = "" if self.averages_ratings else f(working.start)
        damping = f.exact(method.damping) if start and method.damping else ""
        # A tiny similarity needs more decimals, or the formula would not give its result.
        for more in (0, 2, 4, 8):
            finer = Numbers(f.decimals + more)
            write = finer.similarities(method)
            terms = [(write(term.similarity), value) for term, value in zip(self.listed, values, strict=True)]
            formula = weighted(f(working.raw_neighborhood), terms, start, damping, self.others(finer))
            if abs(formula.computed - working.raw_neighborhood) < 2 * 10**-f.decimals:
                break
        return formula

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
