"""The lesson: an opening, each predictor's own steps, a comparison and a recommendation."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from webapp.model.fit import Predictor, predictors
from webapp.model.scores import TINY, loses
from webapp.page.excerpt import SLIDE, excerpt
from webapp.page.grid import Face, Grid, grid
from webapp.page.predictors import UNITS
from webapp.page.scene import Scene
from webapp.page.scoreboard import Scoreboard, scoreboard, verdict
from webapp.page.slide import Slide, Step
from webapp.practice.question import Question
from webapp.store.document import Axis

DIGITS, RECOMMENDED = 4, 4


class CompareSlide(Slide):
    @cached_property
    def scoreboard(self) -> Scoreboard:
        return scoreboard(self.scene)

    @cached_property
    def scores(self) -> dict[Predictor, float]:
        """The scores, without that of a predictor which diverged."""
        return {name: score for name, each in self.evaluation.rmse.items() if (score := each[self.set]) is not None}

    @property
    def winners(self) -> list[Predictor]:
        """The predictors with the lowest score."""
        return [name for name, score in self.scores.items() if verdict(score, min(self.scores.values())) == 0]

    @property
    def nouns(self) -> list[str]:
        return [UNITS[name].noun for name in self.winners]

    @property
    def upset(self) -> tuple[Predictor, Predictor] | None:
        """The last predictor that scores worse than a simpler one, and the best of those."""
        names = list(self.scores)
        for place in range(len(names) - 1, 0, -1):
            simpler = min(names[:place], key=lambda name: round(self.scores[name], 9))
            if loses(self.scores[names[place]], self.scores[simpler]):
                return names[place], simpler
        return None

    @property
    def setbacks(self) -> int:
        """In how many scored cells the last predictor is further off than the baseline."""
        errors = self.evaluation.errors
        return int((abs(errors([*self.scores][-1])) - abs(errors("baseline")) >= TINY)[self.scored].sum())


class RecommendSlide(CompareSlide):
    @cached_property
    def predictor(self) -> Predictor:
        """The one that scored best, leaving out the mean, which puts no movie above another."""
        return min(reversed(list(self.scores)[1:]), key=lambda name: round(self.scores[name], 9))

    @cached_property
    def user(self) -> int:
        """The chosen cell's user, or else the first who has a choice of blanks."""
        scene, ratings = self.scene, self.evaluation.ratings
        blanks = ratings.shape[1] - np.bincount(ratings.users, minlength=ratings.shape[0])
        for user, movie in scene.hidden:
            if cell := scene.document.position(user, movie):
                blanks[cell[0]] -= 1
        if blanks[self.cell[0]] >= (1 if scene.cell else 2):
            return self.cell[0]
        return int(scene.rows.lines[np.minimum(blanks, 2)[scene.rows.lines].argmax()])

    @cached_property
    def blanks(self) -> list[tuple[int, float]]:
        """The user's unrated movies that are not being guessed, best first, with their unclipped predictions."""
        scene = self.scene
        movies, raw = self.evaluation.recommend(self.predictor, self.user)
        guessed = [movie for user, movie in scene.hidden if user == scene.identity("user", self.user)]
        offered = ~np.isin(scene.document.movies.ids[movies], guessed)
        return list(zip(movies[offered].tolist(), raw[offered].tolist(), strict=True))

    @cached_property
    def best(self) -> list[tuple[int, float, float]]:
        """The best movies, each with its prediction and what that was before clipping, by which they are ranked."""
        return [(movie, self.fit.clip(np.array([raw])).item(), raw) for movie, raw in self.blanks[:RECOMMENDED]]

    @property
    def tied(self) -> list[int]:
        return [movie for movie, _, raw in self.best[1:] if self.best[0][2] - raw < TINY]

    def wanted(self, axis: Axis) -> list[int]:
        return [self.user] if axis == "user" else [movie for movie, *_ in self.best]

    def face(self, shown: int) -> Face:
        lit = {(self.user, movie): self.scene.numbers(value) if shown else "" for movie, value, _ in self.best}
        return Face(lit=lit, named=(("user", self.user),), chosen=next(iter(lit), None) if shown else None)


STEPS = [
    Step("ratings", "Ratings", "lesson/ratings.html", None, covers=0),
    Step("test", "Test set", "lesson/test.html", None, covers=0),
    *(step for unit in UNITS.values() for step in unit.lesson),
    Step("compare", "Compare", "lesson/compare.html", CompareSlide, covers=2),
    Step("recommend", "Compare", "lesson/recommend.html", RecommendSlide),
]
OWNERS = {step.key: unit for unit in UNITS.values() for step in unit.lesson}


class Lesson:
    """The step that a view names. Without a fit it keeps the place, but has only the ratings to show."""

    def __init__(self, scene: Scene) -> None:
        view = replace(scene.view, decimals=max(1, min(scene.view.decimals, DIGITS - scene.whole_digits)))
        self.scene = scene = replace(scene, view=view)
        units = {step.key: OWNERS.get(step.key, UNITS["mean"]) for step in STEPS}
        evaluation, fit = scene.evaluation, scene.fit
        problems = {name: evaluation.problem(name) if evaluation else "" for name in predictors(scene.method)}
        # A predictor with a problem keeps one step, to say so.
        kept = [step for name in problems for step in UNITS[name].lesson[: 1 if problems[name] else None]]
        self.steps = [step for step in STEPS if (step in kept or step.key not in OWNERS) and step.applies(scene)]
        keys = [step.key for step in STEPS]
        wanted = keys.index(scene.view.step) if scene.view.step in keys else 0
        owner = units[keys[wanted]]
        wanted = keys.index(owner.lesson[0].key) if problems.get(owner.name) else wanted
        self.step = step = next(step for step in STEPS[wanted:] if step in self.steps)
        self.shown = step.covers if scene.view.covers == "off" else min(scene.view.shown, step.covers)
        self.revealed = self.shown == step.covers
        slide, unit = step.slide or Slide, units[step.key]
        self.problem = problems[unit.name]
        self.worked = slide(scene, evaluation, fit, step, unit) if evaluation and fit and not self.problem else None

    @property
    def source(self) -> str:
        return self.step.template if self.worked or not self.step.slide else "lesson/unfitted.html"

    @property
    def question(self) -> Question | None:
        """What this step's cover asks, whether or not it has been lifted. None if it cannot be marked."""
        return self.worked.question if self.worked else None

    @property
    def chapters(self) -> list[Step]:
        """The first step of each chapter."""
        return list({step.chapter: step for step in reversed(self.steps)}.values())[::-1]

    @cached_property
    def grid(self) -> Grid:
        scene, worked = self.scene, self.worked
        face = worked.face(self.shown) if worked else Face()
        wanted: dict[Axis, list[int]] = {"user": list(scene.cell or ())[:1], "movie": list(scene.cell or ())[1:]}
        rows, columns = worked.sight if worked else excerpt(scene, wanted, SLIDE // 2)
        return grid(scene, rows, columns, replace(face, test_marks=self.step.key != "ratings"))
