"""The factors' numbers, as the grid and an explanation show them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from webapp.model.factor_working import factor_working, factors_of
from webapp.model.fit import Fit
from webapp.model.ratings import Index
from webapp.page.grid import Margin
from webapp.page.prediction import Part, Prediction
from webapp.page.predictors.baseline import baseline_parts
from webapp.page.scene import Scene
from webapp.page.unit import Sources

FEW = 3  # so many factors fit in the margins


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
