"""Mistakes in a similarity."""

import math

from webapp.practice.mistakes.mistake import FROM_SIMILARITY, Mistake

MISTAKES = (
    Mistake(
        "raw-ratings",
        ("similarity",),
        FROM_SIMILARITY,
        "comparing the ratings themselves",
        "Compared the ratings themselves",
        "Any two lists of positive ratings look alike. What does this method subtract first?",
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
)
