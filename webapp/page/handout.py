"""A table's whole working, for paper."""

from dataclasses import dataclass

import numpy as np

from webapp.model.bias_working import BiasWorking, bias_working
from webapp.model.errors import InputError
from webapp.page.grid import Face, Grid, grid
from webapp.page.heatmap import Heatmap, heatmap
from webapp.page.prediction import Prediction
from webapp.page.predictors import prediction
from webapp.page.predictors.mean import Mean, worked_mean
from webapp.page.scene import Scene
from webapp.page.scoring import WorkedRmse, scored_set, worked_rmse
from webapp.page.telling_cell import telling_cell

ROWS, COLUMNS, LISTED = 15, 8, 12


@dataclass(frozen=True)
class Handout:
    ratings: Grid
    mean: Mean
    biases: list[list[BiasWorking]]
    errors: Grid
    heatmap: Heatmap
    baselines: list[Prediction]
    neighborhoods: list[Prediction]
    scores: list[WorkedRmse]


def handout(scene: Scene) -> Handout:
    evaluation, fit = scene.evaluation, scene.fit
    if evaluation is None or fit is None:
        raise InputError("A handout needs at least one training rating.")
    cell = telling_cell(scene, evaluation, fit)
    rows, columns = scene.rows.excerpt(ROWS, cell[:1]), scene.columns.excerpt(COLUMNS, cell[1:])
    which = scored_set(evaluation)
    worked = (worked_rmse(evaluation, each, which, scene.numbers, LISTED) for each in evaluation.predictors)
    scores = [score for score in worked if score]
    tested = np.argwhere(evaluation.ratings.at(rows, columns[:, None])[1])[:LISTED]
    cells = [(int(rows[r]), int(columns[c])) for c, r in tested] or [cell]
    biases = (
        [bias_working(fit, "user", row) for row in rows.tolist()],
        [bias_working(fit, "movie", column) for column in columns.tolist()],
    )
    return Handout(
        grid(scene, rows, columns, Face()),
        worked_mean(fit),
        [each for each in biases if each[0].used],
        grid(scene, rows, columns, Face("start", "train", predictions=False)),
        heatmap(scene, fit, cell, COLUMNS - 2 * bool(fit.method.shrinkage)),
        [prediction(evaluation, fit, each, "baseline", most_terms=4) for each in cells],
        [prediction(evaluation, fit, each, "neighborhood", most_terms=4) for each in cells],
        scores,
    )
