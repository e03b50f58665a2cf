"""Mistakes in choosing a neighbor, and in predicting from it."""

import math

from webapp.model.method import Method
from webapp.practice.calculation import Calculation
from webapp.practice.mistakes.mistake import CLIP_HINT, TO_NEIGHBORHOOD, Mistake
from webapp.practice.question import Question

FEW = 30
OPPOSITE_HINT = "A reliable opposite tells you as much as a reliable twin."


def _own_neighbor(work: Calculation, question: Question, value: float) -> float:
    rating = work.fit.training.at(*question.cell)[0].item()
    return work(Question("baseline", *question.cell)) if math.isnan(rating) else rating


def _candidates(work: Calculation, question: Question) -> dict[int, float]:
    """Return the similarities that a neighbor is chosen from, or none where they are too many to go through."""
    count = work.fit.training.shape[work.method.between == "movies"]
    others = [other for other in range(count) if other != question.line] if count <= FEW else []
    return {other: similarity for other in others if (similarity := work.pair(question.line, other).similarity)}


def _highest(work: Calculation, question: Question, value: float) -> float:
    similarities = _candidates(work, question)
    return max(similarities, key=similarities.__getitem__, default=value)


def _last_of_a_tie(work: Calculation, question: Question, value: float) -> float:
    by_size = work.method.rank == "absolute"
    ranks = {other: round(abs(each) if by_size else each, 9) for other, each in _candidates(work, question).items()}
    return max((other for other in ranks if ranks[other] == ranks[int(value)]), default=value)


def _from_the_highest(work: Calculation, question: Question, value: float) -> float:
    by_movie = work.method.between == "movies"
    line, rater = question.cell[by_movie], question.cell[not by_movie]
    if math.isnan(highest := work(Question.about("neighbor", work.method, line))):
        return value
    cell = (rater, int(highest)) if by_movie else (int(highest), rater)
    trained = work.fit.training.find(*cell) >= 0
    sign = math.copysign(1, work.pair(line, int(highest)).similarity or 0)
    return work.clip(work.working(*question.cell).start + (sign * work(Question("error", *cell)) if trained else 0))


def _by_errors(method: Method) -> bool:
    return method.combine == "errors"


MISTAKES = (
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
        OPPOSITE_HINT,
        options={"rank": "positive"},
    ),
    Mistake(
        "positive-only",
        ("neighbor",),
        TO_NEIGHBORHOOD,
        "ranking by value instead of by size",
        "Ranked by value instead of by size",
        OPPOSITE_HINT,
        changes={"neighbor": _highest, "neighborhood": _from_the_highest},
        under=lambda method: (method.rank, method.k, method.pool, method.damping) == ("absolute", 1, "nearest", 0),
    ),
    Mistake(
        "later-tie",
        ("neighbor",),
        (),
        "giving a tie to the later one",
        "Gave a tie to the later one",
        "Another is exactly as near. Which of them does this method take?",
        changes={"neighbor": _last_of_a_tie},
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
        CLIP_HINT,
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
)
