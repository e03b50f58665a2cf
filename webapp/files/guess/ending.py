"""Where the table ends."""

import re
from itertools import compress, pairwise

import numpy as np

from webapp.files.cells import is_small, means_blank, number_in
from webapp.files.guess.draft import Draft
from webapp.files.words import kind, sounds_like

_LOOK_BACK = 40
_MOST_SEARCHED = 2000  # rows. Nobody stacks tables by hand in a longer sheet.
_SENTENCE = re.compile(r"^[*#(]|:( |$)| = |(\S+ ){4}")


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
    last: list[int] = draft.body[-_LOOK_BACK:].tolist()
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
