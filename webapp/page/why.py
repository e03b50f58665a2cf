"""Why this number? Picks the explanation that a view asks for, and the cells that it lights."""

from dataclasses import dataclass, field

import numpy as np

from webapp.model.bias_working import BiasWorking, bias_working
from webapp.model.evaluation import Evaluation
from webapp.model.fit import Fit
from webapp.model.ratings import Index
from webapp.page.pair import worked_pair
from webapp.page.prediction import prediction
from webapp.page.scene import Cell, Scene
from webapp.page.scoring import largest
from webapp.store.document import Axis

LISTED = 10


@dataclass(frozen=True)
class Why:
    template: str
    subject: object = None
    lit: dict[Cell, float | None] = field(default_factory=dict)  # what each cell gave, or None if it had no rating
    named: tuple[tuple[Axis, int], ...] = ()

    def lines(self, axis: Axis) -> list[int]:
        return [line for named_axis, line in self.named if named_axis == axis]


@dataclass(frozen=True)
class Mean:
    value: float
    total: float
    count: int
    tally: list[tuple[float, int, float]]  # a rating, how often it was given, and their product; empty if too varied


@dataclass(frozen=True)
class BaselineError:
    cell: Cell
    rating: float
    start: float
    error: float


@dataclass(frozen=True)
class Recommendations:
    user: int
    best: list[tuple[int, float]]
    blank: int


def explain(scene: Scene, rows: Index, columns: Index) -> Why:
    """Explain the opened number, or else the selected prediction. Only the given window need be lit."""
    evaluation, fit = scene.evaluation, scene.fit
    if evaluation is None or fit is None:
        return Why("welcome")
    match scene.subject:
        case ("mean", _):
            return Why("mean", mean(fit), _shares_of_mean(fit, rows, columns))
        case ("user" | "movie" as kind, [line]):
            bias = bias_working(fit, "user" if kind == "user" else "movie", line)
            return Why("bias", bias, _shares_of_biases(bias), ((bias.axis, line),))
        case ("error", [row, column]) if error := baseline_error(fit, (row, column)):
            baseline = prediction(evaluation, fit, error.cell, "baseline", most_terms=1)
            return Why("error", (error, baseline), {error.cell: error.error})
        case ("pair", [first, second]):
            pair = worked_pair(fit, first, second, scene.numbers, LISTED)
            named = (scene.compared, first), (scene.compared, second)
            return Why("pair", pair, {**pair.entries(scene.compared == "movie")}, named)
        case ("recommend", [row]):
            return Why("recommend", _recommendations(scene, evaluation, fit, row), named=(("user", row),))
    if scene.cell is None:
        return Why("welcome")
    if (scene.view.user, scene.view.movie) in scene.hidden:
        return Why("hidden")
    worked = prediction(evaluation, fit, scene.cell, scene.view.predictor, most_terms=5)
    if worked.predictor == "mean":
        return Why("prediction", worked, _shares_of_mean(fit, rows, columns))
    if worked.predictor == "baseline":
        return Why("prediction", worked, _shares_of_biases(worked.user, worked.movie))
    terms = worked.working.terms
    lit = {(term.user, term.movie): None if term.rating is None else term.contribution for term in terms}
    return Why("prediction", worked, lit, tuple((scene.compared, term.neighbor) for term in terms))


def mean(fit: Fit) -> Mean:
    values = fit.training.values
    distinct, counts = np.unique(values, return_counts=True)
    tally = [
        (value, count, value * count) for value, count in zip(distinct[:12].tolist(), counts.tolist(), strict=False)
    ]
    return Mean(fit.mean, float(values.sum()), len(values), tally if len(distinct) <= 11 else [])


def baseline_error(fit: Fit, cell: Cell) -> BaselineError | None:
    """Return the baseline's error in a cell, if it has a training rating."""
    rating = float(fit.training.at(*cell)[0])
    start = fit.start(np.array([cell[0]]), np.array([cell[1]])).item()
    return None if np.isnan(rating) else BaselineError(cell, rating, start, rating - start)


def _recommendations(scene: Scene, evaluation: Evaluation, fit: Fit, row: int) -> Recommendations:
    movies = np.arange(evaluation.ratings.shape[1])
    blank = movies[evaluation.ratings.find(row, movies) < 0]
    values = fit.predict(scene.view.predictor, np.full(len(blank), row), blank)
    return Recommendations(row, [(int(blank[n]), values[n]) for n in largest(values, LISTED)], len(blank))


def _shares_of_mean(fit: Fit, rows: Index, columns: Index) -> dict[Cell, float | None]:
    shares = fit.training.at(rows[:, None], columns)[0] / len(fit.training)
    return {(int(rows[r]), int(columns[c])): shares[r, c] for r, c in np.argwhere(~np.isnan(shares))}


def _shares_of_biases(*biases: BiasWorking) -> dict[Cell, float | None]:
    lit: dict[Cell, float | None] = {}
    for bias in biases:
        if bias.used:
            for cell, share in zip(bias.cells, bias.shares.tolist(), strict=True):
                lit[cell] = (lit.get(cell) or 0) + share
    return lit
