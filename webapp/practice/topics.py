"""What a student can choose to practice, and the steps that lead up to each topic's question."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations, product

from webapp.practice.calculation import Calculation, cells_of, prediction
from webapp.practice.question import Cell, Question

# Past this many, the errors are given rather than asked for.
MOST_ERRORS = 6
# Past this many ratings, the mean is given unless it is the topic.
MOST_ADDED = 30


@dataclass(frozen=True)
class Plan:
    steps: list[Question]  # the last is the topic's question
    given: list[Question]  # numbers that the page shows from the start


@dataclass(frozen=True)
class Topic:
    title: str
    skills: tuple[str, ...]  # those that are best practiced here
    questions: Callable[[Calculation], Iterable[Question]]  # what it could ask about a table
    plan: Callable[[Calculation, Question], Plan]
    later: bool = False  # it belongs to the next lecture, so no exercise has it and nobody is led to it


def pick(work: Calculation, candidates: Iterable[Question], turn: int) -> Question | None:
    """Return the candidate whose turn it is, or the next one that has an answer."""
    listed = list(candidates)
    turn %= len(listed) or 1
    return next((each for each in listed[turn:] + listed[:turn] if not math.isnan(work(each))), None)


def _targets(work: Calculation) -> list[Cell]:
    """Return the cells that are most worth predicting: the test cells, or else the blanks, or else any."""
    users, movies = work.table.ratings.shape
    every, rated = list(product(range(users), range(movies))), set(cells_of(work.table.ratings))
    return cells_of(work.test) or [cell for cell in every if cell not in rated] or every


def _compared(work: Calculation) -> range:
    return range(work.table.ratings.shape[work.method.between == "movies"])


def _biases(work: Calculation) -> list[Question]:
    """Return every bias that the method has."""
    (users, movies), method = work.table.ratings.shape, work.method
    of_users = [Question("user-bias", user) for user in range(users) if method.has_bias("user")]
    of_movies = [Question("movie-bias", movie=movie) for movie in range(movies) if method.has_bias("movie")]
    return of_users + of_movies


def _training_errors(work: Calculation) -> list[Question]:
    return [Question("error", *cell) for cell in cells_of(work.fit.training)]


def _baseline_plan(work: Calculation, goal: Question) -> Plan:
    # Biases that are fitted together cannot be found by hand.
    by_hand = not work.method.fitted_biases
    own = [bias for bias in _biases(work) if by_hand and (bias.user == goal.user or bias.movie == goal.movie)]
    given = [] if by_hand else _biases(work)
    if len(work.fit.training) > MOST_ADDED:
        return Plan([*own, goal], [Question("mean"), *given])
    return Plan([Question("mean"), *own, goal], given)


def _similarity_plan(work: Calculation, goal: Question) -> Plan:
    if work.method.center != "baseline":
        return Plan([goal], [])
    asked = [Question("error", *cells[0]) for cells in work.shared_cells(goal)]
    given = [Question("mean"), *_biases(work), *(each for each in _training_errors(work) if each not in asked)]
    return Plan([*asked, goal], given)


def _neighborhood_plan(work: Calculation, goal: Question) -> Plan:
    method, line = work.method, goal.cell[work.method.between == "movies"]
    used = [term for term in work.working(*goal.cell).terms if term.rating is not None]
    given = [Question.about("similarity", method, line, other) for other in _compared(work) if other != line]
    steps = []
    if method.combine == "errors" or not used:
        steps = _baseline_plan(work, Question("baseline", *goal.cell)).steps
        given += [each for each in (Question("mean"), *_biases(work)) if each not in steps]
    if not math.isnan(work(nearest := Question.about("neighbor", method, line))):
        steps.append(nearest)
    if method.combine == "errors" and len(used) <= MOST_ERRORS // 2:
        steps += [Question("error", term.user, term.movie) for term in used]
    elif method.combine == "errors":
        given += _training_errors(work)
    return Plan([*steps, goal], given)


def _rmse_plan(work: Calculation, goal: Question) -> Plan:
    assert goal.predictor
    cells = cells_of(work.test)
    errors = [Question("error", *cell, predictor=goal.predictor) for cell in cells]
    predictions = [prediction(goal.predictor, cell) for cell in cells]
    return Plan([*errors, goal], predictions) if len(cells) <= MOST_ERRORS else Plan([goal], predictions + errors)


TOPICS = {
    "mean": Topic("Mean", ("mean",), lambda work: [Question("mean")], lambda work, goal: Plan([goal], [])),
    "rmse": Topic(
        "RMSE",
        ("error", "rmse"),
        lambda work: [Question("rmse", predictor=each) for each in ("mean", "baseline", "neighborhood")],
        _rmse_plan,
    ),
    "baseline": Topic(
        "Baseline",
        ("user-bias", "movie-bias", "baseline"),
        lambda work: [Question("baseline", *cell) for cell in _targets(work)],
        _baseline_plan,
    ),
    "similarity": Topic(
        "Similarity",
        ("similarity",),
        lambda work: [Question.about("similarity", work.method, *pair) for pair in combinations(_compared(work), 2)],
        _similarity_plan,
    ),
    "neighborhood": Topic(
        "Neighborhood",
        ("neighbor", "neighborhood"),
        lambda work: [Question("neighborhood", *cell) for cell in _targets(work)],
        _neighborhood_plan,
    ),
    "factors": Topic(
        "Factors",
        ("miss", "taste", "trait"),
        lambda work: [Question("trait", *cell) for cell in cells_of(work.fit.training)],
        lambda work, goal: Plan([goal._replace(skill="miss"), goal._replace(skill="taste"), goal], []),
        later=True,
    ),
}
