"""What a student's code gave, lined up with the model's own numbers."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from webapp.model.errors import InputError
from webapp.model.fit import Predictor
from webapp.model.ratings import Index, Mask, Matrix, Vector
from webapp.practice import wording
from webapp.practice.calculation import Calculation
from webapp.practice.marking import TOLERANCE
from webapp.practice.question import Question

SAME = 1e-6
# Of more movies (or users) than this, the similarities of an even spread are compared.
MOST_COMPARED = 1500
TRANSPOSED = "is transposed: it should have a row for each user and a column for each movie.", "transposed"


class Misshapen(Exception):
    """What was given cannot be compared. The arguments are the sentence, and any mistake's name."""


class Compared(NamedTuple):
    """A stage's entries, in one list."""

    mine: Vector
    right: Vector
    template: Question
    parts: Mapping[str, Index]  # each entry's user, movie or other
    undefined: Mask | None = None  # where the student wrote NaN for a similarity, which counts as 0

    def question(self, entry: int) -> Question:
        parts: dict[str, Any] = {name: int(lines[entry]) for name, lines in self.parts.items()}
        return self.template._replace(**parts)


def compare(work: Calculation, stage: str, stages: Mapping[str, object]) -> Iterator[Compared]:
    table, fit, given = work.table, work.fit, stages[stage]
    if stage == "mean":
        yield Compared(_array(given).ravel(), np.array([fit.mean]), Question("mean"), {})
    elif stage in ("user_bias", "movie_bias"):
        axis = stage.removesuffix("_bias")
        mine, right = _array(given, (axis, getattr(table, axis + "s"))), getattr(fit, stage)
        yield Compared(mine, right, Question(f"{axis}-bias"), {axis: np.arange(len(right))})
    elif stage == "similarity":
        yield _similarities(work, given)
    elif stage == "rmse":
        for predictor, score in _scores(work, stages).items():
            question = Question("rmse", predictor=predictor)
            yield Compared(_array(score).ravel(), np.array([work(question)]), question, {})
    else:
        yield _predictions(work, "baseline" if stage == "baseline" else "neighborhood", given)


def _predictions(work: Calculation, predictor: Predictor, given: object) -> Compared:
    table = work.table
    mine = _array(given, ("user", table.users), ("movie", table.movies))
    # Code may predict only the cells that are scored, and leave the rest NaN.
    wanted, scored = ~np.isnan(mine), work.test if len(work.test) else table.ratings
    wanted[scored.users, scored.movies] = True
    users, movies = wanted.nonzero()
    right = work.fit.predict(predictor, users, movies)
    square = len(table.users) == len(table.movies)
    if square and not near(mine[users, movies], right) and near(mine[movies, users], right):
        raise Misshapen(*TRANSPOSED)
    return Compared(mine[users, movies], right, Question(predictor), {"user": users, "movie": movies})


def _similarities(work: Calculation, given: object) -> Compared:
    axis, names = work.method.between.removesuffix("s"), wording.compared_names(work.table)
    lines = np.arange(0, len(names), -(-len(names) // MOST_COMPARED))
    mine = _array(given, (axis, names), (axis, names))[np.ix_(lines, lines)]
    first, second = (~np.eye(len(lines), dtype=np.bool_)).nonzero()
    # An undefined similarity may be written as NaN or as 0, and the diagonal as anything.
    undefined = np.isnan(mine)[first, second]
    mine, right = (
        np.where(np.isnan(each), 0, each)[first, second] for each in (mine, work.fit.similarities(lines).values)
    )
    return Compared(mine, right, Question("similarity"), {axis: lines[first], "other": lines[second]}, undefined)


def _scores(work: Calculation, stages: Mapping[str, object]) -> dict[Predictor, object]:
    """Return the test RMSEs that were given, by predictor. One number is the last predictor's that is being checked."""
    given: Any = stages["rmse"]
    known = work.fit.predictors
    if not len(work.test):
        raise InputError("The table has no test cell, so there is no test RMSE to check.")
    if hasattr(given, "columns"):
        given = given["test"] if "test" in given.columns else given.T.get("test", given)
    if hasattr(given, "keys") and (named := [each for each in known if each in given]):
        return {each: given[each]["test"] if isinstance(given[each], Mapping) else given[each] for each in named}
    if np.shape(given) == (len(known),):
        return dict(zip(known, given, strict=True))
    score = _array(given).item()
    last: Predictor = next((each for each in reversed(known) if each in stages), "neighborhood")
    meant: list[Predictor] = [last, "neighborhood"]
    return {
        next((each for each in meant if abs(work(Question("rmse", predictor=each)) - score) <= TOLERANCE), last): score
    }


def _array(given: Any, *axes: tuple[str, tuple[str, ...]]) -> Matrix:
    """Return an array with the given axes. A data frame that is labelled with their names is put in their order."""
    if given is None:
        raise Misshapen("is None. Does your function return its result?")
    if isinstance(given, Mapping) and len(axes) == 1:
        by_name = {str(name): value for name, value in given.items()}
        given = [by_name[name] for name in axes[0][1]] if by_name.keys() == set(axes[0][1]) else [*given.values()]
    try:
        array = np.ma.filled(np.ma.asarray(given, np.float64), np.nan)
    except (TypeError, ValueError):
        raise Misshapen("holds something that is not a number.") from None
    shape = tuple(len(names) for _, names in axes)
    if array.ndim != len(axes) and array.size == math.prod(shape) and len(axes) < 2:
        array = array.reshape(shape)
    labels = [[str(label) for label in each] for each in getattr(given, "axes", [])]
    crossed = (
        len(axes) == 2 and axes[0] != axes[1] and list(map(set, labels)) == [set(names) for _, names in axes[::-1]]
    )
    if array.shape == shape[::-1] != shape or (crossed and set(labels[0]) != set(labels[1])):
        raise Misshapen(*TRANSPOSED)
    if array.shape != shape:
        wanted = " × ".join(f"{len(names)} {axis}s" for axis, names in axes) or "one number"
        raise Misshapen(f"has the shape {array.shape}, and should be {wanted}.")
    for place, ((_, names), found) in enumerate(zip(axes, labels, strict=False)):
        positions = {label: position for position, label in enumerate(found)}
        if len(positions) == len(names) and positions.keys() == set(names):
            array = array.take([positions[name] for name in names], axis=place)
    return np.asarray(array)


def near(mine: Vector, right: Vector, tolerance: float = TOLERANCE) -> bool:
    return bool((np.abs(mine - right) <= tolerance + SAME).all())
