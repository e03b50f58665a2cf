"""What the plots draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from webapp.model.evaluation import Evaluation, Scores
from webapp.model.fit import Predictor
from webapp.model.scores import loses
from webapp.page.axis import NumberLine
from webapp.page.scoring import Set, in_set, scored_set

BINS = 21


class Bar(NamedTuple):
    low: float
    high: float
    cells: int


@dataclass(frozen=True)
class ErrorSpread:
    set: Set
    bars: list[Bar]
    x: NumberLine
    y: NumberLine
    typical: float  # half of the errors are no larger in size


class Box(NamedTuple):
    rating: float
    cells: int
    quantiles: list[float]  # of the predictions: 5%, 25%, 50%, 75%, 95%


@dataclass(frozen=True)
class PredictedAgainstRated:
    set: Set
    boxes: list[Box]
    line: NumberLine


class Series(NamedTuple):
    predictor: Predictor
    set: Set
    values: list[float]


@dataclass(frozen=True)
class Curves:
    xs: list[float]
    series: list[Series]
    x: NumberLine
    y: NumberLine


@dataclass(frozen=True)
class Splits:
    series: list[Series]
    averages: list[float]
    x: NumberLine
    wins: int  # splits on which the neighborhood beats the baseline
    losses: int


def error_spread(evaluation: Evaluation, predictor: Predictor) -> ErrorSpread:
    which = scored_set(evaluation)
    errors = evaluation.errors(predictor)[in_set(evaluation, which)]
    reach = max(float(np.abs(errors).max()), 0.1)
    counts, edges = np.histogram(errors, BINS, (-reach, reach))
    bars = [Bar(*bar) for bar in zip(edges.tolist(), edges[1:].tolist(), counts.tolist(), strict=False)]
    y = NumberLine(0, max(int(counts.max()), 4) * 1.1)
    return ErrorSpread(which, bars, NumberLine.around([-reach, reach]), y, float(np.median(np.abs(errors))))


def predicted_against_rated(evaluation: Evaluation, predictor: Predictor) -> PredictedAgainstRated:
    which, scale = scored_set(evaluation), evaluation.scale
    kept = in_set(evaluation, which)
    ratings, predictions = evaluation.ratings.values[kept], evaluation.predictions[predictor][kept]
    marks = np.unique(ratings)
    if len(marks) > 11:
        marks = np.linspace(scale.low, scale.high, 11)
    groups = np.searchsorted((marks[1:] + marks[:-1]) / 2, ratings)
    boxes = [
        Box(mark, len(group), np.quantile(group, [0.05, 0.25, 0.5, 0.75, 0.95]).tolist())
        for number, mark in enumerate(marks.tolist())
        if len(group := predictions[groups == number])
    ]
    reached = [value for box in boxes for value in box.quantiles]
    return PredictedAgainstRated(which, boxes, NumberLine.around([scale.low, scale.high, *reached]))


def curves(points: Sequence[tuple[float, Scores]], wanted: list[tuple[Predictor, Set]]) -> Curves:
    xs, series = [x for x, _ in points], _series([scores for _, scores in points], wanted)
    y = NumberLine.around(value for each in series for value in each.values)
    return Curves(xs, series, NumberLine.around(xs, 1), y)


def splits(runs: list[Scores]) -> Splits:
    series = _series(runs, [(predictor, "test") for predictor in runs[0]])
    rivals = [(run["neighborhood"]["test"], run["baseline"]["test"]) for run in runs]
    return Splits(
        series,
        [float(np.mean(each.values)) for each in series],
        NumberLine.around(value for each in series for value in each.values),
        wins=sum(loses(baseline, neighborhood) for neighborhood, baseline in rivals),
        losses=sum(loses(neighborhood, baseline) for neighborhood, baseline in rivals),
    )


def _series(runs: list[Scores], wanted: list[tuple[Predictor, Set]]) -> list[Series]:
    """Return the wanted series that have a score in every run."""
    series = [
        Series(predictor, which, [value for run in runs if (value := run[predictor][which]) is not None])
        for predictor, which in wanted
    ]
    return [each for each in series if len(each.values) == len(runs)]
