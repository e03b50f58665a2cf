"""Between the import preview and the reader."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import cast, get_args

from webapp.files.reader import Choices, Reading, Role, Shape, Source, read
from webapp.model.errors import InputError
from webapp.model.limits import MAX_REFIT_RATINGS
from webapp.model.method import PRESETS
from webapp.model.table import Table
from webapp.page.edits import read_scale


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

    def __init__(self, source: Source) -> None:
        self._source = source
        self.choices = Choices()
        self.reading = read(source)
        self.problem = ""  # why the last change was refused, which also stops the import

    def change(self, form: Mapping[str, str]) -> None:
        """Take in the one control that the form names as changed, and read the file again."""
        try:
            self.choices, self.problem = self._chosen(form), ""
        except InputError as error:
            self.problem = str(error)
            raise
        self.reading = read(self._source, self.choices)

    def _chosen(self, form: Mapping[str, str]) -> Choices:
        choices, changed = self.choices, form.get("changed", "")
        value = form.get(changed, "")
        match changed.split("-"):
            case ["answer", number] if self.reading.question:
                return dict(enumerate(each.choices for each in self.reading.question.answers)).get(int(number), choices)
            case ["sheet"]:
                return Choices(sheet=value)
            case ["shape"]:
                shape: Shape = "list" if value.startswith("list") else "grid"
                # A column's use means something else in the other shape, so only those left out stay chosen.
                same = shape == self.reading.layout.shape
                columns = {number: role for number, role in choices.columns.items() if same or role == "ignore"}
                return replace(choices, shape=shape, transpose=value.endswith("turned"), columns=columns)
            case ["header"]:
                if not (value.isdecimal() and len(value) < 8):
                    raise InputError("The row of headings is a row's number, or 0 for none.")
                return replace(choices, header=int(value))
            case ["column", number] if value in get_args(Role):
                return choices.with_column(int(number), cast(Role, value))
            case ["row", number]:
                return choices.with_row(int(number), bool(value))
            case ["blanks"]:
                return replace(choices, blanks=tuple(mark.strip() for mark in re.split(r";|, ", value) if mark.strip()))
            case ["scale"]:
                return replace(choices, scale=read_scale(form))
        return choices
