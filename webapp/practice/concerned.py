"""The cells that light up after a wrong answer."""

from webapp.practice.attempt import Attempt
from webapp.practice.calculation import cells_of
from webapp.practice.question import Cell


def cells_concerned(attempt: Attempt) -> list[Cell]:
    """Return the cells that a wrong answer concerns: those that its mistake misuses, or else those to use."""
    step, work = attempt.last, attempt.work
    if step is None or step.state not in ("wrong", "shown"):
        return []
    question, (height, width) = step.question, work.table.ratings.shape
    mistake = step.verdict.mistakes[0].name if step.verdict and step.verdict.mistakes else ""
    test, training = set(cells_of(work.test)), set(cells_of(work.fit.training))
    scope = {(row, column) for row in range(height) for column in range(width)}
    match question.skill:
        case "rmse":
            return list(test)
        case "error" | "miss" | "taste" | "trait":
            return [question.cell]
        case "neighborhood":
            chosen = all(each.settled for each in attempt.steps if each.question.skill == "neighbor")
            return [(term.user, term.movie) for term in work.working(*question.cell).terms if chosen]
        case "similarity":
            shared = {cell for cells in work.shared_cells(question) for cell in cells}
            scope = {cell for cell in scope if cell[work.method.between == "movies"] in question.pair}
            training = training - shared if mistake in ("whole-lengths", "shared-lengths") else shared
        case "user-bias" | "movie-bias" | "baseline":
            scope = {cell for cell in scope if cell[0] == question.user or cell[1] == question.movie}
        case "neighbor":
            return []
    return list(scope & {"test-included": test, "blanks-counted": scope - training}.get(mistake, training))
