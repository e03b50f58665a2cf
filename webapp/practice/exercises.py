"""Fresh tables with clean numbers, and the questions to ask about them.

A seed gives the same exercise on every machine and in every release, because links and printed keys name it. So the
draws use NumPy's frozen generator, figures are rounded before they are compared, and nothing that decides whether a
table is kept may change. A new skill adds its question after the table has been chosen.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from itertools import combinations, islice, pairwise
from string import ascii_uppercase

import numpy as np

from webapp.model.errors import InputError
from webapp.model.method import PRESETS, Method
from webapp.model.ratings import Index, Mask, Matrix, Ratings
from webapp.model.table import Table
from webapp.practice.calculation import Calculation, cells_of
from webapp.practice.marking import BY_HAND, TOLERANCE, Key, key_of
from webapp.practice.mistakes import mistakes_for
from webapp.practice.question import Cell, Question
from webapp.practice.skills import SKILLS

RATERS, ITEMS, HOLES, TEST_CELLS = 5, 4, 6, 4
GAP = 0.05
MAX_SEED = 999_999_999
MOST_TABLES = 20_000
WORKABLE = {name: method for name, method in PRESETS.items() if not method.shrinkage}  # by hand, on so small a table
# A question is asked only where each of these gives the right answer exactly, or misses it by the gap.
TOLD_APART = {
    "mean": ("test-included", "blanks-counted"),
    "user-bias": ("test-included", "average-only", "wrong-sign"),
    "movie-bias": ("test-included", "average-only", "wrong-sign"),
    "baseline": ("unclipped", "one-bias"),
    "error": ("wrong-sign",),
    "similarity": ("raw-ratings", "whole-lengths", "test-included"),
    "neighborhood": ("wrong-sign", "baseline-only", "next-neighbor"),
    "rmse": ("no-root", "absolute", "root-then-divide", "training-cells"),
}


@dataclass(frozen=True, eq=False)
class Exercise:
    seed: int
    work: Calculation
    questions: tuple[Question, ...]  # in the order of the method
    _keys: dict[Question, Key] = field(default_factory=dict)

    @property
    def table(self) -> Table:
        return self.work.table

    @cached_property
    def rows(self) -> list[list[str]]:
        """The table as text: "4" is a training rating, "4*" a test rating, and "." a blank."""
        height, width = self.table.ratings.shape
        values, test = self.table.ratings.at(np.arange(height)[:, None], np.arange(width))
        return [
            ["." if np.isnan(value) else f"{value:g}" + "*" * held for value, held in zip(*row, strict=True)]
            for row in zip(values.tolist(), test.tolist(), strict=True)
        ]

    def key(self, question: Question) -> Key:
        """Return a question's key, with only the mistakes that rounding could not be taken for."""
        if question not in self._keys:
            key = key_of(self.work, question)
            assert key
            clear = {each: value for each, value in key.mistakes.items() if _apart(value, key.answer)}
            self._keys[question] = replace(key, mistakes=clear)
        return self._keys[question]

    def answer_keys(self, skills: Collection[str] = SKILLS) -> list[Key]:
        return [self.key(question) for question in self.questions if question.skill in skills]


@lru_cache(maxsize=512)
def exercise(seed: int, method: Method = Method()) -> Exercise:  # noqa: B008 (it is frozen)
    """Return the exercise that a seed names under a preset."""
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"A seed is a whole number from 0 to {MAX_SEED:,}.")
    if method.shrinkage:
        raise InputError(
            "This method shrinks every similarity on a small table to nearly 0, so it has no exercises. "
            f"Those that have are {', '.join(WORKABLE)}."
        )
    random = np.random.RandomState(seed)
    for values, holes in islice(_clean_tables(random), MOST_TABLES):
        if method.between == "users":
            values, holes = values.T, holes.T
        users, movies = np.indices(values.shape).reshape(2, -1)
        table = Table(
            f"Exercise {seed}",
            tuple(ascii_uppercase[: values.shape[0]]),
            tuple(f"Movie {number + 1}" for number in range(values.shape[1])),
            Ratings.of((values.shape[0], values.shape[1]), users, movies, values.ravel(), holes.ravel()),
            method=method,
        )
        if found := _exercise_on(table, seed):
            return found
    raise InputError("No table with clean numbers was found for this method.")


@cache
def _patterns() -> Mask:
    """Return every way to leave cells out of training so that each pair of columns still shares two rows."""
    places = np.array(list(combinations(range(RATERS * ITEMS), HOLES)))
    holes: Mask = np.zeros((len(places), RATERS * ITEMS), np.bool_)
    np.put_along_axis(holes, places, True, axis=1)
    holes = holes.reshape(-1, RATERS, ITEMS)
    kept = (~holes).astype(np.int8)
    shared = (kept.transpose(0, 2, 1) @ kept).min(axis=(1, 2))
    patterns: Mask = holes[(shared >= 2) & (kept.sum(axis=2).min(axis=1) >= 2)]
    return patterns


def _clean_tables(random: np.random.RandomState) -> Iterator[tuple[Index, Mask]]:
    """Yield ratings and holes without end, where the mean is in halves and each average has at most two decimals."""

    def spread(width: float, *shape: int) -> Matrix:
        return (random.random_sample((512, *shape)) - 0.5) * width

    while True:
        holes = _patterns()[int(random.random_sample() * len(_patterns()))]
        drawn = 3.5 + spread(4, RATERS, 1) + spread(4, 1, ITEMS) + spread(5, RATERS, ITEMS)
        values = drawn.round().clip(1, 5).astype(np.intp)
        training = values * ~holes
        clean = 2 * training.sum(axis=(1, 2)) % (~holes).sum() == 0
        for axis in (0, 1):
            clean &= (100 * training.sum(axis=axis + 1) % (~holes).sum(axis=axis) == 0).all(axis=1)
        yield from ((each, holes) for each in values[clean])


def _exercise_on(table: Table, seed: int) -> Exercise | None:
    """Make some of a table's holes test cells and the rest blanks, if that can give every kind of question."""
    work, method = Calculation(table), table.method
    raw = work.fit.unclipped("baseline", work.test.users, work.test.movies).tolist()
    holes = cells_of(work.test)
    clipped = [cell for cell, value in zip(holes, raw, strict=True) if _apart(value, work.clip(value))]
    if (method.clip != "never" and not clipped) or not _neighbors_are_clear(work):
        return None
    if len(asked := _one_of_each_kind(work, holes)) < 3:
        return None
    test = list(dict.fromkeys([*asked, *clipped[:1], *holes]))[:TEST_CELLS]
    kept = [cell in test or cell not in holes for cell in cells_of(table.ratings)]
    work = Calculation(replace(table, ratings=table.ratings.where(np.array(kept))), work.fit)

    # The questions lead up to the first cell: the one that subtracts, where a method ever does.
    (user, movie), nearest = asked[0], next(term for term in work.working(*asked[0]).terms if term.rating is not None)
    line = movie if method.between == "movies" else user
    pairs = [(line, nearest.neighbor), *combinations(range(ITEMS), 2)]
    baselines = [*clipped[:1], *(cell for cell in test if cell not in clipped)][:2]
    if len(baselines) < 2:
        return None
    wanted = [
        [Question("mean")],
        *([[Question("user-bias", each) for each, _ in test]] if method.has_bias("user") else []),
        *([[Question("movie-bias", movie=each) for _, each in test]] if method.has_bias("movie") else []),
        *([Question("baseline", *cell)] for cell in sorted(baselines)),
        [Question("error", *cell) for cell in [(nearest.user, nearest.movie), *cells_of(work.fit.training)]],
        [Question.about("similarity", method, min(pair), max(pair)) for pair in pairs],
        [Question.about("neighbor", method, line)],
        *([Question("neighborhood", *cell)] for cell in sorted(asked)),
        [Question("rmse", predictor="mean")],
        [Question("rmse", predictor="neighborhood")],
    ]
    questions = []
    for candidates in wanted:
        if not (question := next((each for each in candidates if _is_clear(work, each)), None)):
            return None
        questions.append(question)
    return Exercise(seed, work, tuple(questions))


def _neighbors_are_clear(work: Calculation) -> bool:
    """Say whether every similarity is defined, and no rounding could change who is a neighbor."""
    method, values = work.method, work.fit.similarities(np.arange(ITEMS)).values
    for row in values[~np.eye(ITEMS, dtype=np.bool_)].reshape(ITEMS, -1):
        if np.isnan(row).any() or not all(_apart(value, 0) for value in row):
            return False
        ranked = sorted(np.abs(row) if method.rank == "absolute" else row[row > 0], reverse=True)
        if not all(_apart(*pair) for pair in pairwise(ranked[: method.k + 1])):
            return False
    return True


def _one_of_each_kind(work: Calculation, cells: Iterable[Cell]) -> list[Cell]:
    """Return cells that subtract, add and keep. Where the method never does one of those, any that moves will do."""
    method = work.method
    kinds: dict[Cell, str] = {}
    for cell in cells:
        working = work.working(*cell)
        used = [term.similarity for term in working.terms if term.rating is not None]
        if not used:
            kinds[cell] = "keep"
        elif _apart(working.neighborhood, working.baseline):
            kinds[cell] = "subtract" if min(used) < 0 else "add" if len(used) == method.k else "add fewer"
    moves = ("subtract", "add", "add fewer")
    found: list[Cell] = []
    for wanted in (
        ("subtract",) if method.rank == "absolute" else ("add",),
        moves[1:],
        ("keep",) if (method.pool, method.k) == ("nearest", 1) else moves,
    ):
        found += [cell for cell, kind in kinds.items() if kind in wanted and cell not in found][:1]
    return found


def _is_clear(work: Calculation, question: Question) -> bool:
    """Say whether rounding by hand stays right, and the usual mistakes show."""
    if question.skill not in TOLD_APART:
        return True
    answer = work(question)
    if round(abs(work.changed(BY_HAND)(question) - answer), 6) > TOLERANCE * 0.75:
        return False
    wrong = [
        value
        for mistake in mistakes_for(question.skill, work.method)
        if question.skill in mistake.at and mistake.name in TOLD_APART[question.skill]
        if round((value := mistake.made_in(work)(question)) - answer, 6) and not np.isnan(value)
    ]
    # A bias, an error or a similarity of 0 or ±1 would let a wrong sign or a guess pass.
    telling = question.skill not in ("user-bias", "movie-bias", "error", "similarity") or _apart(answer, 0)
    telling &= question.skill != "similarity" or _apart(abs(answer), 1)
    return telling and (bool(wrong) or question.skill == "baseline") and all(_apart(each, answer) for each in wrong)


def _apart(first: float, second: float) -> bool:
    return round(abs(first - second), 6) > GAP
