"""The ratings in the cells that a layout points to: what is blank, what is wrong, and the scale."""

import math
from dataclasses import dataclass, replace

import numpy as np

from webapp.files.cells import is_time, means_blank, number_in, quoted, written
from webapp.files.draft import Draft, argument
from webapp.files.layout import Answer
from webapp.files.names import folded
from webapp.model.errors import InputError
from webapp.model.limits import MAX_RATINGS
from webapp.model.ratings import Index, Mask, Vector
from webapp.model.scale import LARGEST, Scale

USUAL_SCALES = ((1, 5), (0.5, 5), (1, 7), (1, 10))


@dataclass(frozen=True, eq=False)
class Entries:
    """The ratings in the file's order. Rows count within the body, and columns among those of ratings."""

    rows: Index
    columns: Index
    values: Vector
    test: Mask
    blanks: tuple[str, ...]  # the marks that were read as blank


def read_entries(draft: Draft) -> Entries:
    """Read every cell of ratings, and ask about the first that is neither a number nor blank."""
    sheet = draft.sheet
    cells = draft.cells(draft.having("rating"))
    values = np.full(len(sheet.words), np.nan)
    starred, bad = np.zeros((2, len(sheet.words)), np.bool_)
    blanks = []
    for code in sheet.present(cells):
        word = sheet.words[code]
        if means_blank(word, draft.choices.blanks):
            blanks += [word] * bool(word)
        elif number := number_in(word):
            values[code], starred[code] = number
        else:
            bad[code] = True
    if bad.any():
        _ask_about_text(draft, bad[cells])
    rated = (~np.isnan(values))[cells]
    if (count := np.count_nonzero(rated)) > MAX_RATINGS:
        raise InputError(f"The file has {count:,} ratings, and the limit is {MAX_RATINGS:,}.")
    rows, columns = np.nonzero(rated)
    test = starred[cells[rated]]
    for column in draft.having("set"):
        marks = draft.cells([column])[rows, 0]
        test |= np.isin(marks, [code for code in sheet.present(marks) if _says_test(sheet.words[code])])
    return Entries(rows, columns, values[cells[rated]], test, tuple(blanks))


def _says_test(word: str) -> bool:
    return folded(word) in ("test", "testing", "1", "true", "yes")


def _cell(draft: Draft, row: int, column: int) -> tuple[int, int, str, str]:
    """Return a cell's row and column in the file, its text, and the start of a sentence about it."""
    index, number = int(draft.body[row]), draft.having("rating")[column].number
    text = draft.sheet.words[draft.sheet.codes[index, number - 1]]
    return index + 1, number, text, f"Row {index + 1}, {draft.column(number)} holds {quoted(text)}"


def _blank_answer(draft: Draft, text: str) -> Answer:
    return Answer(f"{quoted(text)} means not rated", draft.choices.with_blank(text), f"--blank {argument(text)}")


def _ask_about_text(draft: Draft, bad: Mask) -> None:
    row, column, text, start = _cell(draft, *divmod(int(bad.argmax()), bad.shape[1]))
    cause = f"{start}, which is not a number."
    if is_time(text):
        cause += " A spreadsheet may have turned the rating into a date."
    if text.startswith("="):
        cause += " Open the file in a spreadsheet and save it, so that its formulas are calculated."
    if (count := np.count_nonzero(bad)) > 1:
        cause += f" It is the first of {count:,} such cells."
    answers = [_blank_answer(draft, text), draft.row_answer(row, False)]
    if draft.shape == "grid":
        answers.append(draft.role_answer("Leave the column out", column, "ignore"))
    draft.ask(f"{cause} Correct the file, or say what to do.", *answers)


def find_scale(draft: Draft, entries: Entries) -> Scale | None:
    """Return the scale that was chosen or stated, or the first usual one that holds every value.

    Ask when a value lies outside it, or when just one value lies beyond 5: a code for blank, or a typo.
    """
    values, given = entries.values, draft.choices.scale or draft.stated
    if given:
        odd = given.outside(values)
        if odd.any():
            _ask_about_values(draft, entries, odd, f"which is outside the scale, {given}")
        return given
    beyond = values > 5
    usual = _usual_scale(values)
    if usual is None:
        odd = (values < 0.5) | (values > 10)
        _ask_about_values(draft, entries, odd if odd.any() else values < 1, "which fits no usual scale")
    elif np.unique(values[beyond]).size == 1:
        _ask_about_values(draft, entries, beyond, "and no other value lies beyond 5")
    elif _one_column_stands_out(entries, beyond):
        _ask_about_values(draft, entries, beyond, "and no other column goes beyond 5")
    else:
        return usual
    return None


def _one_column_stands_out(entries: Entries, beyond: Mask) -> bool:
    """A form's question about hours or ages must not stretch the scale of its movies."""
    columns = entries.columns[beyond]
    if len(columns) < 4 or np.ptp(columns) or entries.columns.max() < 3:
        return False
    return bool(beyond[entries.columns == columns[0]].mean() > 0.75)


def _step(values: Vector) -> float:
    return 0.5 if np.any(values % 1 == 0.5) else 1


def _usual_scale(values: Vector) -> Scale | None:
    for low, high in USUAL_SCALES:
        if np.all((values >= low) & (values <= high)):
            return Scale(low, high, min(low, _step(values)))
    return None


def _holding(values: Vector) -> Scale | None:
    """Return a round scale to offer for some values."""
    least, most = float(values.min()), float(values.max())
    high = next((high for high in (5, 7, 10, 20, 100) if most <= high), math.ceil(most))
    low = 1 if least >= 1 and high <= 10 else min(0, math.floor(least))
    high = math.ceil(most) if least < 0 < most else high
    return Scale(low, high, _step(values)) if max(-low, high) <= LARGEST else None


def _ask_about_values(draft: Draft, entries: Entries, odd: Mask, problem: str) -> None:
    first = int(odd.argmax())
    row, column, _, start = _cell(draft, entries.rows[first], entries.columns[first])
    cause, answers = f"{start}, {problem}.", []
    if np.unique(entries.values[odd]).size <= 2:
        cause += " It may be a code for not rated, a typo or a rating."
        answers.append(_blank_answer(draft, written(entries.values[first])))
    elif (top := entries.values.max()) in (99, 999):  # the usual codes on a wide scale
        answers.append(_blank_answer(draft, written(top)))
    if scale := _holding(entries.values):
        flag = f"--scale {written(scale.low)}:{written(scale.high)}"
        answers.append(Answer(f"The scale is {scale}", replace(draft.choices, scale=scale), flag))
    if np.count_nonzero(odd) > 1 and np.ptp(entries.columns[odd]) == 0 and entries.columns.any():
        answers.append(draft.role_answer("Leave the column out", column, "ignore"))
    elif np.ptp(entries.rows[odd]) == 0:
        answers.append(draft.row_answer(row, False))
    draft.ask(cause, *answers)
