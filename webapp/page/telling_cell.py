"""Picks a cell that is worth working through."""

import numpy as np

from webapp.examples import EXAMPLES
from webapp.model.evaluation import Evaluation
from webapp.model.fit import Fit
from webapp.page.scene import Cell, Scene

CORNER = 15


def telling_cell(scene: Scene, evaluation: Evaluation, fit: Fit) -> Cell:
    """Return the selected cell, a textbook's own, or the test (or else blank) cell that the neighborhood moves most.

    It is never one that the class is guessing.
    """
    document, example = scene.document, EXAMPLES.get(scene.document.origin)
    for user, movie in [(scene.view.user, scene.view.movie), *([example.cell] if example else [])]:
        if (cell := document.position(user, movie)) and (user, movie) not in scene.hidden:
            return cell
    rows, columns = (each.ravel() for each in np.meshgrid(scene.rows.lines[:CORNER], scene.columns.lines[:CORNER]))
    ratings, test = evaluation.ratings.at(rows, columns)
    moved = np.abs(fit.predict("neighborhood", rows, columns) - fit.predict("baseline", rows, columns)).round(9)
    shown = [
        ids not in scene.hidden for ids in zip(document.users.ids[rows], document.movies.ids[columns], strict=True)
    ]
    best = np.lexsort((-moved, ~np.isnan(ratings), ~test, ~np.array(shown)))[0]
    return int(rows[best]), int(columns[best])
