"""The rows and columns of a grid that only sum up the others."""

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
                draft.doubt_columns([column], doubt, likely)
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
    rated, finer = ~np.isnan(lines), np.count_nonzero(np.floor(2 * lines) < 2 * lines, axis=1)
    filled = np.where(rated, lines, 0)
    for place in sorted({*labeled, *edges}, key=lambda place: (place not in labeled, -place)):
        line, label, fine = lines[place], labels[place].casefold(), finer[place]
        others = np.arange(count) < end
        others[[place, *labeled, *found]] = False
        counts, sums, size = np.count_nonzero(rated[others], axis=0) * 1.0, filled[others].sum(axis=0), others.sum()
        mean, others_fine = sums / np.where(counts, counts, np.nan), finer[others].any()
        extreme = {"max": np.fmax, "min": np.fmin}.get(label) if size > 2 else None
        outermost = size > 1 and len(line) > 2 and (place == 0 or place + len(found) >= count - 1)
        if place in labeled:
            agrees = kind(label) == "summary" or fine or not rated[place].any() or _near(line, mean, 0.5)
            found[place] = ("", True) if agrees else ("is labeled like a margin, but its values are not.", False)
        elif extreme and _near(line, extreme.reduce(lines[others]), 0) and (labeled or place + 2 >= count):
            found[place] = "" if labeled else "could be a person, or the extremes of the ratings.", True
        elif extreme and outermost and np.ptp(line) == 0:
            found[place] = "could be a person, or an end of the scale.", True
        elif place > end and rated[place].any():
            found[place] = "comes after a margin, so it may sum up the ratings too.", bool(fine)
        elif outermost and _near(line, mean, 0.05 if label else 0.5) and (fine or (not label and any(labels))):
            found[place] = "has the averages of the others, so it may not hold ratings.", not others_fine
        elif outermost and size * len(line) > 11 and (_near(line, counts, 0) or _near(line, sums, 0)):
            found[place] = "has the counts or sums of the others, so it may not hold ratings.", True
        elif 2 * fine > rated[place].sum() > 2 and size > 2 and not others_fine:
            found[place] = "has finer values than the rest, so they may not be ratings.", True
    return dict(sorted(found.items()))


def _near(line: Matrix, expected: Matrix, tolerance: float) -> bool:
    misses = ~(np.abs(line - expected) <= tolerance + 1e-9) & ~np.isnan(expected)
    # The last cell may be where two margins meet.
    return not misses[: -1 if len(line) > 3 else None].any() and not np.isnan(expected).all()
