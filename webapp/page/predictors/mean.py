"""The mean on the page."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from webapp.model.fit import Fit
from webapp.model.ratings import Index
from webapp.page.grid import Face
from webapp.page.prediction import Part
from webapp.page.slide import RmseSlide, Slide, Step
from webapp.page.unit import Sources, Unit
from webapp.practice.question import Question


@dataclass(frozen=True)
class Mean:
    value: float
    total: float
    count: int
    tally: list[tuple[float, int, float]]  # a rating, how often it was given, and their product; empty if too varied


def worked_mean(fit: Fit) -> Mean:
    values = fit.training.values
    distinct, counts = np.unique(values, return_counts=True)
    tally = [
        (value, count, value * count) for value, count in zip(distinct[:12].tolist(), counts.tolist(), strict=False)
    ]
    return Mean(fit.mean, float(values.sum()), len(values), tally if len(distinct) <= 11 else [])


def shares_of_mean(fit: Fit, rows: Index, columns: Index) -> Sources:
    shares = fit.training.at(rows[:, None], columns)[0] / len(fit.training)
    lit = {(int(rows[r]), int(columns[c])): shares[r, c] for r, c in np.argwhere(~np.isnan(shares))}
    return Sources({**lit}, unlit=len(fit.training) - len(lit))


class MeanSlide(Slide):
    @cached_property
    def mean(self) -> Mean:
        return worked_mean(self.fit)

    @property
    def terms(self) -> list[float]:
        """The training ratings that are in sight, row by row."""
        ratings = self.fit.training.at(self.sight[0][:, None], self.sight[1])[0]
        return list(ratings[~np.isnan(ratings)])

    @property
    def question(self) -> Question:
        return Question("mean")

    def face(self, shown: int) -> Face:
        return self.predicted(everywhere=True) if shown else Face()


UNIT = Unit(
    "mean",
    "Mean",
    parts=lambda p: [Part("mean", p.fit.mean)],
    sources=lambda scene, p, rows, columns: shares_of_mean(p.fit, rows, columns),
    lesson=(
        Step("mean", "Mean", "predictors/mean/lesson/mean.html", MeanSlide),
        Step("error", "RMSE", "lesson/rmse.html", RmseSlide),
        Step("square", "RMSE", "lesson/rmse.html", RmseSlide),
        Step("average", "RMSE", "lesson/rmse.html", RmseSlide),
        Step("root", "RMSE", "lesson/rmse.html", RmseSlide),
    ),
)
