"""Between the import preview and the reader."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

import numpy as np

from webapp.files.cells import means_blank, number_in, quoted
from webapp.files.layout import Role, Shape
from webapp.files.reader import Choices, Reading, Source, open_source, read
from webapp.model.errors import InputError
from webapp.model.limits import MAX_REFIT_RATINGS
from webapp.model.method import PRESETS
from webapp.model.table import Table
from webapp.page.edits import read_scale

SHOWN_ROWS, SHOWN_COLUMNS = 50, 30
PASTED = "Pasted ratings.txt"  # the name under which the page uploads pasted text
_NUMBERED = re.compile(r"([a-z]+)-([0-9]{1,7})")


def prepared(reading: Reading) -> tuple[Table, str]:
    """Return the table to store, and a sentence about its method if that is not the usual one."""
    if reading.table is None:
        raise InputError(reading.question.cause if reading.question else "The file could not be read.")
    if reading.carries_method or len(reading.table.ratings) <= MAX_REFIT_RATINGS:
        return reading.table, ""
    notice = (
        f"With over {MAX_REFIT_RATINGS:,} ratings, this table starts on the real-data preset,"
        " which was tuned for large, sparse tables. Method changes that."
    )
    return replace(reading.table, method=PRESETS["real-data"]), notice


class Upload:
    """A file that is being previewed, with what the person has settled so far."""

    def __init__(self, source: Source, pasted: str = "") -> None:
        self._source, self.pasted = source, pasted
        self.choices = Choices()
        self.reading = read(source)
        self.name = source.table.name if source.table else source.name
        self.first_row = self._near_question()
        self.problem = ""  # why the last change was refused, which also stops the import

    def change(self, form: Mapping[str, str]) -> None:
        """Take in the one control that the form names as changed, and read the file again."""
        changed = form.get("changed", "")
        if changed == "from":
            self.first_row = _row(form.get("row") or form.get("from", ""), "The first row to show is a row's number.")
            return
        asked = self.reading.question
        try:
            if changed == "text":
                self._source, self.pasted = open_source(form.get("text", "").encode(), PASTED), form.get("text", "")
            choices = self._chosen(changed, form)
            self.reading, self.choices, self.problem = read(self._source, choices), choices, ""
        except InputError as error:
            self.problem = str(error)
            raise
        if self.reading.question and not (asked and asked.row == self.reading.question.row):
            self.first_row = self._near_question()

    def _near_question(self) -> int:
        row = self.reading.question.row if self.reading.question else 0
        return row - 2 if row > 7 else 1

    def sample(self) -> dict[int, list[str]]:
        """Return the first cells of the headings, and of the rows from `first_row` on that are not empty."""
        if (sheet := self.reading.sheet) is None:
            return {}
        start = max(0, min(self.first_row, len(sheet.codes)) - 1)
        rows = (np.flatnonzero(sheet.codes[start : start + 1000].any(axis=1))[:SHOWN_ROWS] + start + 1).tolist()
        rows = sorted({*rows, self.reading.layout.header} - {0})
        return {row: sheet.text(sheet.codes[row - 1, :SHOWN_COLUMNS]) for row in rows}

    def _chosen(self, changed: str, form: Mapping[str, str]) -> Choices:
        choices, layout, value = self.choices, self.reading.layout, form.get(changed, "").strip()
        name, number = (parts[1], int(parts[2])) if (parts := _NUMBERED.fullmatch(changed)) else (changed, -1)
        answers = self.reading.question.answers if self.reading.question else ()
        match name:
            case "answer" if 0 <= number < len(answers):
                return answers[number].choices
            case "sheet":
                return Choices(encoding=choices.encoding, sheet=value)
            case "text":  # Rows and columns may have moved.
                return Choices(blanks=choices.blanks, values=choices.values, scale=choices.scale)
            case "encoding":
                return replace(choices, encoding=value)
            case "shape":
                shape: Shape = "list" if value.startswith("list") else "grid"
                # A column's use means something else in the other shape, so only those left out stay chosen.
                kept = {at: role for at, role in choices.columns.items() if shape == layout.shape or role == "ignore"}
                return replace(choices, shape=shape, transpose=value.endswith("turned"), columns=kept)
            case "header":
                height = len(self.reading.sheet.codes) if self.reading.sheet else 0
                why = f"The row of headings is a number from 1 to {height:,}, or 0 for none."
                return replace(choices, header=_row(value, why, height))
            case "column" if number > 0 and value in get_args(Role):
                return choices.adding(columns={number: value})
            case "row" if number > 0:
                return choices.adding(rows={number: bool(value)})
            case "word" if number >= 0:
                return _with_word(choices, form.get(f"text-{number}", ""), value)
            case "blanks":
                return replace(choices, blanks=tuple(mark.strip() for mark in re.split(r";|, ", value) if mark.strip()))
            case "scale":
                return replace(choices, scale=read_scale(form))
        return choices


def _row(text: str, why: str, last: int = 9_999_999) -> int:
    if not (re.fullmatch(r"[0-9]{1,7}", text.strip()) and int(text) <= last):
        raise InputError(why)
    return int(text)


def _with_word(choices: Choices, word: str, typed: str) -> Choices:
    """Give an answer in words its rating. A dash means not rated, and nothing takes either back."""
    values = {other: value for other, value in choices.values.items() if other != word}
    choices = replace(choices, values=values, blanks=tuple(mark for mark in choices.blanks if mark != word))
    if number := number_in(typed):
        return choices.adding(values={word: number[0]})
    if not means_blank(typed):
        raise InputError(f"Give {quoted(word)} a number, or a dash if it means not rated.")
    return choices.adding(blanks=(word,)) if typed else choices
