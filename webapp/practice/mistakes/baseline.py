"""Mistakes in the mean, the biases, the baseline and its errors."""

import math

from webapp.model.bias_working import BiasWorking, bias_working
from webapp.model.method import Method
from webapp.practice.calculation import Calculation
from webapp.practice.mistakes.mistake import CLIP_HINT, FROM_SIMILARITY, Mistake, negated
from webapp.practice.question import Question

BIASES = ("user-bias", "movie-bias")
BLANK_HINT = "A blank is not a rating of 0, and a test rating is kept back. How many ratings did you add up?"
TEST_HINT = "The test ratings are kept back to check the predictions, so nothing may be worked out from them."
ONE_BIAS_HINT = "The baseline knows something about the user and something about the movie."


def _bias(work: Calculation, question: Question) -> BiasWorking:
    return bias_working(work.fit, "movie" if question.user is None else "user", question.line)


def _training_mean(work: Calculation, question: Question, value: float) -> float:
    return float(work.table.ratings.training.values.mean())


def _mean_of_all_cells(work: Calculation, question: Question, value: float) -> float:
    return value * len(work.fit.training) / math.prod(work.fit.training.shape)


def _average(work: Calculation, question: Question, value: float) -> float:
    return value + work(Question("mean")) if _bias(work, question).used else value


def _average_of_all_cells(work: Calculation, question: Question, value: float) -> float:
    bias, cells = _bias(work, question), work.fit.training.shape[question.user is not None]
    return bias.rating_total / cells - work(Question("mean")) if bias.used else value


def _after_user_biases(work: Calculation, question: Question, value: float) -> float:
    users = [user for user, _ in _bias(work, question).cells]
    return value - float(work.fit.user_bias[users].mean()) if users else value


def _zero(work: Calculation, question: Question, value: float) -> float:
    return 0.0


def _plain(method: Method) -> bool:
    return not method.fitted_biases


def _two_biases(method: Method) -> bool:
    return method.has_bias("user") and method.has_bias("movie")


MISTAKES = (
    Mistake(
        "test-included",
        ("mean", *BIASES, "similarity"),
        ("baseline", "error", *FROM_SIMILARITY),
        "counting the test ratings too",
        "Counted the test ratings",
        TEST_HINT,
        with_test=True,
    ),
    Mistake(
        "test-included",
        BIASES,
        ("baseline",),
        "counting the test ratings in the average",
        "Counted the test ratings in the average",
        TEST_HINT,
        with_test=True,
        changes={"mean": _training_mean},
    ),
    Mistake(
        "blanks-counted",
        ("mean",),
        (),
        "dividing by the number of cells",
        "Divided by all the cells",
        BLANK_HINT,
        changes={"mean": _mean_of_all_cells},
    ),
    Mistake(
        "average-only",
        BIASES,
        (),
        "not subtracting the mean",
        "Did not subtract the mean",
        "A bias says how far an average lies above or below something.",
        changes=dict.fromkeys(BIASES, _average),
        under=lambda method: method.baseline != "regularized",
    ),
    Mistake(
        "wrong-sign",
        BIASES,
        ("baseline",),
        "subtracting the average from the mean",
        "Subtracted the average from the mean",
        "Ratings that run above the mean should push a prediction up. Which sign does that take?",
        changes=dict.fromkeys(BIASES, negated),
    ),
    Mistake(
        "blanks-counted",
        BIASES,
        (),
        "dividing by the number of cells",
        "Divided by all the cells",
        BLANK_HINT,
        changes=dict.fromkeys(BIASES, _average_of_all_cells),
        under=_plain,
    ),
    Mistake(
        "plain-averages",
        BIASES,
        ("baseline",),
        "taking a bias as the plain average minus the mean",
        "Took the plain average minus the mean",
        "In this method the biases are fitted together, so each depends on the others.",
        options={"baseline": "averages"},
        under=lambda method: method.fitted_biases,
    ),
    Mistake(
        "users-first",
        ("movie-bias",),
        (),
        "taking the users' biases off the ratings first",
        "Took the users' biases off first",
        "Some books do that. In this method a movie's bias needs only its own ratings and the mean.",
        changes={"movie-bias": _after_user_biases},
        under=lambda method: method.baseline == "averages",
    ),
    Mistake(
        "unclipped",
        ("baseline",),
        ("error", "similarity", *FROM_SIMILARITY),
        "building on the baseline before it is clipped",
        "Used the baseline before clipping",
        "Is every baseline that you used a rating that someone could give?",
        options={"clip": "final"},
        under=lambda method: method.clip == "always",
    ),
    Mistake(
        "unclipped",
        ("baseline", "neighborhood"),
        ("error", "rmse"),
        "not clipping",
        "Did not clip to the scale",
        CLIP_HINT,
        options={"clip": "never"},
    ),
    Mistake(
        "clipped",
        ("baseline", "neighborhood"),
        ("error", "rmse"),
        "clipping to the scale",
        "Clipped to the scale",
        "Other methods do that, but this one leaves a prediction where it falls.",
        options={"clip": "always"},
        under=lambda method: method.clip == "never",
    ),
    Mistake(
        "one-bias",
        ("baseline",),
        ("error",),
        "leaving out the movie's bias",
        "Left out the movie's bias",
        ONE_BIAS_HINT,
        changes={"movie-bias": _zero},
        under=_two_biases,
    ),
    Mistake(
        "one-bias",
        ("baseline",),
        ("error",),
        "leaving out the user's bias",
        "Left out the user's bias",
        ONE_BIAS_HINT,
        changes={"user-bias": _zero},
        under=_two_biases,
    ),
    Mistake(
        "wrong-sign",
        ("error",),
        (),
        "subtracting the rating from the prediction",
        "Subtracted the rating from the prediction",
        "An error is what you would add to the prediction to reach the rating.",
        changes={"error": negated},
    ),
)
