"""The ratings in the cells that a layout points to: what is blank, what is wrong, and the scale."""

import math
import re
from dataclasses import dataclass
from itertools import compress

import numpy as np

from webapp.files.cells import is_time, means_blank, number_in, quoted, written
from webapp.files.guess.content import Content
from webapp.files.guess.draft import Draft
from webapp.files.guess.names import folded
from webapp.files.guess.objections import without
from webapp.files.layout import Answer
from webapp.files.notes import listed
from webapp.files.words import rung
from webapp.model.errors import InputError
from webapp.model.limits import MAX_RATINGS
from webapp.model.ratings import Index, Mask, Vector
from webapp.model.scale import LARGEST, Scale

USUAL_SCALES = ((1, 5), (0.5, 5), (1, 7), (1, 10))
_MOST_ANSWERS = 24


@dataclass(frozen=True, eq=False)
class Entries:
    """The ratings in the file's order. Rows count within the body, and columns among those of ratings."""

    rows: Index
    columns: Index
    values: Vector
    test: Mask
    blanks: tuple[str, ...]  # the marks that were read as blank
    words: dict[str, float | None]  # the answers in words, each with the value that it was given


def read_entries(draft: Draft) -> Entries:
    """Read every cell of ratings, and ask about the first that is neither a number nor blank."""
    sheet = draft.sheet
    cells = draft.cells(draft.having("rating"))
    values = np.full(len(sheet.words), np.nan)
    starred, bad = np.zeros((2, len(sheet.words)), np.bool_)
    blanks, words = list[str](), dict[str, float | None]()
    for code in sheet.present(cells):
        word = sheet.words[code]
        if number := draft.choices.number(word):
            values[code], starred[code] = number
        elif means_blank(word, draft.choices.blanks):
            blanks += [word] * bool(word)
        else:
            bad[code] = True
        if len(words) < _MOST_ANSWERS and not (number_in(word) or means_blank(word)):
            words[word] = number[0] if number else None
    if bad.any():
        _ask_about_words(draft, bad[cells], list({folded(each): each for each in compress(sheet.words, bad)}.values()))
    rated = (~np.isnan(values))[cells]
    if (count := np.count_nonzero(rated)) > MAX_RATINGS:
        raise InputError(f"The file has {count:,} ratings, and the limit is {MAX_RATINGS:,}.")
    rows, columns = np.nonzero(rated)
    test = starred[cells[rated]]
    for column in draft.having("set"):
        marks = draft.cells([column])[rows, 0]
        test |= np.isin(marks, [code for code in sheet.present(marks) if _says_test(sheet.words[code])])
    return Entries(rows, columns, values[cells[rated]], test, tuple(blanks), words)


def _says_test(word: str) -> bool:
    return folded(word) in ("test", "testing", "1", "true", "yes")


def _cell(draft: Draft, row: int, place: int) -> tuple[int, Content, str, str]:
    """Return a cell's row and column in the file, its text, and the start of a sentence about it."""
    index, column = int(draft.body[row]), draft.having("rating")[place]
    text = draft.sheet.words[draft.sheet.codes[index, column.number - 1]]
    return index + 1, column, text, f"Row {index + 1}, {column} holds {quoted(text)}"


def likely_value(answer: str) -> float | None:
    """Return the rating that an answer in words seems to stand for.

    >>> [likely_value(answer) for answer in ("4½", "5점", "4/5", "Very good", "3-4", "pas vu")]
    [4.5, 5.0, 4.0, 5, None, None]
    """
    found = re.fullmatch(r"[^\d½=#-]*(\d+(?:[.,]\d+)?)? ?(½| 1/2)?(?: ?(?:/|out of|of) ?\d+)?[^\d½]*", answer[:80])
    if found and (found[1] or found[2]):
        return float((found[1] or "0").replace(",", ".")) + 0.5 * bool(found[2])
    return len(answer) if set(answer) == {"*"} else rung(answer)


def _ask_about_words(draft: Draft, bad: Mask, words: list[str]) -> None:
    row, column, text, start = _cell(draft, *divmod(int(bad.argmax()), bad.shape[1]))
    cause, columns = f"{start}, which is not a number.", draft.having("rating")
    if (count := np.count_nonzero(bad)) > 1:
        others = f", which say {listed([*map(quoted, words)], most=8)}" * (len(words) > 1)
        cause += f" It is the first of {count:,} such cells{others}."
    if is_time(text):
        cause += " A spreadsheet may have turned the rating into a date."
    elif text.startswith("="):
        cause += " Open the file in a spreadsheet and save it, so that its formulas are calculated."
    likely = {word: value for word in words[:_MOST_ANSWERS] if (value := likely_value(word)) is not None}
    told = listed([f"{quoted(word)} as {written(value)}" for word, value in likely.items()], most=10) if likely else ""
    answers = [draft.offer(f"Read {told}", values=likely)] * bool(likely)
    blank, leave = (
        draft.offer(f"{quoted(text)} means not rated", blanks=(text,)),
        without(draft, "column", column.number),
    )
    in_grid = draft.shape == "grid"
    if in_grid and column.texts + column.times > max(column.numbers, 1) and any(each.numbers for each in columns):
        answers += [leave, blank]
    # A whole scale in words must not be answered away, one word at a time.
    elif len(words) < 3 or 2 * count < np.count_nonzero(draft.cells(columns)):
        answers += [blank, without(draft, "row", row), *[leave] * in_grid]
    draft.ask(cause, *answers, row=row, word=text)


def find_scale(draft: Draft, entries: Entries) -> Scale | None:
    """Return the scale that was chosen or stated, or else the first usual one that holds every value.

    Ask when a value lies outside it, or when it is only so wide because of one value, one row or one column.
    """
    values, given = entries.values, draft.choices.scale or draft.stated
    if given:
        if (odd := given.outside(values)).any():
            _ask_about_values(draft, entries, odd, f"which is outside the scale, {given}")
        return given
    usual = usual_scale(values)
    if usual is None:
        odd = Scale(0.5, 10).outside(values)
        _ask_about_values(draft, entries, odd if odd.any() else values < 1, "which fits no usual scale")
        return None
    for top in (5, 7) if usual.high > 5 else ():
        beyond = values > top
        settled = top == 5 or (beyond.sum() > 2 and np.unique(values[~beyond]).size > 4)
        for what, places in (("value", values), ("row", entries.rows), ("column", entries.columns)):
            alone = settled and beyond.any() and np.ptp(places[beyond]) == 0
            if alone and (what == "value" or (draft.shape == "grid" and places.max() > 2)):
                _ask_about_values(draft, entries, beyond, f"and no other {what} goes beyond {top}")
                return None
    return usual


def usual_scale(values: Vector) -> Scale | None:
    """Return the first usual scale that holds every value."""
    step = _step(values)
    scales = (Scale(low, high, min(low, step)) for low, high in USUAL_SCALES)
    return next((scale for scale in scales if not scale.outside(values).any()), None)


def _step(values: Vector) -> float:
    return 0.5 if np.any(values - np.floor(values) == 0.5) else 1


def _holding(values: Vector) -> Scale | None:
    """Return a round scale to offer for some values."""
    least, most = float(values.min()), float(values.max())
    high = next((high for high in (1, 5, 7, 10, 20, 100) if most <= high), math.ceil(most))
    low = 1 if least >= 1 and 1 < high <= 10 else min(0, math.floor(least))
    high = math.ceil(most) if least < 0 < most else high
    return Scale(low, high, _step(values)) if max(-low, high) <= LARGEST else None


def _ask_about_values(draft: Draft, entries: Entries, odd: Mask, problem: str) -> None:
    first, count, codes = int(odd.argmax()), int(odd.sum()), np.unique(entries.values[odd])
    row, column, text, start = _cell(draft, entries.rows[first], entries.columns[first])
    few, coded, one_row = 2 * count < odd.size, len(codes) < 3, np.ptp(entries.rows[odd]) == 0
    offers: list[tuple[int, Answer]] = []  # each with its rank
    # What lies wholly in one column or row is likelier another question or a margin than a code.
    if few and count > 1 and entries.columns.any() and (np.ptp(entries.columns[odd]) == 0 or not column.small):
        foreign = not coded or max(column.values) == 1 or count == column.numbers
        offers.append((1 if foreign else 3, without(draft, "column", column.number)))
    if few or one_row:
        offers.append((1 if one_row and count > 2 else 5, without(draft, "row", row)))
    for code in {entries.values[first]} if few or coded else {-1, 99, 999} & {*codes}:
        mark = text if code == entries.values[first] and text in draft.choices.values else written(code)
        percentage = code == 99 and not (few or coded)
        offers.append((5 if percentage else 2, draft.offer(f"{quoted(mark)} means not rated", blanks=(mark,))))
    if scale := _holding(entries.values):
        # A code for blank comes with a scale that reaches at least 4, and a file seldom has two ways to say blank.
        blanks = any(each.blanks for each in draft.having("rating"))
        rated = entries.values.max() < 4 or (blanks and codes.tolist() == [0])
        offers.append((0 if rated else 4, draft.offer(f"The scale is {scale}", scale=scale)))
    cause = f"{start}, {problem}." + f" It is the first of {count:,} such cells." * (count > 1)
    cause += " It may be a code for not rated, a typo or a rating." * coded
    draft.ask(cause, *(answer for _, answer in sorted(offers, key=lambda offer: offer[0])), row=row)
