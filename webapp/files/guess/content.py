"""One column: what it holds, in the few counts that the guesses go by, and the role that it gets."""

from collections import Counter
from itertools import pairwise
from typing import Literal

import numpy as np

from webapp.files.cells import REACH, is_time, means_blank
from webapp.files.formats.sheet import Codes, Sheet
from webapp.files.layout import Choices, Column, Role
from webapp.files.words import kind
from webapp.model.ratings import Index

# A million timestamps say no more than the first few hundred.
_MOST_WORDS = 500

# "ratings" are small numbers, perhaps with a typo or a code for blank among them, or else answers in words.
Holds = Literal["nothing", "ratings", "numbers", "times", "text"]


class Content:
    def __init__(self, sheet: Sheet, number: int, heading: str, codes: Codes, choices: Choices) -> None:
        self.number, self.heading, self.kind, self.codes = number, heading, kind(heading), codes
        self.role: Role | None = choices.columns.get(number)
        self.why = "you chose so" if self.role else ""
        ordered = np.sort(codes[codes != 0])  # np.unique takes twice as long over a wide grid's many columns.
        starts = [0, *((ordered[1:] != ordered[:-1]).nonzero()[0] + 1).tolist(), len(ordered)] if len(ordered) else [0]
        self.filled, self.distinct = len(ordered), len(starts) - 1
        self.unique = self.distinct == self.filled > 0.8 * len(codes)
        self.repeats = 0 < 1.25 * self.distinct <= self.filled
        self.varies = self.distinct > 1 or 0 < self.filled < 3  # A column with one value throughout names nobody.
        self.numbers, self.times, self.texts, self.blanks = 0, 0, 0, len(codes) - self.filled  # counts of cells
        self.values, self.words, self.starred = list[float](), list[str](), False  # what differs, once each
        for start, end in pairwise(starts[: _MOST_WORDS + 1]):
            word, count = sheet.words[ordered[start]], end - start
            if found := choices.number(word):
                self.numbers += count
                self.values.append(found[0])
                self.starred |= found[1]
            elif is_time(word):
                self.times += count
            elif means_blank(word, choices.blanks):
                self.blanks += count
            else:
                self.texts += count
                self.words.append(word)
        self.vocabulary = {word.casefold() for word in self.words}
        self.small = sum(abs(value) <= REACH for value in self.values)
        self.whole = not self.starred and not any(value % 1 for value in self.values)
        self.holds = self._holds()
        first = sheet.numbers(codes[:20]) if self.unique and self.values else np.zeros(0)
        self.running = len(first) > 1 and first[0] in (0, 1) and bool(np.all(np.diff(first) == 1))

    def __str__(self) -> str:
        return str(self.column())

    def column(self) -> Column:
        return Column(self.number, self.heading, self.role or "ignore", self.why)

    def decide(self, role: Role, why: str = "") -> None:
        """Take a role, unless a person or an earlier guess has given one."""
        if not self.role:
            self.role, self.why = role, why

    def _holds(self) -> Holds:
        numeric = 0 < self.numbers >= self.texts + self.times and 2 * len(self.values) >= len(self.words)
        if self.starred or (numeric and self.small > 0 and len(self.values) - self.small <= 2):
            return "ratings"
        if numeric:
            since_1970 = all(3e8 < value < 3e9 or 3e11 < value < 3e12 for value in self.values)
            return "times" if since_1970 and self.number > 2 and 2 * self.filled > len(self.codes) else "numbers"
        if not self.small and self.times > max(self.texts, len(self.codes) > 1):
            return "times"
        return "text" if self.texts + self.times else "nothing"


def contents_of(sheet: Sheet, body: Index, headings: list[str], choices: Choices) -> list[Content]:
    """Describe each column. Answers in words come again in other columns, as names and remarks do not."""
    columns = zip(headings, np.ascontiguousarray(sheet.codes[body].T), strict=True)
    contents = [Content(sheet, number, *column, choices) for number, column in enumerate(columns, 1)]
    texts = [column for column in contents if column.holds == "text" and not column.kind]
    uses = Counter(word for column in texts for word in column.vocabulary)
    answers = [
        each for each in texts if 2 * sum(uses[word] > 1 for word in each.vocabulary) >= len(each.vocabulary) > 0
    ]
    if len(answers) > max(sum(column.holds == "ratings" for column in contents), 1):
        for column in answers:
            column.holds = "ratings"
    return contents
