"""Mistakes in an RMSE and its steps."""

import math

import numpy as np

from webapp.model.scores import rmse
from webapp.practice.calculation import Calculation
from webapp.practice.mistakes.mistake import Mistake
from webapp.practice.question import Question


def _training_rmse(work: Calculation, question: Question, value: float) -> float:
    return rmse(work.errors(question, work.fit.training)) or 0.0


def _all_rmse(work: Calculation, question: Question, value: float) -> float:
    return rmse(work.errors(question, work.table.ratings)) or 0.0


MISTAKES = (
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
)
