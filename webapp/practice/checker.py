"""Checking a student's own code: the first stage that differs, and the mistakes that would explain it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from webapp.model.errors import InputError
from webapp.model.fit import Fit
from webapp.model.table import Table
from webapp.practice import wording
from webapp.practice.calculation import EARLY, Calculation
from webapp.practice.lining_up import SAME, Compared, Misshapen, compare, near
from webapp.practice.marking import AS_NEAR, BY_HAND, TOLERANCE
from webapp.practice.mistakes import MISTAKES, Mistake
from webapp.practice.numbers import written
from webapp.practice.question import Question
from webapp.practice.skills import SKILLS

STAGES = ("mean", "user_bias", "movie_bias", "baseline", "similarity", "neighborhood", "rmse")
# A mistake has to give the entries that differ most, and as many again from all over the array.
SAMPLE = 60
# On more ratings than this, two mistakes at once are not sought, nor a wrong bias through the similarities.
MOST_SEARCHED = 2000

Cause = tuple[Mistake, ...]  # mistakes that are made together
Sample = Sequence[tuple[Question, float]]


@dataclass(frozen=True)
class Report:
    """What `result.check` found. It is true when all is right, and prints as a few sentences."""

    right: bool
    stage: str | None  # the first that is wrong
    mistakes: list[str]  # the names of those that fit, best first
    text: str

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        return self.text


def check(table: Table, fit: Fit | None, stages: Mapping[str, object]) -> Report:
    """Compare a student's numbers, arrays or data frames with the model's, in the order of the method."""
    if not stages or stages.keys() - set(STAGES):
        raise InputError(f"Give check one or more of these, by name: {', '.join(STAGES)}.")
    if fit is None:
        raise InputError("The table has no training rating, so there is nothing to check.")
    work, furthest = Calculation(table, fit), 0.0
    passed: list[str] = []
    slight: Report | None = None  # about the first stage that is within the tolerance, but not by rounding
    for stage in (stage for stage in STAGES if stage in stages):
        so_far = f"{_listed(passed)} right. " if passed else ""
        try:
            for compared in compare(work, stage, stages):
                if _is_rounding(compared):
                    continue
                near_enough, names, text = _fault(work, compared, passed)
                report = Report(False, stage, names, f"{so_far}{stage} is not right. {text}")
                if not near_enough:
                    return report if names or slight is None else slight
                slight = report if slight is None else slight
                furthest = max(furthest, float(np.abs(compared.mine - compared.right).max()))
        except Misshapen as error:
            return Report(False, stage, list(error.args[1:]), f"{so_far}{stage} {error.args[0]}")
        passed.append(stage)
    nearly = f", to within {written(furthest, 4)}" if furthest >= 1e-4 else ""
    return Report(True, None, [], f"{_listed(passed)} right{nearly}.")


def _is_rounding(compared: Compared) -> bool:
    return any(near(compared.mine, compared.right.round(decimals), 0) for decimals in (12, 4, 3, 2))


def _listed(stages: Sequence[str]) -> str:
    return f"{stages[0]} is" if len(stages) == 1 else f"{', '.join(stages[:-1])} and {stages[-1]} are"


def _fault(work: Calculation, compared: Compared, passed: Sequence[str]) -> tuple[bool, list[str], str]:
    """Return whether a stage that differs is near enough, the names of the mistakes that fit, and what to say."""
    mine, right = compared.mine, compared.right
    gaps = np.nan_to_num(np.abs(mine - right), nan=np.inf)
    worst = np.argsort(-gaps, kind="stable")[:SAMPLE].tolist()
    entries = dict.fromkeys([*worst, *range(0, len(gaps), -(-len(gaps) // SAMPLE))])
    sample = [(compared.question(entry), float(mine[entry])) for entry in entries]
    off = min(float(gaps.max()), _misfit(work.changed(BY_HAND), sample))

    causes = _fitting(work, _causes(work, compared, passed, 1), sample, nearer_than=off)
    near_enough = not causes and off <= TOLERANCE + SAME
    if not (causes or near_enough) and len(sample) > 1 and len(work.table.ratings) <= MOST_SEARCHED:
        causes = _fitting(work, _causes(work, compared, passed, 2), sample, nearer_than=100 * SAME)[:1]

    text = _example(work, compared, worst[0])
    if len(gaps) > 1:
        text = f"It differs in {int((gaps > min(TOLERANCE, gaps.max() / 2)).sum()):,} of {len(gaps):,} entries. {text}"
    if not causes:
        return near_enough, [], f"{text} {_advice(work, compared, passed)}"
    ways = ", or by ".join(" and ".join(mistake.by for mistake in each) for each in causes[:2])
    hints = " ".join(dict.fromkeys(mistake.hint for each in causes[:2] for mistake in each))
    names = list(dict.fromkeys(mistake.name for each in causes for mistake in each))
    return False, names, f"{text} That is what you get by {ways}. {hints}"


def _advice(work: Calculation, compared: Compared, passed: Sequence[str]) -> str:
    """Say what can be seen in numbers that no mistake in the method explains."""
    mine, right, parts = compared.mine, compared.right, compared.parts
    stage, same = compared.template.skill.replace("-", "_"), np.abs(mine - right) <= TOLERANCE + SAME
    if np.isnan(mine).any():
        return "One NaN makes a sum NaN. Are the blank cells left out, and is anything divided by 0?"
    if len(mine) > 1 and near(np.sort(mine), np.sort(right), 0):
        return "These are the right numbers in another order. Follow the order of table.users and table.movies."
    if stage == "similarity":
        above = parts["other"] > parts[work.method.between.removesuffix("s")]
        if same[above].all() or same[~above].all():
            return "One side of the diagonal is right. Each pair belongs on both sides."
    if stage in ("baseline", "neighborhood"):
        test = work.table.ratings.at(parts["user"], parts["movie"])[1]
        if test.any() and same[test].all():
            return "Every test cell is right. Predict the other cells in the same way, or leave them NaN."
    earlier = [each for each in STAGES[: STAGES.index(stage)] if each not in passed]
    return "None of the usual mistakes gives that." + "".join(f" Check {each} too." for each in earlier[-1:])


def _example(work: Calculation, compared: Compared, entry: int) -> str:
    table, question = work.table, compared.question(entry)
    mine = math.nan if compared.undefined is not None and compared.undefined[entry] else float(compared.mine[entry])
    right = "undefined" if math.isnan(work(question)) else written(work(question), 4)
    what = wording.label(table, question)
    if question.skill == "neighborhood":
        what += f" for {table.users[question.cell[0]]}, {table.movies[question.cell[1]]}"
    return f"{what} is {right}, and yours is {written(mine, 4) if math.isfinite(mine) else mine}."


def _fitting(work: Calculation, causes: Iterator[Cause], sample: Sample, nearer_than: float) -> list[Cause]:
    """Return the causes that give the student's entries, best first and each name once."""
    misfits = {cause: _misfit(_made(work, cause), sample) for cause in causes}
    best = min(misfits.values(), default=math.inf)
    # Code is exact, so a cause that fits to the last digit leaves no room for one that is merely near.
    reach = min(nearer_than, best + min(AS_NEAR, 10 * best) + SAME)
    named: dict[tuple[str, ...], Cause] = {}
    for cause in sorted(misfits, key=lambda each: round(misfits[each], 6)):
        if misfits[cause] < reach:
            named.setdefault(tuple(mistake.name for mistake in cause), cause)
    return list(named.values())


def _causes(work: Calculation, compared: Compared, passed: Sequence[str], count: int) -> Iterator[Cause]:
    """Yield the mistakes that could be made at this stage, or at an earlier one that is not known to be right."""
    skill, order = compared.template.skill, list(SKILLS)
    # A baseline that is right may still have been used before it was clipped.
    cleared = {stage.replace("_", "-") for stage in passed if stage != "baseline" or skill == "rmse"}
    if skill == "rmse" and compared.template.predictor in passed:
        cleared |= set(order) - {skill}
    doubtful = set(order[: order.index(skill)]) - cleared
    possible = [mistake for mistake in MISTAKES if mistake.applies(work.method)]
    own = [mistake for mistake in possible if skill in mistake.at]
    earlier = [mistake for mistake in possible if skill not in mistake.at and doubtful & set(mistake.at)]
    # Too many would fit one number by chance. And an error's sign has another name once it is in a prediction.
    earlier = [each for each in earlier if skill in each.reaches or (len(compared.mine) > 1 and "error" not in each.at)]
    for causes in combinations(own + earlier, count):
        touched = [name for mistake in causes for name in (*mistake.options, *mistake.changes)]
        if len(set(touched)) == len(touched):
            yield tuple(sorted(causes, key=MISTAKES.index))


def _made(work: Calculation, causes: Cause) -> Calculation:
    options = {name: value for mistake in causes for name, value in mistake.options.items()}
    changes = {skill: change for mistake in causes for skill, change in mistake.changes.items()}
    made = work.altered(options, changes, any(mistake.with_test for mistake in causes))
    return made.rebuilt() if changes.keys() & EARLY and len(work.table.ratings) <= MOST_SEARCHED else made


def _misfit(work: Calculation, sample: Sample) -> float:
    """Return how far a calculation is from the student's entries, or infinity as soon as one is out of reach."""
    furthest = 0.0
    for question, value in sample:
        theirs = work(question)
        gap = abs(value - (0 if question.skill == "similarity" and math.isnan(theirs) else theirs))
        if not gap <= TOLERANCE + SAME:
            return math.inf
        furthest = max(furthest, gap)
    return furthest
