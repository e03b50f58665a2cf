"""The guesses in their order, from sheets to a layout."""

import numpy as np

from webapp.files.cells import REACH, quoted
from webapp.files.formats.sheet import Sheet
from webapp.files.guess import grids, lists, rows
from webapp.files.guess.draft import Draft
from webapp.files.guess.structure import Structure
from webapp.files.layout import Choices, Role
from webapp.files.words import is_id

_IN_A_GRID: dict[Role, Role] = {"movie": "name", "set": "ignore"}
_CHOSEN = "you chose so"


def guess(sheets: list[Sheet], choices: Choices) -> Draft:
    draft = _on_a_sheet(sheets, choices)
    height = len(draft.sheet.codes)
    draft.leave_out([row - 1 for row, kept in choices.rows.items() if not kept and 0 < row <= height], _CHOSEN)
    rows.find_header(draft)
    rows.drop_asides(draft)
    draft.measure()
    _unmask_titles(draft)
    draft.roles = {number: (role, _CHOSEN) for number, role in choices.columns.items()}
    structure = Structure(draft)
    if choices.shape:
        draft.shape = choices.shape
    elif "movie" in choices.columns.values() or (not draft.stated and lists.is_list(structure)):
        draft.shape = "list"
    if draft.shape == "list":
        lists.read_list(structure)
    else:
        draft.roles = {number: (_IN_A_GRID.get(role, role), why) for number, (role, why) in draft.roles.items()}
        grids.read_grid(draft)
    _ask_about_shifts(draft)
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


def _unmask_titles(draft: Draft) -> None:
    """“Friends” sounds like a column of users. Over small numbers it is a movie, unless they could be ids."""
    columns = [column for column in draft.contents if column.filled]
    headed = [column for column in columns if column.kind in ("user", "name", "movie") and column.like_ratings]
    if len({column.kind for column in headed}) < 2 and not any(column.kind == "rating" for column in columns):
        for column in headed:
            counts = column.unique and (column is columns[0] or (column.running and column.distinct > 2))
            column.kind = column.kind if counts or is_id(column.heading) else ""


def _ask_about_shifts(draft: Draft) -> None:
    """A value beyond the last heading often means that a stray separator has shifted its row."""
    ratings = draft.having("rating")
    if draft.shape == "grid":
        extra = ratings if draft.header and not draft.stated else []
    else:
        after = draft.contents[ratings[0].number :] if ratings else []
        extra = [each for each in after if each.has_small and each in draft.having("ignore")]
        extra = [each for each in extra if draft.header or each.filled < len(each.codes)]
    for column in extra:
        filled = draft.body[draft.cells([column])[:, 0] != 0] if not column.heading else draft.body[:0]
        if filled.size and column.number not in draft.choices.columns:
            draft.ask(
                f"Row {filled[0] + 1} has a value in column {column.number}, which has no heading. "
                "A decimal comma or a comma in a name may have shifted the row.",
                *draft.column_offers(column)[: 1 + (draft.shape == "grid")],
                row=int(filled[0]) + 1,
            )
            return
