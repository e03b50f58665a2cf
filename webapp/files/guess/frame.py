"""Where the table lies: its headings above, and its end below."""

import re
from itertools import compress, pairwise

import numpy as np

from webapp.files.cells import REACH, is_small, is_time, means_blank, number_in, stated_scale
from webapp.files.guess.draft import Draft
from webapp.files.words import kind, rung, sounds_like

_LOOK_AHEAD, _LOOK_ACROSS = 40, 200
_MOST_SEARCHED = 2000  # rows. Nobody stacks tables by hand in a longer sheet.
_COMMENT = re.compile(r"# |#\D+:|%|//|sep=")
_SENTENCE = re.compile(r"^[*#(]|:( |$)| = |(\S+ ){4}")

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
    if not stack:
        start = next((index for index, row in top.items() if any(map(number_in, row)) or _width(row) > 1), 0)
        draft.leave_out([index for index in top if index < start], "it is a title")
        return
    # Survey tools stack codes, questions and titles. The titles are the last row whose cells differ the most.
    titled = {index: row for index, row in stack.items() if index == min(stack) or not _describes(row)}
    last = [place for place, cell in enumerate(titled[max(titled)]) if cell]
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
        if (scores[-1] < 0 and 2 * _width(row) > widest) or (
            _width(row) == widest and any(map(_describes, rows[place + 1 : place + 2]))
        ):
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
    first -= first > 0 and scores[first - 1] > 0 and not rows[first][0] and indexes[first - 1] + 1 == indexes[first]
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


def find_end(draft: Draft) -> None:
    """Ask about a second table. Leave out the headings where they come again, comments, and notes below the table."""
    sheet = draft.sheet
    if draft.stated or not draft.body.size:
        return
    _ask_about_second_table(draft)
    if draft.header and not all(map(number_in, filter(None, draft.headings))):
        again = (sheet.codes[draft.body] == sheet.codes[draft.header - 1]).all(axis=1)
        draft.leave_out(draft.body[again].tolist(), "it repeats the headings")
    comments = [code for code in sheet.present(sheet.codes[draft.body, 0]) if sheet.words[code].startswith("# ")]
    commented = draft.body[np.isin(sheet.codes[draft.body, 0], comments)].tolist()
    draft.leave_out([index for index in commented if not any(map(is_small, sheet.row(index)))], "it is a comment")
    last: list[int] = draft.body[-_LOOK_AHEAD:].tolist()
    for index in reversed(last[1:]):
        cells = [cell for cell in sheet.row(index) if cell]
        if np.ptp(np.flatnonzero(sheet.codes[index])) > 1 or any(map(is_small, cells)):
            break
        # A name with no ratings is a user who rated nothing. A note stands apart, or reads like a sentence.
        apart = index - 1 not in last and last[0] + 1 in last
        if apart or (_SENTENCE.search(cells[0]) and not sounds_like(cells[0])):
            draft.leave_out(draft.body[draft.body >= index].tolist(), "it is a note below the table")


def _ask_about_second_table(draft: Draft) -> None:
    """After a break in the ratings, another table has the same names again, headings of its own, or another width."""
    if len(draft.body) > _MOST_SEARCHED:
        return
    cells, rows = draft.sheet.codes[draft.body, :50], (draft.body + 1).tolist()
    numbers = ~np.isnan(draft.sheet.numbers(cells))
    numeric = 2 * numbers.sum(axis=0) > np.count_nonzero(cells, axis=0)
    rated = numbers[:, numeric].any(axis=1) & (cells != draft.sheet.codes[draft.header - 1, :50]).any(axis=1)
    keys = [*map(tuple, np.column_stack([cells[:, 0], cells[:, ~numeric]]).tolist())]
    blocks = [(above, below) for above, below in pairwise(np.flatnonzero(rated)) if rows[below] - rows[above] > 1]
    for end, start in blocks[:20] if 2 * len(blocks) < len(rows) else []:
        old, new = set(keys[: end + 1]), set(compress(keys[start:], rated[start:]))
        again = len(old) > 0.8 * end and 2 * len(old & new) > max(len(new), 2)
        texts = [cell for cell in draft.sheet.text(cells[start - 1, 1:][numeric[1:]]) if not means_blank(cell)]
        headed = start > end + 1 and len(set(texts)) == len(texts) > 1 and rows[start] - rows[end] > 2
        legend = cells.shape[1] > 3 and not cells[start:, 2:].any() and not kind(draft.sheet.words[cells[start, 0]])
        if (again or headed or legend) and rows[start] not in draft.choices.rows:
            first, between = rows[end + 1], dict.fromkeys(range(rows[end] + 1, rows[start]), False)
            upper = dict.fromkeys(range(1 if headed else rows[0], rows[start - headed]), False)
            offers = [
                draft.offer("Read only the first", rows=dict.fromkeys(range(first, rows[-1] + 1), False)),
                draft.offer("Read only the second", rows=upper, header=rows[start - 1] if headed else None),
            ]
            if not headed or set(texts) <= set(draft.headings):  # Under other headings, the rows cannot be joined.
                both = draft.offer("Read both as one", rows=between | {rows[start]: True})
                offers.insert(2 if again or legend else 0, both)
            draft.ask(f"It looks as if a second table starts in row {first}.", *offers, row=first)
