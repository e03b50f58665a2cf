"""The factors' numbers, as the grid and an explanation show them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from webapp.model.factor_working import Step, factor_working, factors_of, one_step
from webapp.model.fit import Fit
from webapp.model.method import Method
from webapp.model.ratings import Index
from webapp.page.equations import Equation, difference, update
from webapp.page.grid import Margin
from webapp.page.numbers import Numbers
from webapp.page.prediction import Part, Prediction
from webapp.page.predictors.baseline import baseline_parts
from webapp.page.scene import Cell, Scene
from webapp.page.unit import Sources

FEW = 3  # so many factors fit in the margins
CORNER = 7  # the rows and columns up to this are in sight at first


class Product(NamedTuple):
    number: int
    taste: float
    trait: float


def parts(p: Prediction) -> Iterator[Part]:
    """Yield the baseline and each taste × trait, or the largest of many."""
    working = factor_working(p.fit, *p.cell)
    products = working.products
    if p.fit.method.factor_target == "errors" or not len(products):
        yield from baseline_parts(p, working.base)
        yield Part("baseline", 0)
    order, listed = np.arange(len(products)), len(products)
    if listed > FEW:
        order, listed = np.argsort(-abs(products), kind="stable"), FEW - 1
    for factor in order[:listed].tolist():
        yield Part("product", products[factor], Product(factor + 1, working.tastes[factor], working.traits[factor]))
    if len(rest := order[listed:]):
        yield Part("rest", products[rest].sum(), len(rest))
    yield Part("clip", working.prediction - working.raw)


def sources(scene: Scene, p: Prediction, rows: Index, columns: Index) -> Sources:
    """Every training rating has had a part in every taste and trait, so no cell is singled out."""
    return Sources(named=(("user", p.cell[0]), ("movie", p.cell[1])))


def margins(fit: Fit) -> tuple[Margin, ...]:
    factors, count = factors_of(fit), fit.method.factors
    if count > FEW or factors.problem:
        return ()
    tastes = np.where(factors.known_users, factors.learned().tastes.T, np.nan)
    traits = np.where(factors.known_movies, factors.learned().traits.T, np.nan)
    return (
        *(Margin("user", f"taste {n + 1}", tastes[n]) for n in range(count)),
        *(Margin("movie", f"trait {n + 1}", traits[n]) for n in range(count)),
    )


class Update(NamedTuple):
    number: int
    taste: Equation
    trait: Equation


@dataclass(frozen=True)
class WorkedStep:
    cell: Cell
    step: Step
    numbers: Numbers  # with one more decimal, since a step is small
    method: Method

    @property
    def overflows(self) -> bool:
        return not np.isfinite([self.step.next_miss, *self.step.tastes, *self.step.traits]).all()

    @property
    def miss(self) -> Equation:
        f = self.numbers
        return difference(f.signed(self.step.miss), f.exact(self.step.rating), f(self.step.before.raw))

    @property
    def updates(self) -> list[Update]:
        """The first two factors' updates. The others go the same way."""
        f, step, before = self.numbers, self.step, self.step.before
        size, penalty = (
            np.format_float_positional(x, trim="-") for x in (self.method.step, self.method.factor_penalty)
        )

        def moved(new: float, own: float, other: float) -> Equation:
            return update(f.signed(new), f(own), size, f(step.miss), f(other), penalty)

        return [
            Update(n + 1, moved(step.tastes[n], taste, trait), moved(step.traits[n], trait, taste))
            for n, (taste, trait) in enumerate(zip(before.tastes[:2], before.traits, strict=False))
        ]


def worked_step(scene: Scene, fit: Fit) -> WorkedStep:
    """Work the selected training rating, or else the one in the first corner that the baseline misses most."""
    training, cell = fit.training, scene.cell
    if cell is None or training.find(*cell) < 0:
        rows, columns = scene.rows.places[training.users], scene.columns.places[training.movies]
        distance = np.maximum(np.maximum(rows, columns), CORNER)
        near = np.flatnonzero(distance == distance.min())
        users, movies = training.users[near], training.movies[near]
        worst = abs(training.values[near] - fit.start(users, movies)).round(9).argmax()
        cell = int(users[worst]), int(movies[worst])
    return WorkedStep(cell, one_step(fit, *cell), Numbers(scene.numbers.decimals + 1), fit.method)
