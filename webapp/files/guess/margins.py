"""The rows and columns of a grid that only sum up the others."""

import numpy as np

from webapp.files.guess.draft import Draft
from webapp.files.guess.objections import Objection, judge
from webapp.files.words import is_margin, kind
from webapp.model.ratings import Mask, Matrix

_EDGE = 4  # how many lines at either edge may be margins that have no known name
_MOST_CELLS = 1_000_000  # Nobody adds margins by hand to a larger grid.


def judge_margins(draft: Draft) -> None:
    columns, rows = draft.having("rating"), (draft.body + 1).tolist()
    if not 0 < len(rows) * len(columns) <= _MOST_CELLS:
        return
    sides = np.pad(draft.cells(draft.having("name") + draft.having("ignore")), ((0, 0), (0, 1)))
    labels = draft.sheet.text(sides[np.arange(len(rows)), (sides != 0).argmax(axis=1)])
    headings = [column.heading for column in columns]
    grid = draft.sheet.numbers(draft.cells(columns), draft.choices.number)
    across, down = grid[:, [not is_margin(each) for each in headings]], grid[[not is_margin(each) for each in labels]].T
    judge(draft, "column", {columns[place].number: found for place, found in _margins(headings, down).items()})
    judge(draft, "row", {rows[place]: found for place, found in _margins(labels, across).items()})


def _margins(labels: list[str], lines: Matrix) -> dict[int, tuple[Objection | None, ...]]:
    """Return what speaks against the lines that are labeled as margins, or that lie at an edge."""
    count, labeled = len(labels), [place for place, label in enumerate(labels) if is_margin(label)]
    edges = [place for place in range(count) if not _EDGE <= place < count - _EDGE]
    end = min((place for place in labeled if 2 * place >= count and place in edges), default=count)
    found: dict[int, tuple[Objection | None, ...]] = {}
    for place in sorted({*labeled, *edges}, key=lambda place: (place not in labeled, -place)):
        others = np.arange(count) < end
        others[[place, *labeled, *found]] = False
        line, label = lines[place], labels[place]
        if place in labeled:
            agrees = kind(label) == "summary" or np.isnan(line).all() or _finer(line).any()
            if agrees or _near(line, _mean(lines[others]), 0.5):
                found[place] = (Objection("it sums up the ratings", "sure"),)
            else:
                found[place] = (Objection("it is labeled like a margin, but its values are not", "weak"),)
        elif place > end and not np.isnan(line).all():
            found[place] = _by_values(line, lines[others], label), Objection("it comes after a margin")
        elif (place == 0 or place + len(found) >= count - 1) and others.sum() > 1 and len(line) > 2:
            found |= {place: (odd,)} if (odd := _by_values(line, lines[others], label if any(labels) else "?")) else {}
    return dict(sorted(found.items()))


def _by_values(line: Matrix, others: Matrix, label: str) -> Objection | None:
    """Whole ratings often match an average or an extreme by chance, so those need more: a fitting label, or length."""
    finer, coarse = _finer(line), not _finer(others).any()
    if _near(line, _mean(others), 0.05 if label else 0.5) and (finer.any() or not label or len(line) > 7):
        return Objection("it has the averages of the others", "likely" if coarse else "weak")
    sums = np.count_nonzero(~np.isnan(others), axis=0), np.nansum(others, axis=0)
    if others.size > 11 and any(_near(line, each, 0) for each in sums):
        return Objection("it has the counts or sums of the others")
    extreme = {"max": np.fmax, "min": np.fmin}.get(label.casefold())
    if extreme and len(others) > 2 and (_near(line, extreme.reduce(others), 0) or np.ptp(line) == 0):
        return Objection("it has the extremes of the ratings")
    if coarse and len(others) > 2 and 2 * finer.sum() > np.count_nonzero(~np.isnan(line)) > 2:
        return Objection("it has decimals, unlike the rest")
    return None


def _finer(values: Matrix) -> Mask:
    return np.floor(2 * values) < 2 * values


def _mean(lines: Matrix) -> Matrix:
    counts = np.count_nonzero(~np.isnan(lines), axis=0)
    return np.asarray(np.nansum(lines, axis=0) / np.where(counts, counts, np.nan))


def _near(line: Matrix, expected: Matrix, tolerance: float) -> bool:
    misses = ~(np.abs(line - expected) <= tolerance + 1e-9) & ~np.isnan(expected)
    # The last cell may be where two margins meet.
    return not misses[: -1 if len(line) > 3 else None].any() and not np.isnan(expected).all()
