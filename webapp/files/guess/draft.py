"""A layout while it is being guessed, and what each of its columns holds."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from webapp.files.cells import REACH, is_time, means_blank, number_in
from webapp.files.formats.sheet import Codes, Sheet
from webapp.files.layout import Answer, Choices, Column, Layout, Question, Role, Shape, flags_for
from webapp.files.notes import listed
from webapp.files.words import kind
from webapp.model.ratings import Index
from webapp.model.scale import Scale

# A million timestamps say no more than the first few hundred.
_MOST_WORDS = 500


class Content:
    """One column of the body, in the few counts that the guesses go by."""

    def __init__(self, sheet: Sheet, number: int, heading: str, codes: Codes, choices: Choices) -> None:
        self.number, self.heading, self.kind, self.codes = number, heading, kind(heading), codes
        ordered = np.sort(codes[codes != 0])  # np.unique takes twice as long over a wide grid's many columns.
        starts = [0, *((ordered[1:] != ordered[:-1]).nonzero()[0] + 1).tolist(), len(ordered)] if len(ordered) else [0]
        self.filled, self.distinct = len(ordered), len(starts) - 1
        self.numbers = self.times = self.texts = 0  # how many cells hold each
        self.values, self.words, self.starred = list[float](), list[str](), False  # what differs, once each
        for start, end in pairwise(starts[: _MOST_WORDS + 1]):
            word, count = sheet.words[ordered[start]], end - start
            if found := choices.number(word):
                self.numbers += count
                self.values.append(found[0])
                self.starred |= found[1]
            elif is_time(word):
                self.times += count
            elif not means_blank(word, choices.blanks):
                self.texts += count
                self.words.append(word)
        self.unique = self.distinct == len(codes)
        self.repeats = 0 < 1.25 * self.distinct <= self.filled
        self.numeric = 0 < self.numbers >= self.texts + self.times and 2 * len(self.values) >= len(self.words)
        self.large = sum(abs(value) > REACH for value in self.values)
        self.has_small = self.large < len(self.values)
        # Small numbers, perhaps with a typo or a code for blank among them.
        self.like_ratings = self.starred or (self.numeric and self.has_small and self.large <= 2)
        seconds = self.numeric and all(3e8 < value < 3e9 or 3e11 < value < 3e12 for value in self.values)
        stamped = self.times > max(self.texts, len(codes) > 1)
        self.like_times = not self.has_small and (stamped or (seconds and number > 2 and 2 * self.filled > len(codes)))
        first = [found[0] for word in sheet.text(codes[:20]) if (found := number_in(word))] if self.unique else []
        self.running = len(first) > 1 and first[0] in (0, 1) and bool(np.all(np.diff(first) == 1))

    @cached_property
    def vocabulary(self) -> set[str]:
        return {word.casefold() for word in self.words}


@dataclass(eq=False)
class Draft:
    """The first guess about a row or a column stands, and a person's choices come before all guesses."""

    sheet: Sheet
    choices: Choices
    body: Index  # the rows that hold ratings, counted from 0
    stated: Scale | None = None  # from an exported grid's corner
    header: int = 0
    headings: list[str] = field(default_factory=list)
    contents: list[Content] = field(default_factory=list)
    shape: Shape = "grid"
    transposed: bool = False
    roles: dict[int, tuple[Role, str]] = field(default_factory=dict)
    rows_left_out: dict[int, str] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)

    def measure(self) -> None:
        columns = np.ascontiguousarray(self.sheet.codes[self.body].T)
        self.contents = [
            Content(self.sheet, number, heading, codes, self.choices)
            for number, (heading, codes) in enumerate(zip(self.headings, columns, strict=True), 1)
        ]

    def undecided(self) -> list[Content]:
        return [column for column in self.contents if column.number not in self.roles]

    def having(self, role: Role) -> list[Content]:
        return [column for column in self.contents if self.roles.get(column.number, ("",))[0] == role]

    def cells(self, columns: list[Content]) -> Codes:
        """Return the body's cells in some columns."""
        places = np.array([column.number - 1 for column in columns], np.intp)
        return self.sheet.codes[np.ix_(self.body, places)]

    def column(self, column: Content) -> Column:
        return Column(column.number, column.heading, *self.roles.get(column.number, ("ignore", "")))

    def decide(self, column: Content, role: Role, why: str) -> None:
        self.roles.setdefault(column.number, (role, why))

    def leave_out(self, indexes: list[int], why: str) -> None:
        if indexes := [index for index in indexes if not self.choices.rows.get(index + 1)]:
            self.rows_left_out.update({index + 1: why for index in indexes})
            self.body = self.body[~np.isin(self.body, indexes)]

    def ask(self, cause: str, *answers: Answer, row: int = 0, word: str = "") -> None:
        """Put a question, with the likeliest answer first."""
        self.questions.append(Question(cause, answers, row, word))

    def offer(self, label: str, **more: Any) -> Answer:
        """Return an answer that adds to the choices."""
        return Answer(label, self.choices.adding(**more), flags_for(replace(Choices(), **more), self.headings))

    def column_offers(self, *columns: Content) -> tuple[Answer, Answer]:
        numbers = [column.number for column in columns]
        labels = "Leave the column out", "It holds ratings"
        leave, keep = (f"Leave out columns {listed(numbers)}", "They hold ratings") if numbers[1:] else labels
        ignored, rated = dict.fromkeys(numbers, "ignore"), dict.fromkeys(numbers, "rating")
        return self.offer(leave, columns=ignored), self.offer(keep, columns=rated)

    def row_offers(self, row: int) -> tuple[Answer, Answer]:
        return self.offer(f"Leave out row {row}", rows={row: False}), self.offer(f"Keep row {row}", rows={row: True})

    def doubt_columns(self, columns: list[Content], why: str, likely: bool = True) -> None:
        """Ask whether to leave some columns out, unless that has been answered. Only the first question is shown."""
        if (columns := [each for each in columns if each.number not in self.choices.columns]) and not self.questions:
            self.ask(
                f"C{str(self.column(columns[0]))[1:]} {why}", *self.column_offers(*columns)[:: 1 if likely else -1]
            )

    def layout(self) -> Layout:
        return Layout(
            sheet=self.sheet.name,
            shape=self.shape,
            transposed=self.transposed,
            header=self.header,
            columns=tuple(map(self.column, self.contents)),
            rows_left_out=dict(sorted(self.rows_left_out.items())),
            scale=self.choices.scale or self.stated,
        )
