"""The scores against any one numeric option."""

from dataclasses import dataclass
from typing import NamedTuple

from webapp.model import experiments
from webapp.model.evaluation import Scores
from webapp.model.fit import UNITS, Predictor
from webapp.page.axis import NumberLine
from webapp.page.jobs import Progress, Refit
from webapp.page.scene import Scene
from webapp.page.scoring import Set


class Trace(NamedTuple):
    predictor: Predictor
    set: Set
    scores: dict[int, float]  # by rung, without those that diverged


@dataclass(frozen=True)
class Sweep:
    option: str
    values: list[float]  # drawn evenly spaced
    runs: list[Scores]  # those that are done

    def subject(self, chosen: Predictor) -> Predictor:
        """Return the chosen predictor if the option moves it, and otherwise the first that it moves."""
        moved = [name for name in self.runs[0] if self.option in UNITS[name].options]
        return chosen if chosen in moved else moved[0]

    def traces(self, subject: Predictor) -> list[Trace]:
        """Return a predictor's test and training scores, after the baseline's test score to measure them by."""
        wanted: list[tuple[Predictor, Set]] = [("baseline", "test"), (subject, "test"), (subject, "train")]
        traces = [Trace(name, which, self.scores(name, which)) for name, which in dict.fromkeys(wanted)]
        return [trace for trace in traces if trace.scores]

    def scores(self, predictor: Predictor, which: Set) -> dict[int, float]:
        return {rung: score for rung, run in enumerate(self.runs) if (score := run[predictor][which]) is not None}

    def best(self, subject: Predictor) -> int | None:
        """Return the first rung with the lowest test RMSE."""
        scores = self.scores(subject, "test")
        return min(scores, key=lambda rung: round(scores[rung], 9), default=None)

    @property
    def x(self) -> NumberLine:
        return NumberLine(-0.5, len(self.values) - 0.5)

    @staticmethod
    def y(traces: list[Trace]) -> NumberLine:
        return NumberLine.around((score for trace in traces for score in trace.scores.values()), 0.01)


def swept(scene: Scene) -> str:
    return scene.view.option if scene.view.option in experiments.sweepable(scene.table.method) else "k"


def _reads(scene: Scene) -> object:
    """Choosing one of the points changes none of them, so the same job serves."""
    table, option = scene.table, swept(scene)
    values = experiments.rungs(table.ratings, table.method, option)
    return option, [float(value) for value in values], table.method.with_options({option: values[0]})


def _work(scene: Scene) -> Progress:
    assert scene.evaluation is not None
    option, runs = swept(scene), list[Scores]()
    values = experiments.rungs(scene.table.ratings, scene.table.method, option)
    for _, scores in experiments.sweep(scene.evaluation, option):
        runs = [*runs, scores]
        yield len(runs) / len(values), Sweep(option, values, runs)


SWEEP = Refit("sweep", _work, _reads)
