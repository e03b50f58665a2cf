"""The predictors' scores."""

from dataclasses import dataclass

from webapp.model.fit import Predictor, predictors
from webapp.model.scores import VISIBLE, gain, loses
from webapp.page.scene import Scene


@dataclass(frozen=True)
class Score:
    value: float | None
    gain: float | None  # against the mean: 0 for a tie
    moved: float  # by the last change
    bar: float  # from 0 to 100


@dataclass(frozen=True)
class Card:
    predictor: Predictor
    test: Score
    train: Score
    problem: str = ""


@dataclass(frozen=True)
class Scoreboard:
    cards: list[Card]
    neighborhood_loses: bool


def verdict(score: float | None, reference: float | None) -> float | None:
    """Return the gain over a reference, with 0 where the two would look the same."""
    if score is not None and reference is not None and not (loses(score, reference) or loses(reference, score)):
        return 0
    return gain(score, reference)


def scoreboard(scene: Scene) -> Scoreboard:
    if scene.result is None:
        nothing = Score(None, None, 0, 0)
        return Scoreboard([Card(predictor, nothing, nothing) for predictor in predictors(scene.table.method)], False)
    evaluation = scene.result.evaluation
    rmse = evaluation.rmse
    before = rmse | (scene.result.before or {})  # a predictor that was just switched on has not moved
    longest = max(value or VISIBLE for scores in rmse.values() for value in scores.values())

    def score(value: float | None, mean: float | None, earlier: float | None) -> Score:
        moved = 0 if value is None or earlier is None else value - earlier
        bar = round(100 * (value or 0) / longest, 1)
        return Score(value, verdict(value, mean), moved if abs(moved) >= VISIBLE else 0, bar)

    cards = [
        Card(
            predictor,
            score(rmse[predictor]["test"], rmse["mean"]["test"], before[predictor]["test"]),
            score(rmse[predictor]["train"], rmse["mean"]["train"], before[predictor]["train"]),
            evaluation.problem(predictor),
        )
        for predictor in rmse
    ]
    neighborhood, baseline = rmse["neighborhood"]["test"], rmse["baseline"]["test"]
    return Scoreboard(cards, loses(neighborhood, baseline))
