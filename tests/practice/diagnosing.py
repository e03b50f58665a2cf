"""How often a wrong solution's mistake is named, on generated tables."""

from collections import Counter

import numpy as np

from tests.practice.solutions import BUGS, solve
from webapp.practice.checker import check
from webapp.practice.exercises import exercise
from webapp.practice.wording import MOST_NAMED

OWN_SKILLS = {"user_bias": ("user-bias", "movie-bias"), "movie_bias": ("movie-bias",)}


def arrays(table):
    height, width = table.ratings.shape
    return table.ratings.at(np.arange(height)[:, None], np.arange(width))


def typed(question, stages, more):
    """Return the number that a solution gives for a question."""
    match question.skill:
        case "mean":
            return stages["mean"]
        case "user-bias" | "movie-bias":
            return stages[question.skill.replace("-", "_")][question.line]
        case "similarity":
            return stages["similarity"][question.pair]
        case "neighbor":
            return more["neighbor"][question.line]
        case "rmse":
            return more["mean's rmse"] if question.predictor == "mean" else stages["rmse"]
    return {**stages, **more}[question.skill][question.cell]


def outcome(right, names, name):
    if right:
        return "taken as right"
    return "no name" if not names else "named" if name in names else "another"


def tally(seeds):
    """Count outcomes by (way of answering, whether the bug has a name). Only a bug that changes the answer counts."""
    counts = {}

    def count(way, name, result):
        counts.setdefault((way, name is not None), Counter())[result] += 1

    for seed in seeds:
        made = exercise(seed)
        ratings, test = arrays(made.table)
        sound = solve(ratings, test)
        for key in made.answer_keys():
            verdict = key.mark(round(typed(key.question, *solve(ratings, test, decimals=2)), 2))
            count("sound, by hand", "", "right" if verdict.right else "marked wrong")
        for bug, (stage, name) in BUGS.items():
            exact, by_hand = solve(ratings, test, bug), solve(ratings, test, bug, decimals=2)
            moved = {each: np.abs(exact[0][each] - sound[0][each]) for each in sound[0]}
            np.fill_diagonal(moved["similarity"], 0)
            if any(each.max() > 0.02 for each in moved.values()):
                report = check(made.table, made.work.fit, exact[0])
                count("code, every stage", name, outcome(report.right, report.mistakes, name))
            if moved["neighborhood"].max() > 0.02:
                report = check(made.table, made.work.fit, {"neighborhood": exact[0]["neighborhood"]})
                count("code, the predictions alone", name, outcome(report.right, report.mistakes, name))
            for key in made.answer_keys() if bug != "keeps the diagonal" else []:  # which nobody does by hand
                own = key.question.skill in OWN_SKILLS.get(stage, (stage,))
                last = key.question.predictor == "neighborhood" and stage != "rmse"
                if (own or last) and abs(typed(key.question, *exact) - key.answer) > 0.02:
                    verdict = key.mark(round(typed(key.question, *by_hand), 2))
                    names = [mistake.name for mistake in verdict.mistakes[:MOST_NAMED]]
                    count(
                        "by hand, at its step" if own else "by hand, the last RMSE alone",
                        name,
                        outcome(verdict.right, names, name),
                    )
    return counts
