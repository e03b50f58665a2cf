"""Where the table lies: its headings, and the rows that are not part of it."""

import re

import numpy as np

from webapp.files.cells import is_small, is_time, means_blank, number_in, stated_scale
from webapp.files.guess.draft import Draft
from webapp.files.words import kind, look_like, rung

_LOOK_AHEAD, _LOOK_ACROSS = 40, 500
_MOST_SEARCHED = 2000  # rows. Nobody stacks tables by hand in a longer sheet.
_COMMENT = re.compile(r"# |#\D+:|%|//|sep=")


def find_header(draft: Draft) -> None:
    """Find the row of headings, and leave out what stands above it."""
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
    last = [place for place, cell in enumerate(titled[max(titled)]) if cell and place] or range(len(draft.headings))
    best = max(reversed(titled), key=lambda index: len({titled[index][place] for place in last} - {""}))
    for index in sorted(titled, key=lambda index: (index == best, index)):
        draft.headings = [new or old for new, old in zip(titled[index], draft.headings, strict=True)]
    if _width(row := stack[max(stack)]) == 1 and kind(row[0]) in ("user", "movie"):
        draft.headings[0] = row[0]  # A pivot table names its side below the corner.
    draft.header, draft.stated = best + 1, stated_scale(draft.headings[0])
    draft.body = draft.body[draft.body != best]
    draft.leave_out([index for index in stack if index != best], "it is another row of headings")
    draft.leave_out(draft.body[draft.body < min(stack)].tolist(), "it stands above the headings")


def _width(row: list[str]) -> int:
    return sum(map(bool, row))


def _describes(row: list[str]) -> bool:
    """A row of years or genres, of units, or of a survey tool's JSON is neither a user nor the titles."""
    about = kind(row[0]) == "other" and (" " in row[0] or not any(map(is_small, row)))
    return about or row[0].startswith('{"') or all(map(means_blank, row))


def _heading_rows(draft: Draft, top: dict[int, list[str]]) -> dict[int, list[str]]:
    """Return the first wide row unless it is like the rows below it, and any further rows of headings."""
    indexes = [index for index, row in top.items() if not _COMMENT.match(row[0])]
    rows = [top[index] for index in indexes]
    if rows and stated_scale(rows[0][0]):
        return {indexes[0]: rows[0]}
    while len(rows) > 1 and _is_title(rows):
        del indexes[0], rows[0]
    if not rows:
        return {}
    heads, sure = _heads(rows[0], rows[1:])
    if not sure:
        row = indexes[0] + 1
        offers = draft.offer("It holds the headings", header=row), draft.offer("It holds ratings", header=0)
        draft.ask(f"Row {row} could number the movies, or hold ratings.", *offers[:: 1 if heads else -1], row=row)
    count = int(heads)
    while 0 < count < min(4, len(rows) - 1) and _heads_too(rows[count - 1], rows[count], rows[count + 1 :]):
        count += 1
    return dict(zip(indexes[:count], rows, strict=False))


def _heads_too(above: list[str], row: list[str], below: list[list[str]]) -> bool:
    """Say whether headings go on. A first user who wrote words for ratings has a name, and is not among them."""
    if kind(row[0]) in ("user", "movie") and len(set(above[1:])) == 1:
        return True  # pandas writes the values' name over every title.
    nameless = kind(row[0]) or row[0] in ("", above[0])
    rates = any(map(is_small, row)) or sum(map(bool, map(rung, row))) > 1
    return _describes(row) or (bool(nameless) and not rates and all(_heads(row, below)))


def _is_title(rows: list[list[str]]) -> bool:
    """A title is one cell, or is much narrower than a row of headings that follows it."""
    width, widest = _width(rows[0]), max(map(_width, rows))
    if width == 1 and (rows[0][0] or widest > 2):
        return widest > 1
    wider = next((place for place, row in enumerate(rows) if _width(row) > width), 0)
    known = sum(kind(cell) in ("user", "movie", "rating") for cell in rows[wider]) > 1 and not kind(rows[0][0])
    if (
        not wider
        or (width > max(2, widest / 2) and not known)
        or any(sum(map(is_small, row)) > 1 for row in rows[:wider])
    ):
        return False
    could_head = kind(rows[wider][0]) or not any(map(is_small, rows[wider]))
    return bool(could_head) and _heads(rows[wider], rows[wider + 1 :])[0]


def _heads(row: list[str], below: list[list[str]]) -> tuple[bool, bool]:
    """Say whether a row holds headings, and whether that is sure. A heading is unlike the cells below it."""
    lead = next(place for place, cell in enumerate(row) if cell)
    corner, *rest = shown = row[: lead + _LOOK_ACROSS]
    columns = [[other[place] for other in below if other[place] and other != row] for place in range(len(shown))]
    if kind(row[lead]) and kind(row[lead]) != "other" and row[lead] not in columns[lead]:
        return True, True
    numbers = [number[0] for cell in shown if (number := number_in(cell))]
    if len(numbers) >= len(rest) > 1 and all(rest) and len(set(numbers)) == len(numbers):
        counted = numbers == [numbers[0] + step for step in range(len(numbers))] and numbers[0] in (0, 1)
        if not corner and len(set(columns[0])) == len(below):
            return True, numbers == sorted(numbers) or not all(map(is_small, rest + columns[0]))
        over_ids = columns[0] and not number_in(corner) and all(map(number_in, columns[0]))
        if (counted and len(rest) > 2) or (over_ids and (counted or not all(map(is_small, rest)))):
            return True, bool(over_ids) or len(numbers) > 4
    like = unlike = 0
    for cell, column in zip(shown, columns, strict=True):
        small, numeric = sum(map(is_small, column)), sum(bool(number_in(each)) for each in column)
        if number_in(cell):
            like += is_small(cell) or 2 * small < numeric
        elif cell in column or is_time(cell) or (cell and len(cell) < 4 and means_blank(cell)):
            like += 1
        elif cell:
            unlike += 2 * (numeric + sum(map(is_time, column))) > len(column)
    return unlike >= like, not unlike == like > 0


def drop_asides(draft: Draft) -> None:
    """Leave out the headings where they come again, comments, and notes below the table."""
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
        sentence = re.search(r"^[*#(]|:( |$)| = |(\S+ ){4}", cells[0]) and not look_like(cells[:1])
        if sentence or (index - 1 not in last and last[0] + 1 in last):
            draft.leave_out(draft.body[draft.body >= index].tolist(), "it is a note below the table")


def _ask_about_second_table(draft: Draft) -> None:
    """After a break in the ratings, another table has the same names again, or headings of its own."""
    if len(draft.body) > _MOST_SEARCHED:
        return
    cells = draft.sheet.codes[draft.body, :50]
    rated = ~np.isnan(draft.sheet.numbers(cells))
    numeric = 2 * rated.sum(axis=0) > np.count_nonzero(cells, axis=0)
    has_ratings, gaps = rated[:, numeric].any(axis=1), np.diff(draft.body) > 1
    numeric[0] = False  # A second table's corner says nothing.
    has_ratings &= (cells != draft.sheet.codes[draft.header - 1, :50]).any(axis=1) | (not draft.header)
    breaks = has_ratings[:-1] & (~has_ratings[1:] | (gaps & (2 * gaps.sum() < len(gaps))))
    for start in (np.flatnonzero(breaks)[:20] + 1).tolist():
        resumes = start + int(has_ratings[start:].argmax())
        row, rows = int(draft.body[start]) + 1, (draft.body[start:] + 1).tolist()
        if not has_ratings[resumes] or row in draft.choices.rows:
            continue
        # A grid's first column picks out a row, and a list needs the second too.
        keys = cells[:, :1] if len(set(cells[:start, 0].tolist())) == start else cells[:, :2]
        above, below = ([*map(tuple, part.tolist())] for part in (keys[:start], keys[start:][has_ratings[start:]]))
        same_names = len(set(above)) > 0.8 * start > 1 and 2 * len(set(above) & set(below)) > max(len(below), 2)
        texts = [cell for cell in draft.sheet.text(cells[resumes - 1][numeric]) if not means_blank(cell)]
        headed = resumes > start and len(set(texts)) == len(texts) > 1
        # A legend is narrow, and its lines are not labeled as figures about the ratings.
        narrow = cells[start:].any(axis=0).sum() < 3 < cells.shape[1] and not cells[start:, 3:].any()
        narrow &= not kind(draft.sheet.words[cells[resumes, 0]])
        if same_names or (narrow and gaps[start - 1]) or (headed and (gaps[start - 1] or resumes > start + 1)):
            first_rated = rows[resumes - start]
            before = range(1, row) if headed else range(draft.body[0] + 1, first_rated)
            header = int(draft.body[resumes - 1]) + 1 if headed else draft.choices.header
            between = dict.fromkeys(range(row, first_rated), False)
            offers = [
                draft.offer("Read only the first", rows=dict.fromkeys(range(row, rows[-1] + 1), False)),
                draft.offer("Read only the second", rows=dict.fromkeys(before, False), header=header),
            ]
            if not headed or set(texts) <= set(draft.headings):  # Under other headings, the rows cannot be joined.
                goes_on = not (same_names or narrow) and draft.sheet.words[cells[resumes, 0]] not in texts
                offers.insert(0 if goes_on else 2, draft.offer("Read both as one", rows=between | {first_rated: True}))
            draft.ask(f"It looks as if a second table starts in row {row}.", *offers, row=row)
            return
