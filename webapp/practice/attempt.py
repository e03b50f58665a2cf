"""A student's way through the steps of one question.

What was tried is one short text, such as "mean:3.5|user-bias:?", which a link can hold. It is marked afresh each
time, so it cannot claim that anything was right.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from webapp.model.errors import InputError
from webapp.practice import wording
from webapp.practice.calculation import Calculation
from webapp.practice.marking import Key, Verdict, followed
from webapp.practice.numbers import LONGEST, parse_number
from webapp.practice.question import Question
from webapp.practice.skills import SKILLS
from webapp.practice.topics import Plan

SHOW = "?"
KeyMaker = Callable[[Question, frozenset[str]], Key]  # a question, and the skills whose mistakes are ruled out
State = Literal["open", "unreadable", "wrong", "follows", "right", "shown"]


@dataclass(eq=False)
class Step:
    name: str
    question: Question
    typed: str = ""
    state: State = "open"
    verdict: Verdict | None = None
    problem: str = ""  # why what was typed is not an answer

    @property
    def settled(self) -> bool:
        """Whether its answer has been earned or asked for."""
        return self.state in ("right", "shown")

    @property
    def done(self) -> bool:
        return self.settled or self.state == "follows"


class Attempt:
    def __init__(self, work: Calculation, plan: Plan, key: KeyMaker, tried: str, at: str = "") -> None:
        self.work, self.plan, self._key = work, plan, key
        counts: Counter[str] = Counter()
        self._all: list[Step] = []
        for question in plan.steps:
            counts[question.skill] += 1
            number = counts[question.skill]
            self._all.append(Step(question.skill + (str(number) if number > 1 else ""), question))
        entries = [entry.partition(":")[::2] for entry in tried.split("|")]
        typed = dict(entries)
        for step in self._all:
            if step in self.steps and step.name in typed:
                self._mark(step, typed[step.name].strip()[: LONGEST + 1])
        by_name = {step.name: step for step in self.steps}
        self.last = next((by_name[name] for name, _ in reversed(entries) if name in by_name), None)
        self.current = by_name[at] if at in by_name and not by_name[at].settled else self._onward()

    @property
    def steps(self) -> list[Step]:
        """The steps that may be named. Until a choice is settled, those that rest on it would give it away."""
        for place, step in enumerate(self._all[:-1]):
            if SKILLS[step.question.skill].choice and not step.settled:
                return [*self._all[: place + 1], self.goal]
        return self._all

    @property
    def goal(self) -> Step:
        return self._all[-1]

    @property
    def tried(self) -> str:
        """What was tried, with one entry for each step and the latest last."""
        steps = sorted((step for step in self.steps if step.state != "open"), key=lambda step: step is self.last)
        return "|".join(f"{step.name}:{step.typed}" for step in steps)

    @property
    def before(self) -> Step | None:
        """The nearest earlier step that may hold the slip."""
        earlier = self.steps[: self.steps.index(self.current)] if self.current else self.steps
        return next((step for step in reversed(earlier) if not step.done), None)

    @property
    def after(self) -> Step | None:
        return self._undone_after(self.current) if self.current else None

    def _undone_after(self, step: Step) -> Step | None:
        return next((later for later in self.steps[self.steps.index(step) + 1 :] if not later.done), None)

    def _onward(self) -> Step | None:
        if self.last is None:
            return self.steps[0]
        return self._undone_after(self.last) if self.last.done else self.last

    def _mark(self, step: Step, typed: str) -> None:
        step.typed, question = typed, step.question
        if typed == SHOW:
            step.state = "shown"
            return
        try:
            value = parse_number(typed)
            if (choices := wording.choices(self.work.table, question)) and value not in dict(choices):
                raise InputError("Choose one of the names.")
        except InputError as error:
            step.state, step.problem = "unreadable", str(error)
            return
        earlier = self._all[: self._all.index(step)]
        sure = [*self.plan.given, *(each.question for each in earlier if each.settled)]
        own = {each.question: each.verdict.value for each in earlier if each.verdict and not each.settled}
        follows = followed(self.work, question, {each: self.work(each) for each in sure} | own) if own else None
        step.verdict = verdict = self._key(question, self._ruled_out(question, earlier)).mark(value, follows)
        step.state = "right" if verdict.right else "follows" if verdict.follows else "wrong"

    def _ruled_out(self, question: Question, earlier: list[Step]) -> frozenset[str]:
        """Return the skills that this student did not have to use, or has used rightly."""
        if question.skill == "neighbor":  # which is chosen from similarities that are given
            return frozenset(SKILLS)
        doubtful = {step.question.skill for step in earlier if not step.settled}
        # Each training error needs a baseline of its own, which is no step.
        if any(step.question.skill == "error" and not step.question.predictor for step in self._all):
            doubtful.add("baseline")
        return frozenset(SKILLS) - doubtful
