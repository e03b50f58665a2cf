"""Whether a file is a grid or a list: the signs of each, weighed against one another.

Only the structure's weight grows with the file, so a long list outweighs any heading and a short one brings a question.
"""

import numpy as np

from webapp.files.guess.structure import Fit, Structure
from webapp.files.words import is_id

_CLOSE = 3  # Within this of a tie, we ask.


def is_list(found: Structure) -> bool:
    if not found.fits or found.draft.stated:
        return False
    draft, fit = found.draft, found.fits[0]
    lead = _signs_of_a_list(found, fit) - _signs_of_a_grid(found, fit)
    if abs(lead) <= _CLOSE:
        offers = draft.offer("It has one rating a line", shape="list"), draft.offer("It is a grid", shape="grid")
        cause = f"The file could be a small grid, or a list with {found.told(fit)}."
        draft.ask(cause, *(offers if lead >= 0 else offers[::-1]))
    return lead >= 0


def _signs_of_a_list(found: Structure, fit: Fit) -> float:
    headed = fit.rating.kind == "rating"
    signs = 16 * headed + 12 * bool(found.movie and (found.user or headed))
    if len(fit.keys) < 2 or (found.draft.header and not all(key.varies for key in fit.keys)):
        return signs
    signs += 12 * (not found.draft.header)
    signs += 6 * any(column.holds == "times" for column in found.draft.contents[2:])
    signs += 4 * sum(key.repeats and bool(key.kind or key.holds != "ratings") for key in fit.keys)
    if not found.picks_out_lines(fit):
        return signs
    in_runs = [key for key in fit.keys if np.count_nonzero(np.diff(key.codes)) < key.distinct]
    signs += min(max((key.filled - key.distinct for key in in_runs), default=0), 8)
    # Two movies' ratings would come in the same pair now and then. A list's users and movies hardly ever do.
    lines, cells = found.lines, found.count(fit.user) * found.count(fit.movie)
    by_chance, seen = lines - cells * (1 - (1 - 1 / cells) ** lines), lines - found.pairs(fit)
    return signs + 5 * max(by_chance - 3 * seen - 1, 0) * all(key.repeats for key in fit.keys)


def _signs_of_a_grid(found: Structure, fit: Fit) -> float:
    rated = [column for column in found.columns if column.holds == "ratings" and not is_id(column.heading)]
    unused, first = sum(column.number not in fit.roles for column in rated), next(iter(found.columns), fit.rating)
    names_each_row = first.distinct > 0.8 * first.filled > 1 and first.holds != "ratings" and first.kind != "id"
    return (
        4
        + (8 + 2 * min(unused, 4) if unused else 0)
        + 5 * sum(key in rated for key in fit.keys)
        + 10 * (names_each_row and len(rated) > 1)
        + 4 * any(key.blanks for key in fit.keys)
        + 6 * (fit.rating.holds != "ratings")
    )
