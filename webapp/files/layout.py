"""How a file is understood. Rows and columns count from 1, as they lie in the file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Literal, Self

from webapp.files.cells import means_blank, number_in, written
from webapp.files.formats.sheet import Sheet
from webapp.model.scale import Scale
from webapp.model.table import Table

# A list has one rating a line.
Shape = Literal["grid", "list"]
# In a grid, "name" columns name the rows and each "rating" column is a movie (a user, when transposed).
# In a list, "name" columns name the user, "movie" columns name the movie, one column is the "rating",
# and a "set" column says which ratings are test ratings.
Role = Literal["name", "movie", "rating", "set", "ignore"]


@dataclass(frozen=True)
class Choices:
    """What a person has settled. The reader guesses the rest."""

    encoding: str | None = None
    sheet: str | None = None
    shape: Shape | None = None
    transpose: bool | None = None  # True: a grid's rows are movies, or a list's users and movies trade places
    header: int | None = None  # the row of headings, or 0 for none
    columns: Mapping[int, Role] = field(default_factory=dict)
    rows: Mapping[int, bool] = field(default_factory=dict)  # True keeps a row, and False leaves it out
    blanks: tuple[str, ...] = ()  # what means blank, besides the usual marks
    values: Mapping[str, float] = field(default_factory=dict)  # the rating that each answer in words stands for
    scale: Scale | None = None
    fill_down: bool = False  # in a list, a line with no user or no movie has that of the line above
    keep_last: bool = False  # in a list, the last line for a cell counts, however many others it replaces

    def adding(self, **more: Any) -> Self:
        """Return these choices with some more, which win where the two differ."""
        for name in more.keys() & {"columns", "rows", "values", "blanks"}:
            old = getattr(self, name)
            more[name] = (*old, *more[name]) if name == "blanks" else {**old, **more[name]}
        return replace(self, **more)

    def number(self, text: str) -> tuple[float, bool] | None:
        """Return the number that a cell stands for and whether it is starred, or None."""
        if self.blanks and means_blank(text, self.blanks):
            return None
        for star in ("", "*"):  # “***” is its own answer before it is “**” with a star.
            for answer, value in self.values.items():
                if text.casefold() == answer.casefold() + star:
                    return value, bool(star)
        return number_in(text)


def flags_for(choices: Choices, headings: Sequence[str]) -> str:
    """Return some choices as they are typed on the command line.

    >>> flags_for(Choices(columns={2: "ignore"}, rows={4: False, 5: False}, values={"So so": 3}), ["", "Age"])
    '--ignore Age --ignore-row 4-5 --value "So so=3"'
    """
    flags = [(name, getattr(choices, name)) for name in ("encoding", "sheet", "shape", "header")]
    for number, role in choices.columns.items():
        heading = headings[number - 1]
        plain = headings.count(heading) == 1 and re.fullmatch(r"\w[\w .,()'\[\]?:-]{0,60}", heading)
        name = heading if plain else f"column {number}"
        flags.append(("ignore", name) if role == "ignore" else ("column", f"{name}={role}"))
    for (_, kept), run in groupby(enumerate(sorted(choices.rows)), lambda at: (at[1] - at[0], choices.rows[at[1]])):
        first, *rest = (row for _, row in run)
        flags.append(("keep-row" if kept else "ignore-row", f"{first}-{rest[-1]}" if rest else first))
    flags += [("blank", mark) for mark in choices.blanks]
    flags += [("value", f"{answer}={written(value)}") for answer, value in choices.values.items()]
    flags.append(("scale", choices.scale and f"{written(choices.scale.low)}:{written(choices.scale.high)}"))
    typed = [f"--{name} {_argument(str(value))}" for name, value in flags if value is not None]
    typed += ["--transpose" if choices.transpose else "--no-transpose"] * (choices.transpose is not None)
    return " ".join(typed + ["--fill-down"] * choices.fill_down + ["--keep-last"] * choices.keep_last)


def _argument(text: str) -> str:
    """Quote a flag's value in the way that the shells of macOS, Linux and Windows all accept."""
    return text if re.fullmatch(r"[\w.:=/+-]+", text) else '"' + text.replace('"', '\\"') + '"'


@dataclass(frozen=True)
class Column:
    number: int
    heading: str  # empty when it has none
    role: Role
    why: str  # a clause, such as "it holds dates or times"

    def __str__(self) -> str:
        return f"column {self.number} (“{self.heading}”)" if self.heading else f"column {self.number}"


@dataclass(frozen=True)
class Layout:
    """What the guesses and the choices came to. A table file needs no guesses, so it has no columns."""

    encoding: str = ""  # empty for a workbook
    sheets: tuple[str, ...] = ()  # empty for a text file
    sheet: str = ""
    shape: Shape = "grid"
    transposed: bool = False
    header: int = 0
    columns: tuple[Column, ...] = ()
    rows_left_out: Mapping[int, str] = field(default_factory=dict)  # with why; empty rows are not listed
    blanks: tuple[str, ...] = ()  # the marks that were met and read as blank
    words: Mapping[str, float | None] = field(default_factory=dict)  # text among the ratings, with any value given
    scale: Scale | None = None  # None until it is known

    def having(self, role: Role) -> list[Column]:
        return [column for column in self.columns if column.role == role]


@dataclass(frozen=True)
class Answer:
    label: str
    choices: Choices  # the earlier choices, with this answer added
    flag: str  # the same on the command line


@dataclass(frozen=True)
class Question:
    """Why there is no table yet. With no answers, only a change to the file or the layout helps."""

    cause: str
    answers: tuple[Answer, ...] = ()  # the likeliest first
    row: int = 0  # the row that it is about, if any
    word: str = ""  # the text that it is about, when that could be given a value

    def __str__(self) -> str:
        offers = [f"{answer.label}: {answer.flag}." for answer in self.answers]
        by_hand = f"To give each answer in words its rating: --value {_argument(f'{self.word}=NUMBER')}."
        return " ".join([self.cause, *offers, *[by_hand] * bool(self.word)])


@dataclass(frozen=True, eq=False)
class Reading:
    """Everything that a preview shows. Exactly one of table and question is None."""

    layout: Layout
    sheet: Sheet | None
    notes: tuple[str, ...]
    table: Table | None
    question: Question | None
    carries_method: bool = False
    caveats: tuple[str, ...] = ()  # the notes that a person should not miss
    movie_ids: tuple[str, ...] = ()  # one for each movie, when the file has ids besides titles
