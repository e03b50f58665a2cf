"""Each predictor as the page shows it. Its words and markup are in the folder of its name in templates/predictors/."""

from webapp.model.evaluation import Evaluation
from webapp.model.fit import Fit, Predictor
from webapp.page.prediction import Prediction
from webapp.page.predictors import baseline, factors, mean, neighborhood
from webapp.page.scene import Cell

UNITS = {unit.name: unit for unit in (mean.UNIT, baseline.UNIT, neighborhood.UNIT, factors.UNIT)}


def prediction(evaluation: Evaluation, fit: Fit, cell: Cell, predictor: Predictor, most_terms: int) -> Prediction:
    return Prediction(predictor, UNITS[predictor].parts, evaluation, fit, cell, most_terms)
