"""The Practice screen. It holds a number only if that was given, earned or asked for."""

import math
import zlib
from dataclasses import replace
from functools import cached_property, lru_cache

from markupsafe import Markup

from webapp.model.errors import InputError
from webapp.model.evaluation import Evaluation, evaluate
from webapp.model.method import PRESETS
from webapp.model.table import Table
from webapp.page.fragments import explanation_html
from webapp.page.grid import Face, Grid, Heading, grid
from webapp.page.numbers import Numbers
from webapp.page.practice_place import Place, fresh_preset
from webapp.page.render import render
from webapp.page.scene import Scene
from webapp.page.scoring import WorkedRmse, worked_rmse
from webapp.page.screen import Frame
from webapp.page.view import View
from webapp.practice import wording
from webapp.practice.attempt import Attempt, Step
from webapp.practice.calculation import Calculation, prediction
from webapp.practice.concerned import cells_concerned
from webapp.practice.exercises import exercise
from webapp.practice.marking import Key, key_of
from webapp.practice.progress import Progress
from webapp.practice.question import Question
from webapp.practice.skills import PRACTICED, SKILLS
from webapp.practice.topics import TOPICS, pick

MOST_USERS, MOST_MOVIES = 60, 20
# A class that practices on one table shares the work.
_calculation, _key_of = lru_cache(8)(Calculation), lru_cache(64)(key_of)


class Practice:
    """One question and its steps. Raises an InputError that says why, where the current table cannot be used."""

    def __init__(self, place: Place, current: Table | None, covered: bool = False) -> None:
        topic = TOPICS[place.topic]
        if place.on == "table":
            table = _usable(current, covered)
            self.work, self._exercise = _calculation(table), None
            candidates = topic.questions(self.work)
        else:
            self._exercise = exercise(place.seed, PRESETS[place.on])
            self.work, table = self._exercise.work, self._exercise.table
            own = [each for each in self._exercise.questions if each.skill == topic.skills[-1]]
            candidates = topic.questions(self.work) if topic.later else own
        if (goal := pick(self.work, candidates, place.seed - 1)) is None:
            raise InputError(f"This table has no {'test cell' if place.topic == 'rmse' else place.topic} to ask about.")
        self.scene = Scene.of(table)
        self.named = self.scene.spoken_table
        self.plan = topic.plan(self.work, goal)
        fingerprint = "" if self._exercise else _fingerprint(table)
        self.restarted = bool(place.tried) and place.table not in ("", fingerprint)
        if self.restarted:
            place = replace(place, tried="", at="")
        self.attempt = Attempt(self.work, self.plan, self._key, place.tried, place.at)
        self.place = replace(place, tried=self.attempt.tried, table=fingerprint)
        self.known = {*self.plan.given, *(step.question for step in self.attempt.steps if step.settled)}

    def _key(self, question: Question, without: frozenset[str]) -> Key:
        key = self._exercise.key(question).without(without) if self._exercise else _key_of(self.work, question, without)
        assert key
        return key

    @property
    def prompt(self) -> str:
        return wording.prompt(self.named, self.attempt.goal.question)

    @property
    def steps(self) -> list[Step]:
        """The steps up to the furthest that has been reached."""
        steps, current = self.attempt.steps, self.attempt.current
        return steps[: max(place for place, step in enumerate(steps) if step.state != "open" or step is current) + 1]

    def label(self, step: Step) -> str:
        return wording.label(self.named, step.question)

    def answer(self, step: Step) -> str:
        """The right answer once it is settled, and until then the student's own."""
        if step.settled:
            return self.number(step.question)
        return wording.answer_text(self.named, step.question, step.verdict.value, 4) if step.verdict else ""

    def choices(self, step: Step) -> list[tuple[int, str]]:
        return wording.choices(self.named, step.question)

    def feedback(self, step: Step) -> wording.Feedback:
        return (
            wording.feedback(self.named, step.question, step.verdict)
            if step.verdict
            else wording.Feedback(step.problem)
        )

    def number(self, question: Question) -> str:
        """Write a number if the student may see it, "?" if it is a step to come, and otherwise nothing."""
        if question not in self.known:
            return "?" if any(step.question == question for step in self.attempt.steps) else ""
        value = self.work(question)
        if question.skill == "similarity":
            return "undefined" if math.isnan(value) else self._similarity_numbers.signed(value)
        if SKILLS[question.skill].choice:
            return wording.answer_text(self.named, question, value)
        signed = question.skill in ("user-bias", "movie-bias", "error", "miss", "taste", "trait")
        return self.scene.numbers.signed(value) if signed else self.scene.numbers(value)

    @cached_property
    def _similarity_numbers(self) -> Numbers:
        """Use as many decimals as it takes to tell the given similarities apart."""
        sizes = [abs(self.work(each)) for each in self.plan.given if each.skill == "similarity"]
        distinct = len({Numbers(9)(size) for size in sizes})
        enough = (Numbers(decimals) for decimals in range(4 if self.work.method.shrinkage else 2, 10))
        return next(numbers for numbers in enough if len(set(map(numbers, sizes))) >= distinct)

    @property
    def given_mean(self) -> str:
        return self.number(Question("mean")) if Question("mean") in self.plan.given else ""

    @property
    def similarities(self) -> list[tuple[str, str]]:
        """The similarities that are given, each with the other's name."""
        names = wording.compared_names(self.named)
        return [(names[each.pair[1]], self.number(each)) for each in self.plan.given if each.skill == "similarity"]

    @cached_property
    def grid(self) -> Grid:
        scene, goal, predictor = self.scene, self.attempt.goal.question, self.attempt.goal.question.predictor
        focus = (self.attempt.current or self.attempt.goal).question
        skills = {each.skill for each in (*self.plan.given, *self.plan.steps)}
        lines = {"user": [focus.user], "movie": [focus.movie]}
        lines[scene.compared].append(focus.other)
        face = Face(
            biases=tuple(axis for axis in ("user", "movie") if f"{axis}-bias" in skills),
            lit=dict.fromkeys([] if self.place.at else cells_concerned(self.attempt), ""),
            named=tuple((axis, line) for axis in ("user", "movie") for line in lines[axis] if line is not None),
            chosen=next((each.cell for each in (focus, goal) if None not in (each.user, each.movie)), None),
        )
        # The scene has no fit, so the only numbers besides the ratings are those put in here.
        bare = grid(scene, scene.rows.lines, scene.columns.lines, face)
        cells = [
            [
                cell._replace(
                    prediction=self.number(prediction(predictor, (row, column))) * (cell.kind == "test")
                    if predictor
                    else "",
                    error=self.number(Question("error", row, column, predictor=predictor)),
                )
                for column, cell in enumerate(cells)
            ]
            for row, cells in enumerate(bare.cells)
        ]

        def with_bias(heading: Heading, question: Question) -> Heading:
            return heading._replace(margins=[self.number(question) for _ in heading.margins])

        return replace(
            bare,
            cells=cells,
            users=[with_bias(each, Question("user-bias", each.line)) for each in bare.users],
            movies=[with_bias(each, Question("movie-bias", movie=each.line)) for each in bare.movies],
        )

    @cached_property
    def _evaluation(self) -> Evaluation:
        table = self.work.table
        return evaluate(table.ratings, table.scale, table.method)

    def explanation(self, step: Step) -> Markup:
        """Return the explanation that Explore gives of a step's number, or nothing where it has none of its own."""
        question = step.question
        view = {
            "mean": View(why="mean"),
            "user-bias": View(why=f"user.{question.user}"),
            "movie-bias": View(why=f"movie.{question.movie}"),
            "baseline": View(predictor="baseline", user=question.user, movie=question.movie),
            "error": View(
                predictor=question.predictor or "baseline",
                user=question.user,
                movie=question.movie,
                why="" if question.predictor else f"error.{question.user}.{question.movie}",
            ),
            "similarity": View(
                why=f"pair.{question.movie if question.user is None else question.user}.{question.other}"
            ),
            "neighborhood": View(user=question.user, movie=question.movie),
        }.get(question.skill)
        return Markup(explanation_html(Scene.of(self.work.table, self._evaluation, view)) if view else "")

    def worked_rmse(self, step: Step) -> WorkedRmse | None:
        assert step.question.predictor
        return worked_rmse(self._evaluation, step.question.predictor, "test", self.scene.numbers, 12)


def practice_html(
    frame: Frame, place: Place, practice: Practice | str, progress: Progress, table: Table | None, own_id: str = ""
) -> str:
    """Render an exercise, or why there is none. With the id of a table of one's own, the other modes are offered."""
    return render(
        "practice/screen.html",
        frame=frame,
        place=place,
        p=None if isinstance(practice, str) else practice,
        problem=practice,
        progress=progress,
        table=table,
        own_id=own_id,
        preset=fresh_preset(table),
        topics=TOPICS,
        skills=PRACTICED | {name: SKILLS[name] for name in TOPICS[place.topic].skills},
    )


def _fingerprint(table: Table) -> str:
    ratings = table.ratings
    numbers = [each.tolist() for each in (ratings.users, ratings.movies, ratings.values, ratings.test)]
    return f"{zlib.crc32(repr((ratings.shape, numbers, table.scale, table.method)).encode()):08x}"


def _usable(table: Table | None, covered: bool) -> Table:
    if table is None:
        raise InputError("There is no shared table yet.")
    users, movies = table.ratings.shape
    if covered:
        raise InputError("The class is working on this table's numbers, so it is closed until they are revealed.")
    if users > MOST_USERS or movies > MOST_MOVIES:
        raise InputError(
            f"This table is too large to work by hand. The limit is {MOST_USERS} users and {MOST_MOVIES} movies."
        )
    if not len(table.ratings.training):
        raise InputError("This table has no training rating yet.")
    return table
