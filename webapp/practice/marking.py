"""Whether an answer is right and, if it is not, which mistake would give it."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from webapp.model import limits
from webapp.model.factor_working import factor_working
from webapp.model.fit import Fit
from webapp.model.scores import TINY
from webapp.model.table import Table
from webapp.practice.calculation import Calculation, Change
from webapp.practice.mistakes import Mistake, mistakes_for
from webapp.practice.numbers import rounded
from webapp.practice.question import Question
from webapp.practice.skills import SKILLS

TOLERANCE = 0.02
# A second mistake fits too when it is no more than this further from the answer than the first.
AS_NEAR = 0.01


@dataclass(frozen=True)
class Verdict:
    value: float
    right: bool
    follows: bool = False  # it is not right, but follows correctly from the student's own earlier answers
    mistakes: tuple[Mistake, ...] = ()  # those that fit, best first, each name once


@dataclass(frozen=True, eq=False)
class Key:
    """All that marking one question takes. Making it costs a few fits, and marking with it costs none."""

    question: Question
    answer: float  # for a neighbor, its row or column number
    accepted: tuple[float, ...]  # the answer, and what rounding on the way gives
    mistakes: Mapping[Mistake, float]  # only those that give another answer here

    @property
    def tolerance(self) -> float:
        return 0 if SKILLS[self.question.skill].choice else TOLERANCE

    def mark(self, value: float, followed: float | None = None) -> Verdict:
        """Mark an answer. `followed` is what the student's own earlier answers lead to."""
        reach = self.tolerance + TINY
        off = min(abs(value - each) for each in self.accepted)
        # Nobody is asked for more than two decimals, so a mistake's rounded value is that mistake too.
        gaps = {mistake: min(abs(value - each), abs(value - rounded(each))) for mistake, each in self.mistakes.items()}
        best = min(gaps.values(), default=math.inf)
        if off <= reach and off <= best + TINY:
            return Verdict(value, right=True)
        if followed is not None and abs(value - followed) <= reach < abs(followed - self.answer):
            return Verdict(value, right=False, follows=True)
        named: dict[str, Mistake] = {}
        for mistake in sorted(gaps, key=lambda each: round(gaps[each], 9)):
            if gaps[mistake] <= min(reach, best + AS_NEAR) and gaps[mistake] < off:
                named.setdefault(mistake.name, mistake)
        return Verdict(value, right=False, mistakes=tuple(named.values()))

    def without(self, skills: Collection[str]) -> "Key":
        """Rule out the mistakes that could only have been made at steps which were given, or answered rightly."""
        kept = {each: value for each, value in self.mistakes.items() if _is_open(each, self.question, skills)}
        return replace(self, mistakes=kept)


def _is_open(mistake: Mistake, question: Question, settled: Collection[str]) -> bool:
    return any(skill == question.skill or skill not in settled for skill in mistake.at)


def answer_key(table: Table, question: Question, fit: Fit | None = None) -> Key | None:
    """Return a question's key, or None if it has no answer on this table. Pass the table's fit if there is one."""
    return key_of(Calculation(table, fit), question) if len(table.ratings.training) else None


def key_of(work: Calculation, question: Question, without: Collection[str] = ()) -> Key | None:
    """Return a question's key, less what `Key.without` rules out. Keys from one calculation share its fits."""
    answer = work(question)
    if math.isnan(answer):
        return None
    by_hand = (work.changed(rounding)(question) for rounding in (BY_HAND, _as_shown(question)))
    accepted = [answer, *(value for value in by_hand if not math.isnan(value))]
    affordable = len(work.table.ratings) <= limits.MAX_REFIT_RATINGS
    mistakes: dict[Mistake, float] = {}
    for mistake in mistakes_for(question.skill, work.method):
        if _is_open(mistake, question, without) and (affordable or not (mistake.options or mistake.with_test)):
            value = mistake.made_in(work)(question)
            # An earlier slip that hardly moves this answer cannot be told from rounding.
            if abs(value - answer) > (TINY if question.skill in mistake.at else TOLERANCE):
                mistakes[mistake] = value
    return Key(question, answer, (*accepted, *map(rounded, accepted)), mistakes)


def followed(work: Calculation, question: Question, earlier: Mapping[Question, float]) -> float:
    """Return the answer that follows from a student's own earlier answers, and from whatever was given."""

    def own(work: Calculation, step: Question, value: float) -> float:
        return value if step == question else earlier.get(step, value)

    return work.changed(dict.fromkeys(SKILLS, own))(question)


def _as_shown(question: Question) -> dict[str, Change]:
    """Working from a screen or a sheet, which gives each earlier step's exact value to two decimals."""

    def shown(work: Calculation, step: Question, value: float) -> float:
        return value if step == question else rounded(work.plain(step))

    return dict.fromkeys(SKILLS, shown)


def _rounded(work: Calculation, question: Question, value: float) -> float:
    return rounded(value)


def _similarity_by_hand(work: Calculation, question: Question, value: float) -> float:
    pair = work.pair(*question.pair)
    first, second = ([rounded(each) for each in vector] for vector in work.vectors(question))
    lengths = work.lengths(question)
    if not work.method.whole_lengths:
        lengths = [math.sqrt(sum(rounded(each**2) for each in vector)) for vector in (first, second)]
    divisor = rounded(rounded(lengths[0]) * rounded(lengths[1]))
    product = sum(rounded(a * b) for a, b in zip(first, second, strict=True))
    return product / divisor * pair.shrink if divisor else value


def _factors_by_hand(work: Calculation, question: Question, value: float) -> float:
    working = factor_working(work.fit, *question.cell)
    pairs = zip(working.tastes.tolist(), working.traits.tolist(), strict=True)
    return work.clip(rounded(working.base) + sum(rounded(rounded(taste) * rounded(trait)) for taste, trait in pairs))


def _rmse_by_hand(work: Calculation, question: Question, value: float) -> float:
    errors = work.errors(question).tolist()
    return math.sqrt(sum(rounded(error**2) for error in errors) / len(errors))


# Rounding every step to two decimals.
BY_HAND: dict[str, Change] = dict.fromkeys(SKILLS, _rounded) | {
    "similarity": _similarity_by_hand,
    "factors": _factors_by_hand,
    "rmse": _rmse_by_hand,
}
