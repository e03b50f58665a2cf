"""Why this number? Picks the explanation that a view asks for, and the cells that it lights."""

from dataclasses import dataclass, field, replace

from webapp.model.bias_working import bias_working
from webapp.model.evaluation import Evaluation
from webapp.model.fit import Fit
from webapp.model.ratings import Index, Ratings
from webapp.page.pair import ratings_of, worked_pair
from webapp.page.predictors import UNITS, prediction
from webapp.page.predictors.baseline import baseline_error, shares_of_biases
from webapp.page.predictors.mean import shares_of_mean, worked_mean
from webapp.page.scene import Scene
from webapp.page.unit import Sources
from webapp.store.document import Axis

RECOMMENDED = 10


@dataclass(frozen=True)
class Why:
    template: str
    subject: object = None
    sources: Sources = field(default_factory=Sources)


@dataclass(frozen=True)
class Average:
    axis: Axis
    line: int
    ratings: Ratings
    shared_with: int | None

    @property
    def total(self) -> float:
        return float(self.ratings.values.sum())

    @property
    def value(self) -> float:
        return self.total / len(self.ratings)


@dataclass(frozen=True)
class Recommendations:
    user: int
    best: list[tuple[int, float, float]]  # the column, the prediction, and what that was before clipping
    blank: int


def explain(scene: Scene, rows: Index, columns: Index) -> Why:
    """Explain the opened number, or else the selected prediction. Only the given window need be lit."""
    evaluation, fit = scene.evaluation, scene.fit
    if evaluation is None or fit is None:
        return Why("welcome")
    problem = evaluation.problem(scene.view.predictor)
    match scene.subject:
        case ("mean", _):
            return Why("mean", worked_mean(fit), shares_of_mean(fit, rows, columns))
        case ("user" | "movie" as kind, [line]):
            bias = bias_working(fit, "user" if kind == "user" else "movie", line)
            return Why("bias", bias, replace(shares_of_biases(bias), named=((bias.axis, line),)))
        case (kind, [line, *other]) if kind.endswith("-average"):
            axis: Axis = scene.compared if other else "user" if kind == "user-average" else "movie"
            own = ratings_of(fit, axis, line, fit.pair(line, other[0]).shared if other else None)
            if len(own):
                cells = zip(own.users.tolist(), own.movies.tolist(), strict=True)
                sources = Sources(dict(zip(cells, (own.values / len(own)).tolist(), strict=True)), ((axis, line),))
                return Why("average", Average(axis, line, own, other[0] if other else None), sources)
        case ("error", [row, column]) if error := baseline_error(fit, (row, column)):
            baseline = prediction(evaluation, fit, error.cell, "baseline", most_terms=1)
            return Why("error", (error, baseline), Sources({error.cell: error.error}))
        case ("pair", [first, second]):
            pair = worked_pair(fit, first, second, scene.numbers, scene.most_rows)
            named = (scene.compared, first), (scene.compared, second)
            return Why("pair", pair, Sources({**pair.entries()}, named))
        case ("recommend", [row]) if not problem:
            return Why("recommend", _recommendations(scene, evaluation, fit, row), Sources(named=(("user", row),)))
    if problem:
        return Why("problem", problem)
    if scene.cell is None:
        return Why("welcome")
    if (scene.view.user, scene.view.movie) in scene.hidden:
        return Why("hidden")
    worked = prediction(evaluation, fit, scene.cell, scene.view.predictor, most_terms=5)
    return Why("prediction", worked, UNITS[worked.predictor].sources(scene, worked, rows, columns))


def _recommendations(scene: Scene, evaluation: Evaluation, fit: Fit, row: int) -> Recommendations:
    movies, values = evaluation.recommend(scene.view.predictor, row)
    best = zip(*(each[:RECOMMENDED].tolist() for each in (movies, fit.clip(values), values)), strict=True)
    return Recommendations(row, list(best), len(movies))
