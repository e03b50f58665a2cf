"""Scores under changes that each need a new fit: one rating, an option, the split."""

from collections.abc import Iterator

import numpy as np

from webapp.model import compiled, limits
from webapp.model.errors import InputError
from webapp.model.evaluation import Evaluation, Scores, evaluate
from webapp.model.fit import UNITS, predictors
from webapp.model.method import Method
from webapp.model.ratings import Ratings
from webapp.model.scale import Scale
from webapp.model.splits import MAX_SEED, hold_out_percent
from webapp.model.unit import Watch, share, unwatched

POINTS = 17
_PENALTIES = (0, 0.5, 1, 2, 3, 5, 7, 10, 15, 25, 50, 100)
# The values that a sweep tries.
LADDERS: dict[str, tuple[float, ...]] = {
    "user_penalty": _PENALTIES,
    "movie_penalty": _PENALTIES,
    "min_shared": (1, 2, 3, 4, 5, 7, 10, 15, 20, 30),
    "shrinkage": (0, 1, 3, 10, 25, 50, 100, 200, 400, 800, 1600, 3200),
    "k": (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 60, 100),
    "damping": (0, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 5),
    "factors": (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 75, 100),
    "step": (0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3),
    "factor_penalty": (0, 0.01, 0.02, 0.05, 0.08, 0.12, 0.16, 0.2, 0.3, 0.5),
    "rounds": (0, 5, 10, 20, 30, 40, 60, 100, 200, 400),
    "factor_seed": tuple(range(10)),
}
# The steps that one experiment may take, which is a second or so. A costly table gets fewer fits.
BUDGET = compiled.STEPS_A_SECOND
FEWEST_FITS = 3


def what_if(ratings: Ratings, scale: Scale, method: Method, user: int, movie: int) -> list[tuple[float, Scores]]:
    """Score the table as one rating runs over the scale. A blank cell becomes a training rating."""
    test = ratings.at(user, movie)[1]
    results, evaluation = [], None
    for value in np.linspace(scale.low, scale.high, affordable(ratings, method, POINTS)).tolist():
        changed = Ratings.of(
            ratings.shape,
            np.append(ratings.users, user),
            np.append(ratings.movies, movie),
            np.append(ratings.values, value),
            np.append(ratings.test, test),
        )
        evaluation = (evaluation and evaluation.revised(changed, scale, method)) or evaluate(changed, scale, method)
        results.append((value, evaluation.rmse))
    return results


def sweep(
    evaluation: Evaluation, option: str, points: int = POINTS, watch: Watch = unwatched
) -> Iterator[tuple[float, Scores]]:
    """Yield the scores for each of an option's rungs, as they are found."""
    method = evaluation.method
    values = rungs(evaluation.ratings, method, option, points)
    for done, value in enumerate(values):
        yield value, evaluation.under(method.with_options({option: value}), share(watch, done, 1, len(values))).rmse


def rungs(ratings: Ratings, method: Method, option: str, points: int = POINTS) -> list[float]:
    """Return rising values of a numeric option, the method's own among them."""
    if option not in sweepable(method):
        possible = ", ".join(sweepable(method))
        raise InputError(f"With this method, the options that can be swept are {possible}, and not “{option}”.")
    others = max(ratings.shape[method.between == "movies"] - 1, 1)
    ladder = sorted({min(value, others) if option == "k" else value for value in LADDERS[option]})
    places = np.linspace(0, len(ladder) - 1, min(len(ladder), points - 1)).round()
    return sorted({ladder[int(place)] for place in places} | {getattr(method, option)})


def sweepable(method: Method) -> list[str]:
    return [option for option in LADDERS if method.applies(option)]


def over_splits(
    ratings: Ratings, scale: Scale, method: Method, percent: float, seed: int, count: int = 30
) -> list[Scores]:
    """Score up to `count` random splits: that of the seed, and those of the seeds after it."""
    seeds = [seed, *((seed + step) % (MAX_SEED + 1) for step in range(1, count))][: affordable(ratings, method, count)]
    return [evaluate(hold_out_percent(ratings, percent, each), scale, method).rmse for each in seeds]


def fit_cost(ratings: Ratings, method: Method) -> float:
    """Estimate the steps in one fit."""
    return 1 + sum(UNITS[name].steps(ratings, method) for name in predictors(method))


def affordable(ratings: Ratings, method: Method, wanted: int = POINTS) -> int:
    """Return how many of the wanted fits to make. It depends on the table, never on the clock."""
    if len(ratings) > limits.MAX_REFIT_RATINGS:
        raise InputError(
            f"This plot fits the table many times, so it takes up to {limits.MAX_REFIT_RATINGS:,} ratings. "
            f"This table has {len(ratings):,}."
        )
    return min(wanted, max(int(BUDGET / fit_cost(ratings, method)), FEWEST_FITS))
