"""A layout while it is being guessed."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from webapp.files.formats.sheet import Codes, Sheet
from webapp.files.guess.content import Content
from webapp.files.layout import Answer, Choices, Layout, Question, Role, Shape, flags_for
from webapp.model.ratings import Index
from webapp.model.scale import Scale


@dataclass(eq=False)
class Draft:
    sheet: Sheet
    choices: Choices
    body: Index  # the rows that hold ratings, counted from 0
    stated: Scale | None = None  # from an exported grid's corner
    header: int = 0
    headings: list[str] = field(default_factory=list)
    contents: list[Content] = field(default_factory=list)
    shape: Shape = "grid"
    transposed: bool = False
    rows_left_out: dict[int, str] = field(default_factory=dict)
    question: Question | None = None

    def having(self, role: Role | None) -> list[Content]:
        return [column for column in self.contents if column.role == role]

    def cells(self, columns: Iterable[Content]) -> Codes:
        """Return the body's cells in some columns."""
        return self.sheet.codes[np.ix_(self.body, np.array([column.number - 1 for column in columns], np.intp))]

    def leave_out(self, indexes: Iterable[int], why: str) -> None:
        if indexes := [index for index in indexes if not self.choices.rows.get(index + 1)]:
            self.rows_left_out.update({index + 1: why for index in indexes})
            self.body = self.body[~np.isin(self.body, indexes)]

    def ask(self, cause: str, *answers: Answer, row: int = 0, word: str = "") -> None:
        """Put a question, with the likeliest answer first. Only the first question counts."""
        self.question = self.question or Question(cause, answers, row, word)

    def offer(self, label: str, **more: Any) -> Answer:
        """Return an answer that adds to the choices."""
        return Answer(label, self.choices.adding(**more), flags_for(replace(Choices(), **more), self.headings))

    def layout(self) -> Layout:
        return Layout(
            sheet=self.sheet.name,
            shape=self.shape,
            transposed=self.transposed,
            header=self.header,
            columns=tuple(map(Content.column, self.contents)),
            rows_left_out=dict(sorted(self.rows_left_out.items())),
            scale=self.choices.scale or self.stated,
        )
