"""The Learning tab, which shows the whole table as it was at any round."""

from dataclasses import dataclass, replace
from functools import cached_property

from webapp.model import compiled
from webapp.model.evaluation import Evaluation
from webapp.model.factor_working import LearningCurve, factors_of
from webapp.model.factors import Factors
from webapp.model.fit import Fit
from webapp.page.jobs import Job, Progress, Refit
from webapp.page.predictors.factors.curve import CURVE, Drawing, Reading, drawing, looking_ahead
from webapp.page.predictors.factors.movie_map import MovieMap, movie_map
from webapp.page.predictors.factors.working import WorkedStep, worked_step
from webapp.page.scene import Scene
from webapp.page.unit import Sources

# Learning again for up to so many steps is quick enough for a screen. More is a job.
AT_ONCE = compiled.STEPS_A_SECOND / 20
FRAMES, SLOW_FRAMES = 80, 10  # that Play shows


@dataclass(frozen=True)
class Learning:
    final: Scene  # after the method's own rounds

    @cached_property
    def _ends(self) -> tuple[int, int]:
        """The round at which the method ended, and the last one that can be shown."""
        assert self.final.fit is not None
        state = factors_of(self.final.fit).learned()
        return state.round, state.round if state.diverged else looking_ahead(self.final).rounds

    @property
    def last(self) -> int:
        return self._ends[1]

    @property
    def round(self) -> int:
        return self._ends[0] if self.final.view.round is None else min(self.final.view.round, self.last)

    def _quick(self, rounds: int) -> bool:
        return Factors.steps(self.final.table.ratings, replace(self.final.method, rounds=rounds)) <= AT_ONCE

    @property
    def stride(self) -> int:
        return max(self.last // (FRAMES if self._quick(self.last) else SLOW_FRAMES), 1)

    def learn_again(self) -> Evaluation:
        assert self.final.evaluation is not None
        return self.final.evaluation.under(replace(self.final.method, rounds=self.round))

    @cached_property
    def rewinding(self) -> Job | None:
        """The job that finds the table at this round, if that takes one."""
        return None if self.round == self._ends[0] or self._quick(self.round) else ROUND.job(self.final)

    @cached_property
    def waiting(self) -> bool:
        return bool(self.rewinding and not self.rewinding.finished)

    @cached_property
    def scene(self) -> Scene:
        if self.round == self._ends[0] or self.waiting:
            return self.final
        evaluation = self.rewinding.plot if self.rewinding else self.learn_again()
        assert self.final.result and isinstance(evaluation, Evaluation)
        return replace(self.final, result=replace(self.final.result, evaluation=evaluation, before=None))

    @property
    def curve(self) -> Job:
        return CURVE.job(self.final)

    def reading(self, curve: LearningCurve) -> Reading:
        return Reading(curve, self.round)

    def drawing(self, curve: LearningCurve) -> Drawing:
        curve = curve.until(self.last)
        return drawing(self.final, self.last, ("train", "training", curve.train), ("test", "test", curve.test))

    def _fit_for(self, part: str) -> Fit | None:
        fit = self.scene.fit
        return fit if fit and self.final.view.learning == part and not factors_of(fit).problem else None

    @cached_property
    def step(self) -> WorkedStep | None:
        return worked_step(self.scene, fit) if (fit := self._fit_for("step")) else None

    @cached_property
    def map(self) -> MovieMap | None:
        return movie_map(self.scene, fit) if (fit := self._fit_for("map")) else None

    @property
    def sources(self) -> Sources:
        if self.step:
            user, movie = self.step.cell
            return Sources(named=(("user", user), ("movie", movie)), marked=(self.step.cell,))
        return Sources(named=(("movie", self.map.opened),) if self.map and self.map.opened is not None else ())


def _rewind(scene: Scene) -> Progress:
    if scene.method.factors:
        yield 1, Learning(scene).learn_again()


ROUND = Refit("round", _rewind, lambda scene: (scene.table.method, scene.view.round))
