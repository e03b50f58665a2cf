"""Questions and verdicts as plain text, the same on a screen, on paper and in a notebook."""

from typing import NamedTuple

from webapp.model.table import Table
from webapp.practice.marking import Verdict
from webapp.practice.numbers import written
from webapp.practice.question import Question
from webapp.practice.skills import SKILLS

MOST_NAMED = 3


class Feedback(NamedTuple):
    headline: str
    hint: str = ""


def compared_names(table: Table) -> tuple[str, ...]:
    """Return the names of what the method compares, by the numbers that a neighbor is given as."""
    return table.movies if table.method.between == "movies" else table.users


def label(table: Table, question: Question) -> str:
    """Name the number that is asked for: "B's bias"."""
    return _filled(SKILLS[question.skill].label, table, question)


def prompt(table: Table, question: Question) -> str:
    """Ask for it: "What is B's bias?"."""
    return _filled(SKILLS[question.skill].prompt, table, question)


def hint(table: Table, question: Question) -> str:
    """Help with a wrong answer that no mistake explains."""
    return _filled(SKILLS[question.skill].hint, table, question)


def choices(table: Table, question: Question) -> list[tuple[int, str]]:
    """Return the answers to choose from, with their names, or none where the answer is a number."""
    names = compared_names(table) if SKILLS[question.skill].choice else ()
    return [(line, name) for line, name in enumerate(names) if line != question.line]


def answer_text(table: Table, question: Question, value: float, decimals: int = 2) -> str:
    """Write an answer, right or wrong: a number, or a neighbor's name."""
    return compared_names(table)[int(value)] if SKILLS[question.skill].choice else written(value, decimals)


def feedback(table: Table, question: Question, verdict: Verdict) -> Feedback:
    """Say what gives the student's answer, never what the student did, and never the right answer."""
    answer = answer_text(table, question, verdict.value, decimals=4)
    if verdict.right:
        return Feedback(f"{answer} is right.")
    if verdict.follows:
        return Feedback(
            f"{answer} follows from your earlier answer.", "This step is sound, and the slip came before it."
        )
    if not (named := verdict.mistakes[:MOST_NAMED]):
        return Feedback(f"{answer} is not right.", hint(table, question))
    ways = ", or by ".join(mistake.by for mistake in named)
    return Feedback(f"{answer} is what you get by {ways}.", " ".join(mistake.hint for mistake in named[:2]))


def _filled(text: str, table: Table, question: Question) -> str:
    user = "" if question.user is None else table.users[question.user]
    movie = "" if question.movie is None else table.movies[question.movie]
    return text.format(
        user=user,
        movie=movie,
        line=user or movie,
        other="" if question.other is None else compared_names(table)[question.other],
        predictor=question.predictor or "baseline",
        cells=question.cells or "test",
        compared=table.method.between.removesuffix("s"),
    )
