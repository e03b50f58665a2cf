"""Which rows hold the headings."""

import re
from itertools import takewhile

from webapp.files.cells import REACH, is_small, is_time, means_blank, number_in, stated_scale
from webapp.files.guess.draft import Draft
from webapp.files.guess.objections import Objection, judge
from webapp.files.words import kind, rung

_LOOK_AHEAD, _LOOK_ACROSS = 40, 200
_COMMENT = re.compile(r"# |#\D+:|%|//|sep=")

Rows = dict[int, list[str]]  # by index


def find_header(draft: Draft) -> None:
    """Find the rows of headings, and leave out what stands above them."""
    sheet, chosen = draft.sheet, draft.choices.header
    top = {index: sheet.row(index) for index in draft.body[:_LOOK_AHEAD].tolist()}
    draft.headings = [""] * sheet.codes.shape[1]
    if chosen and not 0 < chosen <= len(sheet.codes):
        draft.ask(f"There is no row {chosen} to take headings from: the last is {len(sheet.codes)}.")
        chosen = None
    stack = {chosen - 1: sheet.row(chosen - 1)} if chosen else {} if chosen == 0 else _heading_rows(draft, top)
    if stack:
        _take_headings(draft, stack)
        return
    start = next((index for index, row in top.items() if any(map(number_in, row)) or _width(row) > 1), 0)
    draft.leave_out([index for index in top if index < start], "it is a title")
    if len(draft.headings) > 3 and 2 * sum(any(row[2:]) for row in top.values()) > len(top):
        # Some programs state a matrix's size or scale above it.
        short = takewhile(lambda index: is_small(top[index][0]) and not any(top[index][2:]), draft.body[:3].tolist())
        judge(draft, "row", {index + 1: (Objection("it is shorter than the rows below"),) for index in short})


def _take_headings(draft: Draft, stack: Rows) -> None:
    """Survey tools stack codes, questions and titles. The titles are the last row whose cells differ the most."""
    titled = {index: row for index, row in stack.items() if index == min(stack) or not _describes(row)}
    last = [place for place, cell in enumerate(titled[max(titled)]) if cell and place] or range(len(draft.headings))
    best = max(reversed(titled), key=lambda index: len({titled[index][place] for place in last} - {""}))
    for index in sorted(titled, key=lambda index: (index == best, index)):
        draft.headings = [new or old for new, old in zip(titled[index], draft.headings, strict=True)]
    if _width(row := stack[max(stack)]) == 1 and kind(row[0]):
        draft.headings[0] = row[0]  # A pivot table names its side below the corner.
    draft.header, draft.stated = best + 1, stated_scale(draft.headings[0])
    draft.body = draft.body[draft.body != best]
    draft.leave_out(stack.keys() - {best}, "it is another row of headings")
    draft.leave_out(draft.body[draft.body < min(stack)].tolist(), "it stands above the headings")


def _heading_rows(draft: Draft, top: Rows) -> Rows:
    """Return the row that is least like those below it, before the ratings start, with its fellows on either side."""
    indexes = [index for index, row in top.items() if not _COMMENT.match(row[0])]
    rows, scores = [top[index] for index in indexes], list[float]()
    if rows and stated_scale(rows[0][0]):
        return {indexes[0]: rows[0]}
    widest = max(map(_width, rows), default=0)
    for place, row in enumerate(rows):
        scores.append(_unlikeness(row, rows[place + 1 :]) if _width(row) > 1 or widest < 3 else 0)
        starts = scores[-1] < 0 and 2 * _width(row) > widest
        if starts or (_width(row) == widest and any(map(_describes, rows[place + 1 : place + 2]))):
            break
    if max(scores, default=0) <= 0:
        return {}
    first = last = scores.index(max(scores))
    if scores[first] < 1:
        number = indexes[first] + 1
        offers = draft.offer("It holds the headings", header=number), draft.offer("It holds ratings", header=0)
        draft.ask(f"Row {number} could number the movies, or hold ratings.", *offers, row=number)
    while last + 2 < len(rows) and _heads_too(rows[last], rows[last + 1], rows[last + 2 :]):
        last += 1
    if not rows[first][0] and indexes[first] - 1 in indexes and scores[first - 1] > 0:
        first -= 1  # The titles lie below the question that they share.
    return dict(zip(indexes[first : last + 1], rows[first:], strict=False))


def _unlikeness(row: list[str], below: list[list[str]]) -> float:
    """Weigh the different cells that are unlike their column against all that are like it. A half means doubt."""
    cells = row[:_LOOK_ACROSS]
    columns = [[other[place] for other in below if other[place] and other != row] for place in range(len(cells))]
    marks = [(cell, _unlike(cell, column)) for cell, column in zip(cells, columns, strict=True) if cell]
    score = sum(mark for _, mark in marks if mark < 0) + sum(mark for mark in dict(marks).values() if mark > 0)
    numbers = [number[0] for cell in cells[1:] if (number := number_in(cell))]
    if not (all(cells[1:]) and len(set(numbers)) == len(numbers) > 1):
        return score
    # Movies may be numbered. Then the row starts with a corner, or else its numbers count up.
    corner = _unlike(cells[0], columns[0]) > 1 if cells[0] else len(set(columns[0])) == len(below)
    counted = len(numbers) > 2 and numbers in ([*range(len(numbers))], [*range(1, len(numbers) + 1)])
    if (corner and (numbers == sorted(numbers) or max(numbers) > REACH)) or (counted and len(numbers) > 4):
        return len(cells)
    return max(score, 0.5) if corner or counted else score


def _unlike(cell: str, column: list[str]) -> int:
    if number_in(cell):  # “1917” over ratings may be a title.
        return -2 * (is_small(cell) or 2 * sum(map(is_small, column)) < len(column))
    if cell in column or is_time(cell) or (len(cell) < 4 and means_blank(cell)):
        return -2
    return 3 if kind(cell) else 2 if _mostly_numbers(column) else len(set(column)) < len(column)


def _mostly_numbers(column: list[str]) -> bool:
    return 2 * sum(bool(number_in(cell)) or is_time(cell) for cell in column) > len(column)


def _heads_too(above: list[str], row: list[str], below: list[list[str]]) -> bool:
    """Say whether headings go on. A first user who wrote words for ratings has a name, and is not among them."""
    rates = any(map(is_small, row)) or sum(map(bool, map(rung, row))) > 1
    nameless = kind(row[0]) or row[0] in ("", above[0])
    return _describes(row) or (bool(nameless) and not rates and _unlikeness(row, below) >= 1)


def _describes(row: list[str]) -> bool:
    """A row of years or genres, of units, or of a survey tool's JSON is neither a user nor the titles."""
    about = kind(row[0]) == "other" and (" " in row[0] or not any(map(is_small, row)))
    return about or row[0].startswith('{"') or all(map(means_blank, row))


def _width(row: list[str]) -> int:
    return sum(map(bool, row))
