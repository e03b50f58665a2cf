"""The rows and columns of a grid that only sum up the others."""

import warnings

import numpy as np

from webapp.files.guess.draft import Draft
from webapp.files.words import kind
from webapp.model.ratings import Matrix

_EDGE = 4  # how many lines at either edge may be margins that have no known name
_MOST_CELLS = 1_000_000  # Nobody adds margins by hand to a larger grid.


def drop_margins(draft: Draft) -> None:
    """A line is left out when its label says that it sums up the others. On its values alone, ask."""
    columns, rows = draft.having("rating"), draft.body.tolist()
    labels = [""] * len(rows)
    if (sides := draft.cells(draft.having("name") + draft.having("ignore"))).size:
        labels = draft.sheet.text(sides[np.arange(len(sides)), (sides != 0).argmax(axis=1)])
    headings = [column.heading for column in columns]
    if not 0 < len(rows) * len(columns) <= _MOST_CELLS:
        values = np.full((len(rows), 0), np.nan), np.full((len(columns), 0), np.nan)
    else:
        grid = draft.sheet.numbers(draft.cells(columns), draft.choices.number)
        values = grid[:, [not is_margin(each) for each in headings]], grid[[not is_margin(each) for each in labels]].T
    for place, (doubt, likely) in _margins(headings, values[1]).items():
        if (column := columns[place]).number not in draft.choices.columns:
            draft.roles[column.number] = "ignore", "it sums up the ratings"
            if doubt:
                offers = draft.column_offers(column)[:: 1 if likely else -1]
                draft.ask(f"{str(draft.column(column)).replace('c', 'C', 1)} {doubt}", *offers)
    for place, (doubt, likely) in _margins(labels, values[0]).items():
        if doubt and (row := rows[place] + 1) not in draft.choices.rows:
            draft.ask(f"Row {row} {doubt}", *draft.row_offers(row)[:: 1 if likely else -1], row=row)
        draft.leave_out([rows[place]], "it sums up the ratings")


def is_margin(label: str) -> bool:
    return kind(label) in ("average", "summary")


def _margins(labels: list[str], lines: Matrix) -> dict[int, tuple[str, bool]]:
    """Return the lines that may be margins, each with any reason for doubt and whether it is likely to be one."""
    count, labeled = len(labels), [place for place, label in enumerate(labels) if is_margin(label)]
    edges = [place for place in range(count) if not _EDGE <= place < count - _EDGE]
    end = min((place for place in labeled if 2 * place >= count and place in edges), default=count)
    found: dict[int, tuple[str, bool]] = {}
    for place in sorted({*labeled, *edges}, key=lambda place: (place not in labeled, -place)):
        line, label = lines[place], labels[place].casefold()
        others = np.delete(lines[:end], [each for each in {place, *labeled, *found} if each < end], axis=0)
        fine, others_fine = np.count_nonzero(line % 0.5 > 0), np.any(others % 0.5 > 0)
        with warnings.catch_warnings(action="ignore"):  # A movie that nobody rated has no mean.
            mean, counts = np.nanmean(others, axis=0), np.sum(~np.isnan(others), axis=0)
        extreme = {"max": np.fmax, "min": np.fmin}.get(label) if len(others) > 2 else None
        outermost = len(others) > 1 and len(line) > 2 and (place == 0 or place + len(found) >= count - 1)
        if place in labeled:
            agrees = kind(label) == "summary" or fine or np.isnan(line).all() or _near(line, mean, 0.5)
            found[place] = ("", True) if agrees else ("is labeled like a margin, but its values are not.", False)
        elif extreme and _near(line, extreme.reduce(others), 0) and (labeled or place + 2 >= count):
            found[place] = "" if labeled else "could be a person, or the extremes of the ratings.", True
        elif extreme and outermost and np.ptp(line) == 0:
            found[place] = "could be a person, or an end of the scale.", True
        elif place > end and not np.isnan(line).all():
            found[place] = "comes after a margin, so it may sum up the ratings too.", bool(fine)
        elif outermost and _near(line, mean, 0.05 if label else 0.5) and (fine or (not label and any(labels))):
            found[place] = "has the averages of the others, so it may not hold ratings.", not others_fine
        elif (
            outermost and others.size > 11 and any(_near(line, each, 0) for each in (counts, np.nansum(others, axis=0)))
        ):
            found[place] = "has the counts or sums of the others, so it may not hold ratings.", True
        elif 2 * fine > np.sum(~np.isnan(line)) > 2 and len(others) > 2 and not others_fine:
            found[place] = "has finer values than the rest, so they may not be ratings.", True
    return dict(sorted(found.items()))


def _near(line: Matrix, expected: Matrix, tolerance: float) -> bool:
    misses = ~(np.abs(line - expected) <= tolerance + 1e-9) & ~np.isnan(expected)
    # The last cell may be where two margins meet.
    return not misses[: -1 if len(line) > 3 else None].any() and not np.isnan(expected).all()
