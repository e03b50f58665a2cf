"""The learning curve: the jobs that find it, what it says, and how it is drawn."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from webapp.model.experiments import BUDGET
from webapp.model.factor_working import LearningCurve, learning_curves
from webapp.model.factors import Factors
from webapp.model.method import Method
from webapp.model.scores import loses
from webapp.page.axis import NumberLine
from webapp.page.jobs import Progress, Refit
from webapp.page.scene import Scene

# The curve runs on past the method's last round, to show what more would bring. It runs less far on a large table.
FAR, NEAR = 400, 100


def looking_ahead(scene: Scene) -> Method:
    """Return the table's method, with as many rounds as the curve has."""
    ratings, method = scene.table.ratings, scene.table.method
    rounds = FAR if Factors.steps(ratings, replace(method, rounds=FAR)) <= BUDGET else NEAR
    return replace(method, rounds=max(rounds, method.rounds))


def penalties(scene: Scene) -> list[Method]:
    """Return that method with no penalty, and with its own or else the usual one."""
    method = looking_ahead(scene)
    return [replace(method, factor_penalty=each) for each in (0, method.factor_penalty or Method.factor_penalty)]


def _curves(scene: Scene, methods: list[Method]) -> Progress:
    assert scene.evaluation is not None
    done = list[LearningCurve]()
    for method in methods if methods[0].factors else ():
        for curve in learning_curves(scene.evaluation, method):
            yield (len(done) + len(curve.train) / (method.rounds + 1)) / len(methods), [*done, curve]
        done.append(curve)


CURVE = Refit("learning", lambda scene: _curves(scene, [looking_ahead(scene)]), looking_ahead)
PENALTIES = Refit("penalties", lambda scene: _curves(scene, penalties(scene)), penalties)


@dataclass(frozen=True)
class Reading:
    """What a curve says of one round."""

    curve: LearningCurve
    round: int

    @property
    def verdict(self) -> Literal["diverged", "unknown", "overfitting", "unsteady", "learning", "settled"]:
        whole, so_far = self.curve, self.curve.until(self.round)
        if so_far.diverged is not None:
            return "diverged"
        if self.round >= len(whole.train):
            return "unknown"
        if loses(so_far.train[-1], so_far.train[0]):
            return "unsteady"
        if so_far.overfits and so_far.best_round == whole.best_round:
            return "overfitting"
        scores = whole.test or whole.train
        # At the curve's end there is nothing ahead to go by, so go by its last rounds.
        start = self.round if self.round < len(scores) - 1 else max(self.round - 10, 0)
        return "learning" if loses(scores[start], min(scores[start:])) else "settled"


class Line(NamedTuple):
    kind: str
    label: str
    points: str
    end: tuple[float, float]
    above: bool  # its label, which keeps clear of the other line


@dataclass(frozen=True)
class Drawing:
    x: NumberLine
    y: NumberLine
    lines: list[Line]


def drawing(scene: Scene, last: int, *series: tuple[str, str, list[float]]) -> Drawing:
    """Draw scores by round, each with its kind and label. One that runs away is cut off at the top."""
    ceiling = 2 * max(scene.table.scale.high - scene.table.scale.low, *(each[0] for *_, each in series if each))
    cut = [(kind, label, [min(score, ceiling) for score in scores]) for kind, label, scores in series if scores]
    x, y = NumberLine(0, max(last, 1)), NumberLine.around(score for *_, scores in cut for score in scores)
    ends, lines = [y.share(scores[-1]) for *_, scores in cut], list[Line]()
    for kind, label, scores in cut:
        points = [(x.share(number), 100 - y.share(score)) for number, score in enumerate(scores)]
        written = " ".join(f"{across:g},{down:.1f}" for across, down in points)
        gap = max(ends) - ends[len(lines)]
        lines.append(Line(kind, label, written, points[-1], gap > 20 or ends.index(max(ends)) == len(lines)))
    return Drawing(x, y, lines)
