"""The guesses in their order, from sheets to a layout."""

import numpy as np

from webapp.files.cells import REACH, quoted
from webapp.files.formats.sheet import Sheet
from webapp.files.guess import ending, grids, header, lists, shape
from webapp.files.guess.content import contents_of
from webapp.files.guess.draft import Draft
from webapp.files.guess.objections import keeping, without
from webapp.files.guess.structure import Structure
from webapp.files.layout import Choices


def guess(sheets: list[Sheet], choices: Choices) -> Draft:
    draft = _on_a_sheet(sheets, choices)
    height = len(draft.sheet.codes)
    draft.leave_out([row - 1 for row, kept in choices.rows.items() if not kept and 0 < row <= height], "you chose so")
    header.find_header(draft)
    ending.find_end(draft)
    draft.contents = contents_of(draft.sheet, draft.body, draft.headings, choices)
    _doubt_overflow(draft)
    structure = Structure(draft)
    is_list = "movie" in choices.columns.values() or (not choices.shape and shape.is_list(structure))
    draft.shape = choices.shape or ("list" if is_list else "grid")
    draft.transposed = bool(choices.transpose)
    if draft.shape == "list":
        lists.read_list(structure)
    else:
        grids.read_grid(draft)
    return draft


def _on_a_sheet(sheets: list[Sheet], choices: Choices) -> Draft:
    """Take the sheet with the most ratings, and ask when another comes close."""
    wanted = (choices.sheet or "").strip().casefold()
    named = [sheet for sheet in sheets if wanted and sheet.name.strip().casefold() == wanted]
    counts = {sheet: _count_ratings(sheet) for sheet in named or sheets}
    best = max(counts, key=lambda sheet: (sheet.name == choices.sheet, counts[sheet], sheet.codes.size))
    draft = Draft(best, choices, np.flatnonzero(best.codes.any(axis=1)))
    rivals = [sheet.name for sheet in sheets if 2 * counts.get(sheet, 0) > counts[best]]
    if wanted and not named:
        names = ", ".join(quoted(sheet.name) for sheet in sheets if sheet.name) or "none"
        draft.ask(f"There is no sheet {quoted(choices.sheet or '')}. The file has {names}.")
    elif len(rivals) > 1 and not named:
        offers = [draft.offer(f"Read {quoted(name)}", sheet=name) for name in rivals]
        draft.ask("More than one sheet holds ratings.", *offers)
    return draft


def _count_ratings(sheet: Sheet) -> int:
    values = sheet.numbers(sheet.codes[:1000, :1000])
    return int(np.count_nonzero((np.abs(values) <= REACH) & (values % 0.5 == 0)))


def _doubt_overflow(draft: Draft) -> None:
    """A rating beyond the last column often means that a stray separator has shifted its row."""
    last_headed = max((column.number for column in draft.contents if column.heading), default=0)
    for column in [] if draft.stated else draft.having(None):
        stray = draft.header or (column.number == 4 == len(draft.contents) and 2 * column.filled < len(column.codes))
        if stray and column.small and column.number > max(last_headed, 2):
            row = int(draft.body[np.flatnonzero(column.codes)[0]]) + 1
            cause = f"Row {row} has a value in column {column.number}, which has no heading."
            offers = without(draft, "column", column.number), keeping(draft, "column", column.number)
            draft.ask(f"{cause} A decimal comma or a comma in a name may have shifted the row.", *offers, row=row)
