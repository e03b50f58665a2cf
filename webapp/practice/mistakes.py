"""What students get wrong. Each mistake is a small change to the real calculation."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from webapp.model.bias_working import BiasWorking, bias_working
from webapp.model.method import Method
from webapp.model.scores import rmse
from webapp.practice.calculation import Calculation, Change
from webapp.practice.descent import PENALTY, STEP
from webapp.practice.question import Question

BIASES = ("user-bias", "movie-bias")
TO_NEIGHBORHOOD = ("neighborhood", "rmse")
FROM_SIMILARITY = ("neighbor", *TO_NEIGHBORHOOD)
UPDATES = ("taste", "trait")
FEW = 30


@dataclass(frozen=True, eq=False)
class Mistake:
    """Several may share a name, where one slip can be made at several steps or in several ways."""

    name: str
    at: tuple[str, ...]  # the skills at which it is made
    reaches: tuple[str, ...]  # the later skills whose answers are searched for it too
    by: str  # completes "3.67 is what you get by …"
    label: str  # names it in a list of wrong answers
    hint: str  # never gives the answer
    options: Mapping[str, object] = field(default_factory=dict)
    changes: Mapping[str, Change] = field(default_factory=dict)
    with_test: bool = False
    under: Callable[[Method], bool] = lambda method: True
    by_hand: bool = True  # False for one that only a program would make

    def applies(self, method: Method) -> bool:
        """Say whether it is a mistake under this method, rather than the method's own rule."""
        differs = (method.applies(name) and getattr(method, name) != value for name, value in self.options.items())
        return self.under(method) and (not self.options or any(differs))

    def made_in(self, right: Calculation) -> Calculation:
        return right.altered(self.options, self.changes, self.with_test)


def _bias(work: Calculation, question: Question) -> BiasWorking:
    return bias_working(work.fit, "movie" if question.user is None else "user", question.line)


def _stepped(**settings: float) -> dict[str, Change]:
    """Take a step of gradient descent with another size or penalty."""

    def change(work: Calculation, question: Question, value: float) -> float:
        miss = work(question._replace(skill="miss"))
        return work.descent(question.cell).moved(miss, **settings)[question.skill]

    return dict.fromkeys(UPDATES, change)


def _new_taste(work: Calculation, question: Question, value: float) -> float:
    return work.descent(question.cell).with_new_taste(work(question._replace(skill="miss")))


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


def _own_neighbor(work: Calculation, question: Question, value: float) -> float:
    rating = work.fit.training.at(*question.cell)[0].item()
    return work(Question("baseline", *question.cell)) if math.isnan(rating) else rating


def _highest(work: Calculation, question: Question, value: float) -> float:
    count = work.fit.training.shape[work.method.between == "movies"]
    if count > FEW:  # among so many, some are positive, and it is the same as passing over the negative ones
        return value
    similarities = {
        other: work.pair(question.line, other).similarity for other in range(count) if other != question.line
    }
    return max((other for other in similarities if similarities[other]), key=lambda other: similarities[other] or 0)


def _from_the_highest(work: Calculation, question: Question, value: float) -> float:
    by_movie = work.method.between == "movies"
    line, rater = question.cell[by_movie], question.cell[not by_movie]
    if math.isnan(highest := work(Question.about("neighbor", work.method, line))):
        return value
    cell = (rater, int(highest)) if by_movie else (int(highest), rater)
    trained = work.fit.training.find(*cell) >= 0
    sign = math.copysign(1, work.pair(line, int(highest)).similarity or 0)
    return work.clip(work.working(*question.cell).start + (sign * work(Question("error", *cell)) if trained else 0))


def _negated(work: Calculation, question: Question, value: float) -> float:
    return -value


def _zero(work: Calculation, question: Question, value: float) -> float:
    return 0.0


def _training_rmse(work: Calculation, question: Question, value: float) -> float:
    return rmse(work.errors(question, work.fit.training)) or 0.0


def _all_rmse(work: Calculation, question: Question, value: float) -> float:
    return rmse(work.errors(question, work.table.ratings)) or 0.0


def _plain(method: Method) -> bool:
    return method.baseline in ("averages", "user-mean", "movie-mean")


def _two_biases(method: Method) -> bool:
    return method.baseline not in ("user-mean", "movie-mean")


def _by_errors(method: Method) -> bool:
    return method.combine == "errors"


TEST_HINT = "The test ratings are kept back to check the predictions, so nothing may be worked out from them."
ONE_BIAS_HINT = "The baseline knows something about the user and something about the movie."

# Where two give the same number, the earlier is named first.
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
        "A blank is not a rating of 0, and a test rating is kept back. How many ratings did you add up?",
        changes={"mean": _mean_of_all_cells},
    ),
    Mistake(
        "average-only",
        BIASES,
        (),
        "stopping at the average",
        "Did not subtract the mean",
        "A bias says how far that average lies above or below something.",
        changes=dict.fromkeys(BIASES, _average),
    ),
    Mistake(
        "wrong-sign",
        BIASES,
        ("baseline",),
        "subtracting the average from the mean",
        "Subtracted the average from the mean",
        "Ratings that run above the mean should push a prediction up. Which sign does that take?",
        changes=dict.fromkeys(BIASES, _negated),
    ),
    Mistake(
        "blanks-counted",
        BIASES,
        (),
        "dividing by the number of cells",
        "Divided by all the cells",
        "A blank is not a rating of 0, and a test rating is kept back. How many ratings did you add up?",
        changes=dict.fromkeys(BIASES, _average_of_all_cells),
        under=_plain,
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
        "Is every prediction a rating that someone could give?",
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
        changes={"error": _negated},
    ),
    Mistake(
        "raw-ratings",
        ("similarity",),
        FROM_SIMILARITY,
        "comparing the ratings themselves",
        "Compared the ratings themselves",
        "Ratings are all positive, so any two lists of them look alike. What does this method subtract first?",
        options={"center": "none"},
    ),
    Mistake(
        "whole-lengths",
        ("similarity",),
        FROM_SIMILARITY,
        "taking each length over all of its training cells",
        "Took the lengths over unshared cells too",
        "The lengths below the line use the same cells as the products above it.",
        options={"norm": "all"},
    ),
    Mistake(
        "shared-lengths",
        ("similarity",),
        FROM_SIMILARITY,
        "taking each length over just the shared cells",
        "Took the lengths over shared cells only",
        "In this method a length counts every training cell, shared or not.",
        options={"norm": "shared"},
    ),
    Mistake(
        "shared-mean",
        ("similarity",),
        FROM_SIMILARITY,
        "subtracting averages over just the shared cells",
        "Subtracted averages over shared cells only",
        "That is Pearson's correlation. Which ratings does this method average?",
        options={"center": "shared-mean"},
        under=lambda method: method.center in ("user-mean", "movie-mean"),
    ),
    Mistake(
        "whole-mean",
        ("similarity",),
        FROM_SIMILARITY,
        "subtracting each user's average over all their ratings",
        "Subtracted averages over all the ratings",
        "In Pearson's correlation, everything is worked out from the shared cells.",
        options={"center": "user-mean"},
        under=lambda method: (method.center, method.between) == ("shared-mean", "users"),
    ),
    Mistake(
        "no-root",
        ("similarity",),
        (),
        "dividing by the sums of squares without their roots",
        "Left out the square roots",
        "A sum of squares is not yet a length.",
        changes={"similarity": lambda work, question, value: value / (math.prod(work.lengths(question)) or 1)},
    ),
    Mistake(
        "not-divided",
        ("similarity",),
        (),
        "stopping at the sum of the products",
        "Did not divide by the lengths",
        "That sum grows with the size of the numbers. What turns it into a cosine?",
        changes={"similarity": lambda work, question, value: value * math.prod(work.lengths(question))},
    ),
    Mistake(
        "wrong-sign",
        ("neighborhood",),
        ("rmse",),
        "adding the error",
        "Added the error, though the similarity is negative",
        "Look at the sign of the similarity: what does it say when the neighbor's rating is higher than expected?",
        changes={
            "neighborhood": lambda work, question, value: work.recombined(
                question, lambda term, part: -part if term.similarity < 0 else part
            )
        },
    ),
    Mistake(
        "reversed-error",
        ("error",),
        ("neighborhood",),
        "taking the error as prediction − rating",
        "Took the error the wrong way round",
        "When a similar neighbor's rating is higher than its baseline, which way should this prediction move?",
        changes={"neighborhood": lambda work, question, value: work.recombined(question, lambda term, part: -part)},
        under=_by_errors,
    ),
    Mistake(
        "positive-only",
        ("neighbor",),
        TO_NEIGHBORHOOD,
        "passing over negative similarities",
        "Passed over a negative similarity",
        "A reliable opposite tells you as much as a reliable twin.",
        options={"rank": "positive"},
    ),
    Mistake(
        "positive-only",
        ("neighbor",),
        TO_NEIGHBORHOOD,
        "ranking by value instead of by size",
        "Ranked by value instead of by size",
        "A reliable opposite tells you as much as a reliable twin.",
        changes={"neighbor": _highest, "neighborhood": _from_the_highest},
        under=lambda method: (method.rank, method.k, method.pool, method.damping) == ("absolute", 1, "nearest", 0),
    ),
    Mistake(
        "by-size",
        ("neighbor",),
        TO_NEIGHBORHOOD,
        "letting a negative similarity count",
        "Let a negative similarity count",
        "In this method a neighbor has to be alike, not opposite.",
        options={"rank": "absolute"},
        under=_by_errors,
    ),
    Mistake(
        "baseline-only",
        ("neighborhood",),
        ("rmse",),
        "stopping at the baseline",
        "Stopped at the baseline",
        "There is a neighbor with a training rating here. What does it add?",
        changes={"neighborhood": lambda work, question, value: work(Question("baseline", *question.cell))},
    ),
    Mistake(
        "times-similarity",
        ("neighborhood",),
        ("rmse",),
        "multiplying by the similarity without dividing by its size",
        "Multiplied by the similarity, and did not divide",
        "Similarities only share out the weight among the neighbors. With one neighbor, how much does it get?",
        changes={
            "neighborhood": lambda work, question, value: work.recombined(
                question, lambda term, part: part * work.working(*question.cell).divisor
            )
        },
    ),
    Mistake(
        "next-neighbor",
        ("neighborhood",),
        ("rmse",),
        "moving on to the next neighbor",
        "Moved on to the next neighbor",
        "What does this method do when a nearest neighbor has no training rating to offer?",
        options={"pool": "rated"},
    ),
    Mistake(
        "nearest-only",
        ("neighborhood",),
        ("rmse",),
        "choosing the neighbors before seeing which have a rating",
        "Chose a neighbor that has no rating",
        "This method chooses among those that have a training rating to offer.",
        options={"pool": "nearest"},
    ),
    Mistake(
        "unclipped",
        ("neighborhood",),
        ("rmse",),
        "not clipping the result",
        "Did not clip the result",
        "Is every prediction a rating that someone could give?",
        changes={"neighborhood": lambda work, question, value: work.working(*question.cell).raw_neighborhood},
    ),
    Mistake(
        "own-neighbor",
        ("neighborhood",),
        (),
        "letting each one be its own nearest neighbor",
        "Let each be its own neighbor",
        "Everything is perfectly similar to itself. Leave the diagonal out when you look for the nearest.",
        changes={"neighborhood": _own_neighbor},
        under=lambda method: (method.k, method.pool) == (1, "nearest"),
        by_hand=False,
    ),
    Mistake(
        "between-users",
        ("neighborhood",),
        (),
        "comparing users instead of movies",
        "Compared users",
        "In this method the vectors are columns, and a neighbor is another movie.",
        options={"between": "users"},
        by_hand=False,
    ),
    Mistake(
        "no-root",
        ("rmse",),
        (),
        "leaving out the square root",
        "Left out the square root",
        "Read the name backward: error, square, mean, and then?",
        changes={"rmse": lambda work, question, value: value**2},
    ),
    Mistake(
        "absolute",
        ("rmse",),
        (),
        "averaging the errors' sizes",
        "Averaged the errors' sizes, with no squares",
        "That is the mean absolute error. What does the S in RMSE do to a large miss?",
        changes={"rmse": lambda work, question, value: float(np.abs(work.errors(question)).mean())},
    ),
    Mistake(
        "root-then-divide",
        ("rmse",),
        (),
        "taking the root before dividing",
        "Took the root, and then divided",
        "It is the root of a mean. Which of the two comes first?",
        changes={"rmse": lambda work, question, value: value / math.sqrt(len(work.scored(question)))},
    ),
    Mistake(
        "not-divided",
        ("rmse",),
        (),
        "taking the root of the sum",
        "Did not divide by the number of cells",
        "That would grow with every test cell. What does the M in RMSE stand for?",
        changes={"rmse": lambda work, question, value: value * math.sqrt(len(work.scored(question)))},
    ),
    Mistake(
        "training-cells",
        ("rmse",),
        (),
        "scoring the training cells",
        "Scored the training cells",
        "A predictor has already seen those ratings. Which cells were kept back to check it?",
        changes={"rmse": _training_rmse},
    ),
    Mistake(
        "all-cells",
        ("rmse",),
        (),
        "scoring every rated cell",
        "Scored every rated cell",
        "A predictor has already seen most of those ratings. Which cells were kept back to check it?",
        changes={"rmse": _all_rmse},
    ),
    Mistake(
        "absolute",
        ("square", "mean-square"),
        (),
        "taking an error's size instead of its square",
        "Did not square",
        "Multiply an error by itself.",
        changes={"square": lambda work, question, value: math.sqrt(value)},
    ),
    Mistake(
        "wrong-sign",
        ("square", "mean-square"),
        (),
        "keeping a minus sign through the square",
        "Kept the minus sign",
        "What is a negative number times a negative number?",
        changes={"square": lambda work, question, value: math.copysign(value, work(question._replace(skill="error")))},
    ),
    Mistake(
        "not-divided",
        ("mean-square",),
        (),
        "stopping at the sum",
        "Did not divide by the number of cells",
        "That would grow with every test cell.",
        changes={"mean-square": lambda work, question, value: value * len(work.scored(question))},
    ),
    Mistake(
        "wrong-sign",
        ("miss", *UPDATES),
        (),
        "taking the miss as prediction − rating",
        "Turned the miss around",
        "If the rating is above the prediction, should the prediction go up or down?",
        changes={"miss": lambda work, question, value: -value},
    ),
    Mistake(
        "baseline-only",
        ("miss",),
        UPDATES,
        "leaving taste × trait out of the prediction",
        "Left out taste × trait",
        "The baseline is only where the prediction starts.",
        changes={"miss": lambda work, question, value: work(question._replace(skill="error"))},
    ),
    Mistake(
        "wrong-sign",
        UPDATES,
        (),
        "subtracting the step instead of adding it",
        "Stepped the wrong way",
        "A step should make the miss smaller. Would yours?",
        changes=_stepped(step=-STEP),
    ),
    Mistake(
        "penalty-added",
        UPDATES,
        (),
        "adding the penalty instead of subtracting it",
        "Added the penalty",
        "The penalty pulls toward zero.",
        changes=_stepped(penalty=-PENALTY),
    ),
    Mistake(
        "no-penalty",
        UPDATES,
        (),
        "leaving out the penalty",
        "Left out the penalty",
        "Each step also pulls the number a little toward zero.",
        changes=_stepped(penalty=0),
    ),
    Mistake(
        "new-taste",
        ("trait",),
        (),
        "using the new taste",
        "Used the new taste",
        "Both updates start from the numbers as they were before the step.",
        changes={"trait": _new_taste},
    ),
)


def mistakes_for(skill: str, method: Method) -> list[Mistake]:
    """Return the mistakes that could explain an answer: those made at this step, and then those made earlier."""
    possible = [mistake for mistake in MISTAKES if mistake.by_hand and mistake.applies(method)]
    return [each for each in possible if skill in each.at] + [each for each in possible if skill in each.reaches]
